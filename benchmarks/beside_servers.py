"""Imports beside a running MCP server and web server, and reads from both all the while.

    python -m benchmarks.beside_servers [MESSAGES]

Each time that the import reports progress under the write lock, it stands still until both servers
have answered, so a reader that waited for it would never answer. Every answer must show none of
the import or all of it. POSIX only.
"""

import asyncio
import json
import os
import select
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import takewhile
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from mcp import Client, StdioServerParameters

from benchmarks.harness import print_table
from benchmarks.mishap_tasks import small_talk
from benchmarks.mishaps import exit_code, forked
from kith import Kith
from kith.types import Progress
from tests.support import Files

_BEFORE = 200
_PATIENCE_SECONDS = 8  # Less than a process waits for the lock.


class Importer:
    """Forked before any thread exists. It begins at the first `go_on`."""

    def __init__(self, home: Path, path: Path) -> None:
        (self._heard, told), (asked, self._answer) = os.pipe(), os.pipe()

        def stand_still(progress: Progress) -> None:
            if progress.stage == "storing":
                os.write(told, b".")
                os.read(asked, 1)

        def work() -> None:
            os.close(self._answer)
            if os.read(asked, 1):
                with Kith(home) as kith:
                    kith.imports.add(path, me="Nora", progress=stand_still)

        self.pid = forked(work)
        os.close(told)

    def state(self) -> str:
        if not select.select([self._heard], [], [], 0.05)[0]:
            return "working"
        return "locked" if os.read(self._heard, 1) else "done"

    def go_on(self) -> None:
        os.write(self._answer, b".")


async def race(argv: list[str], web: dict[str, str], importer: Importer, added: int) -> None:
    def over_http() -> int:
        headers = {"Authorization": f"Bearer {web['token']}"}
        request = Request(f"{web['url']}/api/v1/search?query=ferry&limit=1", headers=headers)
        with build_opener(ProxyHandler({})).open(request, timeout=_PATIENCE_SECONDS) as answer:
            return json.load(answer)["total"]

    seconds, pauses = defaultdict(list), 0
    server = StdioServerParameters(command=argv[0], args=[*argv[1:], "serve"])
    async with Client(server) as client:

        async def tool(name: str, **arguments: object) -> dict:
            result = await asyncio.wait_for(client.call_tool(name, arguments), _PATIENCE_SECONDS)
            assert not result.is_error, result
            return result.structured_content

        async def read() -> list[int]:
            began = time.perf_counter()
            found = [(await tool("search", query="ferry", limit=1))["total"]]
            await tool("get_brief", person="Maya")
            middle = time.perf_counter()
            found.append(over_http())
            seconds["MCP: search and brief"].append(middle - began)
            seconds["Web: search"].append(time.perf_counter() - middle)
            return found

        before, seen = (await read())[0], set()
        seconds.clear()
        importer.go_on()
        while (state := importer.state()) != "done":
            found = await read()
            seen.update(found)
            if state == "locked":
                assert found == [before, before], "half an import was seen"
                pauses += 1
                importer.go_on()
        after = await read()
    assert pauses and after == [before + added] * 2 and seen <= {before, before + added}
    rows = [
        [name, str(len(some)), f"{statistics.median(some):.3f}", f"{max(some):.3f}"]
        for name, some in seconds.items()
    ]
    print_table(["Reader", "Reads", "Median s", "Slowest s"], rows)
    print(f"\n{pauses} round(s) were made while the import stood still with the lock.")


def main() -> None:
    talk = small_talk(int(sys.argv[1]) if sys.argv[1:] else 300_000, "Uma")
    with tempfile.TemporaryDirectory() as folder:
        home, files = Path(folder, "home"), Files(Path(folder))
        with Kith(home) as kith:
            kith.imports.add(files.jsonl(small_talk(_BEFORE, "Maya"), "maya"), me="Nora")
        importer = Importer(home, files.jsonl(talk, "uma"))
        argv = [sys.executable, "-m", "kith", "--home", str(home)]
        with subprocess.Popen(
            [*argv, "web", "--port", "0", "--json"], stdout=subprocess.PIPE
        ) as web:
            try:
                lines = takewhile(lambda line: line != b"}\n", web.stdout)
                facts = json.loads(b"".join(lines) + b"}")
                added = sum("ferry" in text for _, _, text in talk)
                asyncio.run(race(argv, facts, importer, added))
            finally:
                web.terminate()
        assert exit_code(importer.pid) == 0
        with Kith(home) as kith:
            assert kith.stats().messages == _BEFORE + len(talk)
            assert kith.upkeep.doctor().ok


if __name__ == "__main__":
    main()
