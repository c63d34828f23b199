"""Times the workbench's pages on a large home, beside PersonaMCP's summary call.

    python benchmarks/web_pages.py HOME [--peer PERSONAMCP_HOME]

HOME is copied, and should be freshly imported. The pages are found by following links from the home
page, so people and chats are the busiest ones. A page's time runs until its content is there, and
not just the notice that Kith is still reading.
"""

import argparse
import asyncio
import html
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import deque
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
from harness import PEER, install, print_table
from mcp import Client, StdioServerParameters, stdio_client

from kith import Kith

RUNS = 5
STILL_READING = 202
#: Downloads, and the link that runs `doctor`.
NO_PAGES = re.compile(r"file=|/static/|/(png|html)$|check=")
SEARCHES = ("/search?q=周末一起去吃饭吗", "/search?q=dinner&mode=words")


def fetch(client: httpx2.Client, address: str) -> tuple[float, float, str]:
    """Milliseconds to the first answer and to the content, and the content."""
    started, answered = time.perf_counter(), []
    while not answered or answered[-1][1].status_code == STILL_READING:
        response = client.get(address)
        answered.append((1000 * (time.perf_counter() - started), response))
    response.raise_for_status()
    return answered[0][0], answered[-1][0], response.text


def kind_of(address: str) -> str:
    parts = urlsplit(address)
    keys = sorted(set(re.findall(r"(\w+)=", parts.query)))
    return re.sub(r"\d[\d_-]*", "N", parts.path) + ("?" + "&".join(keys) if keys else "")


def crawl(client: httpx2.Client, starts: list[str]) -> dict[str, tuple[str, float, float]]:
    """For each kind of page: its address, and the times of its first visit."""
    found: dict[str, tuple[str, float, float]] = {}
    waiting = deque(starts)
    while waiting:
        address = waiting.popleft()
        if kind_of(address) not in found and not NO_PAGES.search(address):
            answer, content, text = fetch(client, address)
            found[kind_of(address)] = address, answer, content
            waiting += map(html.unescape, re.findall(r'href="(/[^"#]*)', text))
    return found


async def peer_milliseconds(command: list[str]) -> float:
    server, times = StdioServerParameters(command=command[0], args=command[1:]), []
    with Path(os.devnull).open("w") as log:
        async with Client(stdio_client(server, log), mode="legacy") as client:
            for _ in range(RUNS):
                started = time.perf_counter()
                assert not (await client.call_tool("get_persona_summary", {})).is_error
                times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)


def measure(home: Path) -> list[tuple[str, float, float, float, float]]:
    command = [sys.executable, "-m", "kith", "--home", home, "web", "--port", "0", "--json"]
    with Kith(home) as kith, subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            printed = b""
            while not printed.rstrip().endswith(b"}"):
                printed += server.stdout.readline() or sys.exit("the server did not start")
            started = json.loads(printed)
            client = httpx2.Client(
                base_url=started["url"], trust_env=False, follow_redirects=True, timeout=600
            )
            client.get(started["sign_in_url"], follow_redirects=False)
            busiest = next(one for one in kith.people.list() if not one.is_me)
            kith.replies.generate(busiest.id, "When can you come?")
            pages, rows = crawl(client, ["/", f"/people/{busiest.id}", *SEARCHES]), []
            for kind, (address, *first) in sorted(pages.items()):
                warm = statistics.median(fetch(client, address)[1] for _ in range(RUNS))
                kith.messages.add(busiest.id, f"Are you free on Friday? ({len(rows)})")
                rows.append((kind, *first, warm, fetch(client, address)[1]))
            return rows
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--peer", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = measure(shutil.copytree(given.home, Path(folder, "home")))
        columns = list(zip(*rows, strict=True))[1:]
        rows += [("Median", *map(statistics.median, columns)), ("Slowest", *map(max, columns))]
        print_table(
            ["Page, ms", "First answer", "First content", "Warm", "After a new message"],
            [[kind, *(f"{one:,.0f}" for one in times)] for kind, *times in rows],
        )
        if given.peer:
            persona = install(PEER, Path(folder, "peer")) / "persona"
            command = [str(persona), "--home", str(given.peer), "serve"]
            print(f"PersonaMCP's summary: {asyncio.run(peer_milliseconds(command)):,.0f} ms")


if __name__ == "__main__":
    main()
