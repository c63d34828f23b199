"""Writes small exports from scripts, and runs the command line.

A script has one message a line: `[DAY ]HH:MM[:SS] Name: text`. DAY is a day of March 2025,
and holds until the next one.
"""

import json
import os
import re
import subprocess
import sys
from datetime import UTC, datetime
from itertools import count

from tests.sources.support import write

_LINE = re.compile(r"(?:(\d+) )?(\d\d):(\d\d)(?::(\d\d))? ([^:]+): ?(.*)")


def script(text):
    day = 14
    for line in filter(None, map(str.strip, text.split("\n"))):
        new_day, hour, minute, second, sender, words = _LINE.fullmatch(line).groups()
        day = int(new_day or day)
        moment = datetime(2025, 3, day, int(hour), int(minute), int(second or 0), tzinfo=UTC)
        yield moment, sender, words


def said(kith, **filters):
    return [f"{m.sender}: {m.text}" for m in kith.messages.list(**filters) if m.kind == "text"]


def lines(text):
    return [f"{sender}: {words}" for _, sender, words in script(text)]


class Files:
    """Each file goes into a folder of its own, so that names may repeat."""

    def __init__(self, folder):
        self.folder = folder
        self._numbers = count()

    def write(self, name, content, encoding="utf-8"):
        return write(self.folder / str(next(self._numbers)), name, content, encoding)

    def whatsapp(self, text, name="_chat.txt"):
        rows = script(text) if isinstance(text, str) else text
        return self.write(name, "".join(f"{t:%d/%m/%Y, %H:%M} - {s}: {w}\n" for t, s, w in rows))

    def jsonl(self, text, conversation=None, first_id=None):
        rows = [
            {"sender": sender, "text": words, "timestamp": moment.isoformat()}
            | ({"conversation_id": conversation} if conversation else {})
            | ({} if first_id is None else {"id": first_id + number})
            for number, (moment, sender, words) in enumerate(
                script(text) if isinstance(text, str) else text
            )
        ]
        return self.records(rows)

    def records(self, rows):
        return self.write("chat.jsonl", "".join(json.dumps(row) + "\n" for row in rows))

    def chatlab(self, text, platform="wechat", ids=None, extras=None, **meta):
        """`ids` maps a name to its id; `extras` maps a text to further keys of its row."""
        rows = [
            {
                "sender": (ids or {}).get(sender, f"id_{sender}"),
                "accountName": sender,
                "timestamp": int(moment.timestamp()),
                "type": 0,
                "content": words,
            }
            | (extras or {}).get(words, {})
            for moment, sender, words in script(text)
        ]
        head = {"chatlab": {"version": "0.0.2"}, "meta": {"platform": platform, **meta}}
        return self.write("chatlab.json", head | {"members": [], "messages": rows})

    def chat_records(self, captured, *rows, contact="王姐"):
        messages = [{"time": t, "is_from_me": mine, "content": words} for t, mine, words in rows]
        head = {"status": "success", "contact": contact, "count": len(rows), "timestamp": captured}
        return self.write("chat_records.json", head | {"messages": messages})


class Command:
    """Runs `kith` as a real process."""

    def __init__(self, home):
        self.home = home

    def argv(self, *arguments):
        return [sys.executable, "-m", "kith", "--home", str(self.home), *map(str, arguments)]

    def __call__(self, *arguments, stdin="", env=None):
        return subprocess.run(
            self.argv(*arguments),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | (env or {}),
            timeout=60,
            check=False,
        )

    def json(self, *arguments, **options):
        done = self(*arguments, "--json", **options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def error(self, *arguments, **options):
        done = self(*arguments, **options)
        assert (done.returncode, done.stdout) == (1, ""), done
        assert done.stderr.startswith("Error: ")
        assert done.stderr.count("\n") == 1
        return done.stderr
