"""One-to-one overlap between the threads that Kith finds and labelled ones, beside a simple rule.

    python benchmarks/threads.py SET.json

A set is an array of `{conversation, threads}`; a conversation is generic JSON, and `threads` maps
message ids to labels. A labelled id with no message is a notice, alone in its thread. The weights
were chosen on the first, third, fifth… log of the Ubuntu IRC development set, so the halves are
shown apart.
"""

import argparse
import json
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

from harness import PROJECT, print_table

from kith import Kith

sys.path.insert(0, str(PROJECT))
from tests.groups.threads_cases import one_to_one

Log = dict[str, Any]
#: The thread of each message id.
Found = dict[str, Any]


def by_kith(log: Log) -> Found:
    with tempfile.TemporaryDirectory() as home, Kith(home) as kith:
        kith.imports.add(json.dumps(log["conversation"]).encode(), observer=True)
        threads = kith.groups.threads(log["conversation"]["id"])
    return {
        message.external_id: number
        for number, thread in enumerate(threads)
        for message in thread.messages
    }


def by_simple_rule(log: Log) -> Found:
    """Join the thread of whoever is named, else the sender's last if it is within 30 lines."""
    found: Found = {}
    last: dict[str, tuple[int, str]] = {}
    for index, message in enumerate(log["conversation"]["messages"]):
        sender = message["sender"].lower()
        words = re.findall(r"[^\s:,]+", message["text"].lower())
        threads = [last[word][1] for word in words if word in last and word != sender]
        if sender in last and index - last[sender][0] <= 30:
            threads.append(last[sender][1])
        found[message["id"]] = thread = threads[0] if threads else message["id"]
        last[sender] = (index, thread)
    return found


def overlap(logs: list[Log], found: list[Found]) -> str:
    agreeing = sum(
        one_to_one(log["threads"].values(), [threads.get(one, (one,)) for one in log["threads"]])
        for log, threads in zip(logs, found, strict=True)
    )
    return f"{100 * agreeing / sum(len(log['threads']) for log in logs):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    logs = json.loads(parser.parse_args().set.read_text(encoding="utf-8"))
    results = [list(map(method, logs)) for method in (by_kith, by_simple_rule)]
    parts = {"1st, 3rd…": slice(0, None, 2), "2nd, 4th…": slice(1, None, 2), "All": slice(None)}
    rows = [
        [name, *(overlap(logs[part], found[part]) for found in results)]
        for name, part in parts.items()
        if logs[part]
    ]
    print_table(["Logs", "Kith", "Simple rule"], rows)


if __name__ == "__main__":
    main()
