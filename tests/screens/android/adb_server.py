"""A stand-in for the adb server on a loopback port of its own, as adb's SERVICES.TXT has it."""

import re
import socketserver
import threading

DUMP = re.compile(r"rm -f (\S+); uiautomator dump \1; cat \1; rm -f \1")
SWIPE = re.compile(r"input swipe (\d+) (\d+) \1 (\d+) \d+")
NOT_IDLE = b"ERROR: could not get idle state.\n"
NO_INPUT = b"java.lang.SecurityException: Injecting input events requires INJECT_EVENTS\n"


class AdbServer:
    """`states` maps serials to adb's states. `commands` records what the shell was given."""

    def __init__(self, app=None, states=None):
        self.app = app
        self.states = {"A1": "device"} if states is None else states
        self.commands = []
        #: The cable comes out halfway through the answer to this many commands.
        self.unplugged_at = None
        self.never_idle = self.refuses_input = False

    def __enter__(self):
        self._server = socketserver.ThreadingTCPServer(("127.0.0.1", 0), _Handler)
        self._server.adb = self
        self.port = self._server.server_address[1]
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.01,))
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()
        self._thread.join()

    @property
    def swipes(self):
        return sum(bool(SWIPE.fullmatch(command)) for command in self.commands)

    def shell(self, command):
        self.commands.append(command)
        output = self._output(command)
        if len(self.commands) == self.unplugged_at:
            self.states = {}
            return output[: len(output) // 2]
        return output

    def _output(self, command):
        if dump := DUMP.fullmatch(command):
            if self.never_idle:
                return NOT_IDLE + f"cat: {dump[1]}: No such file or directory\n".encode()
            return (
                f"UI hierchary dumped to: {dump[1]}\n"
                "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>"
                f'<hierarchy rotation="0">{self.app.views()}</hierarchy>'
            ).encode()
        if command == "screencap -p":
            return self.app.png()
        if command.startswith("date +"):
            return b"2024-03-08T20:00:00\n"
        if swipe := SWIPE.fullmatch(command):
            if self.refuses_input:
                return NO_INPUT
            self.app.drag(int(swipe[2]) - int(swipe[3]))
            return b""
        raise AssertionError(f"Kith must only look and scroll, but ran: {command}")


class _Handler(socketserver.StreamRequestHandler):
    def handle(self):
        adb = self.server.adb
        while length := self.rfile.read(4):
            service = self.rfile.read(int(length, 16)).decode()
            if service.startswith("host:tport:serial:"):
                serial = service.removeprefix("host:tport:serial:")
                if adb.states.get(serial) != "device":
                    return self._reply(b"FAIL", f"device '{serial}' not found")
                self.wfile.write(b"OKAY" + (1).to_bytes(8, "little"))
            elif service.startswith("shell:"):
                return self.wfile.write(b"OKAY" + adb.shell(service.removeprefix("shell:")))
            elif service == "host:version":
                return self._reply(b"OKAY", "0029")
            elif service == "host:devices":
                return self._reply(b"OKAY", "".join(f"{s}\t{x}\n" for s, x in adb.states.items()))
            else:
                return self._reply(b"FAIL", "unknown host service")
        return None

    def _reply(self, status, text):
        self.wfile.write(status + f"{len(text.encode()):04x}{text}".encode())
