"""Clients push and read at once against a real `kith web`, and the homes are then counted.

    python benchmarks/web_load.py [--clients 20] [--seconds 60] [--seats 4] [--home HOME]

Each client pushes 1 to 10 messages, and then reads. It sends one push in five again, and gives
one in ten up as soon as it is sent, to repeat it at once. Texts recur, half have no timestamp, and
clients of one seat share their chats. With --seats 0 all use the owner's home: a copy of HOME, if
that is given. Exits 1 on any error, or any message lost or doubled.
"""

import argparse
import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import httpx2
from harness import print_table

from kith import Team

TEXTS = (
    *("好的", "在吗", "我家120平，三室两厅", "预算20万左右，想要原木风", "周六可以来量房吗？"),
    *("ok", "Could you send the quotation again?", "We moved to Leeds last spring"),
)
CUSTOMERS = 50
PLATFORM = "load"


class Client:
    def __init__(self, number: int, url: str, seat: str, token: str) -> None:
        self.seat = seat
        self.sent: dict[str, str] = {}
        self.errors: Counter[str] = Counter()
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)
        self.repeats = 0
        self._number, self._chance = number, random.Random(number)
        self._http = httpx2.Client(
            base_url=f"{url}/api/v1",
            headers={"Authorization": f"Bearer {token}"},
            trust_env=False,
            timeout=60,
        )

    def run(self, until: float) -> None:
        with self._http:
            while time.monotonic() < until:
                if person := self._push():
                    self._read(person)

    def _push(self) -> str | None:
        chance = self._chance
        customer, is_group = chance.randrange(CUSTOMERS), chance.random() < 0.2
        place = {"person": f"客户{customer}", "account_id": f"c{customer}", "platform": PLATFORM}
        place |= {"group": f"业主群{customer % 3}"} if is_group else {}
        batch = [self._message(n == 0) | place for n in range(chance.randint(1, 10))]
        body, luck = {"messages": batch}, chance.random()
        if luck < 0.1:
            self.repeats += 1
            with suppress(httpx2.ReadTimeout):
                self._http.post("/messages", json=body, timeout=httpx2.Timeout(60, read=0.001))
        pushed = self._call("push", "POST", "/messages", json=body)
        if pushed and pushed["not_stored"]:
            self.errors["a message was not stored"] += 1
        if luck > 0.8:
            self.repeats += 1
            again = self._call("push again", "POST", "/messages", json=body)
            if again and again["duplicates"] != len(batch):
                self.errors["a repeat was not known"] += 1
        return pushed and pushed["receipts"][0]["person_id"]

    def _message(self, is_first: bool) -> dict[str, object]:
        key, text = f"{self._number}-{len(self.sent)}", self._chance.choice(TEXTS)
        self.sent[key] = text
        is_me = not is_first and self._chance.random() < 0.4
        timestamp = self._chance.choice([None, datetime.now(UTC).isoformat()])
        return {"external_id": key, "text": text, "is_me": is_me, "timestamp": timestamp}

    def _read(self, person: str) -> None:
        kind = self._chance.choice(["context", "card", "brief", "search", "recall"])
        words = {"search": {"query": "预算"}, "recall": {"question": "什么时候量房"}}
        path = f"/{kind}" if kind in words else f"/contacts/{person}/{kind}"
        self._call(kind, "GET", path, params=words.get(kind))

    def _call(self, kind: str, method: str, path: str, **options: object) -> dict | None:
        began = time.perf_counter()
        try:
            answer = self._http.request(method, path, **options)
        except httpx2.HTTPError as error:
            self.errors[f"{kind}: {type(error).__name__}"] += 1
            return None
        self.seconds[kind].append(time.perf_counter() - began)
        if answer.status_code != 200:
            self.errors[f"{kind}: {answer.status_code}"] += 1
            return None
        return answer.json()


def load(team: Team, seats: list[str], count: int, seconds: float) -> tuple[list[Client], float]:
    command = [sys.executable, "-m", "kith", "--home", str(team.home), "web", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().partition("/sign-in")[0]
            chosen = (seats[number % len(seats)] for number in range(count))
            clients = [
                Client(number, url, seat, team.tokens.issue(seat, "program").token)
                for number, seat in enumerate(chosen)
            ]
            began = time.monotonic()
            with ThreadPoolExecutor(count) as pool:
                list(pool.map(lambda client: client.run(began + seconds), clients))
            return clients, time.monotonic() - began
        finally:
            server.terminate()


def miscounts(team: Team, seat: str, clients: list[Client]) -> tuple[int, int]:
    """How many were lost, and how many are there too often."""
    sent = Counter(item for one in clients if one.seat == seat for item in one.sent.items())
    messages = team.open(team.seat(seat)).messages.list(platform=PLATFORM)
    stored = Counter((one.external_id, one.text) for one in messages)
    return (sent - stored).total(), (stored - sent).total()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seats", type=int, default=4)
    parser.add_argument("--home", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Team(Path(folder, "home")) as team:
        if given.home:
            shutil.copytree(given.home, team.home)
        team.open(team.seat("owner")).config.set("contact_schema", "renovation")
        seats = [team.add(f"seller {n}").name for n in range(given.seats)] or ["owner"]
        clients, elapsed = load(team, seats, given.clients, given.seconds)
        counts = [miscounts(team, seat, clients) for seat in seats[: given.clients]]
    rows = []
    for kind in sorted({kind for one in clients for kind in one.seconds}):
        ms = sorted(1000 * seconds for one in clients for seconds in one.seconds[kind])
        figures = statistics.median(ms), ms[int(0.95 * len(ms))], ms[-1]
        rows.append([kind, str(len(ms)), *(f"{one:.0f}" for one in figures)])
    print_table(["Call", "Count", "Median ms", "95% ms", "Longest ms"], rows)
    messages = sum(len(one.sent) for one in clients)
    totals = {
        "messages": messages,
        "messages_per_second": round(messages / elapsed),
        "requests_per_second": round(sum(int(row[1]) for row in rows) / elapsed),
        "repeated_pushes": sum(one.repeats for one in clients),
        "errors": sum((one.errors for one in clients), Counter()),
        "lost": sum(lost for lost, _ in counts),
        "doubled": sum(doubled for _, doubled in counts),
    }
    print(json.dumps(totals))
    return int(any(totals[key] for key in ("errors", "lost", "doubled")))


if __name__ == "__main__":
    sys.exit(main())
