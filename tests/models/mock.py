"""A loopback server that speaks OpenAI's chat completions, and misbehaves on request."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

INPUT_TOKENS = 100
OUTPUT_TOKENS = 20


@dataclass(frozen=True)
class Reply:
    content: dict | str | None = None  # what the model says: JSON, or raw text
    status: int = 200
    error: str = "Something went wrong."  # sent unless the status is 200
    finish_reason: str | None = "stop"
    reasoning: str | None = None
    body: bytes | None = None  # sent in place of the whole completion or error
    headers: dict = field(default_factory=dict)
    delay: float = 0  # seconds before the first byte
    trickle: str | None = None  # "head" or "body": from there on, a byte at a time
    drop: str | None = None  # "head" or "body": hang up before its end


def in_turn(*replies):
    """Gives each reply once, and then keeps to the last."""
    waiting = list(replies)
    return lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


class MockEndpoint:
    """`reply(request_json)` returns the model's JSON answer as a dict, or a `Reply`.

    `requests`, `headers` and `paths` record what arrived. An error in `reply` is raised on exit.
    """

    def __init__(self, reply):
        self.requests, self.headers, self.paths = [], [], []
        self._reply = reply
        self._errors = []
        self._lock = threading.Lock()
        self._closing = threading.Event()

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.socket.listen(128)
        self._server.daemon_threads = False
        self._server.serve = self._serve
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.01,))
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
        self._thread.join()
        if self._errors:
            raise self._errors[0]

    def _serve(self, handler):
        request = json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))
        with self._lock:
            self.requests.append(request)
            self.headers.append({name.lower(): value for name, value in handler.headers.items()})
            self.paths.append(handler.path)
        try:
            reply = self._reply(request)
        except Exception as error:
            self._errors.append(error)
            reply = Reply(status=400)
        with suppress(ConnectionError):
            self._send(reply if isinstance(reply, Reply) else Reply(reply), handler.wfile)

    def _send(self, reply, wire):
        body = json.dumps(_document(reply)).encode() if reply.body is None else reply.body
        headers = {"Content-Type": "application/json", "Content-Length": len(body), **reply.headers}
        lines = [f"HTTP/1.0 {reply.status} Mock", *(f"{k}: {v}" for k, v in headers.items())]
        head = "\r\n".join([*lines, "", ""]).encode()
        starts = {"head": 0, "body": len(head), None: len(head) + len(body)}
        whole = (head + body)[: starts[reply.drop]]
        self._closing.wait(reply.delay)
        wire.write(whole[: starts[reply.trickle]])
        for byte in whole[starts[reply.trickle] :]:
            if self._closing.wait(0.05):
                return
            wire.write(bytes([byte]))


class _Handler(BaseHTTPRequestHandler):
    timeout = 5

    def do_POST(self):
        self.server.serve(self)


def _document(reply):
    if reply.status != 200:
        return {"error": {"message": reply.error}}
    content = reply.content
    if isinstance(content, dict):
        content = json.dumps(content, ensure_ascii=False)
    message = {"role": "assistant", "content": content, "reasoning_content": reply.reasoning}
    return {
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": reply.finish_reason}],
        "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS},
    }
