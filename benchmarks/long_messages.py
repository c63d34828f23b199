"""What chats made of the longest messages that Kith accepts cost each feature.

    python benchmarks/long_messages.py [--chars 2000000] [FILLING...]

Each filling, such as digits, spaces or a cue word, is repeated to that length and sent by the
user and by a contact, in a direct chat, a group and a chat with an assistant.
"""

import argparse
import json
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from harness import print_table

from kith import Kith
from kith.sources.limits import MESSAGE_CHARS

FILLINGS = (
    *("1", " ", "\n", "a", "哈", "一", ".", "?", "@", "[", "😀", "\u0301", "1 ", "a.", "a@", "1-"),
    *(
        "预算20万",
        "明天发你，",
        "不是",
        "i prefer ",
        "I will send it. ",
        "http://a",
        "@Ana ",
        "```\n",
    ),
)
_START = datetime(2025, 3, 14, 9, tzinfo=UTC)
_DAY = {"since": "2025-03-14", "until": "2025-03-14"}


def steps(folder: Path, filling: str, chars: int) -> Iterator[tuple[str, Callable[[], object]]]:
    long = "x" + (filling * chars)[: chars - 2] + "x"
    typed = long[:2000]
    with Kith(folder / "home", clock=lambda: _START + timedelta(days=3)) as kith:
        kith.config.set("timezone", "UTC")
        kith.config.set("mask", "true")
        chats = [_chat(folder, "direct", long, "Ana"), _chat(folder, "club", long, "Bo", "Cy")]
        helper = _chat(folder, "helper", long, "Assistant")
        yield (
            "import",
            lambda: (
                kith.imports.add(*chats, me="Me"),
                kith.imports.add(helper, me="Me", assistant=True),
            ),
        )
        yield (
            "cards",
            lambda: (
                kith.contacts.cards(with_groups=True),
                kith.contacts.cards(schema="renovation"),
                kith.contacts.context("Ana"),
                kith.contacts.handover("Ana"),
                kith.brief("Ana", about=typed),
            ),
        )
        yield (
            "digest",
            lambda: kith.groups.digest(
                "club", out=folder / "out", version="both", html=True, **_DAY
            ),
        )
        yield "prefs", lambda: (kith.preferences.rebuild(), kith.preferences.hook(long))
        yield "insights", lambda: kith.insights.analyse("direct")
        yield "style", lambda: (kith.style.check(long), kith.style.writing_context(typed))
        yield "privacy", lambda: kith.groups.check_privacy([long[:100_000]], roast=True)
        yield "recall", lambda: (kith.recall(typed), kith.recall("x budget"), kith.search("x"))
        yield (
            "due",
            lambda: (
                kith.replies.due(),
                kith.kb.learn_from_history(),
                kith.replies.generate("Ana", long[:20_000], drafts=long[:2000]),
            ),
        )
        yield "agent", lambda: _as_agent(kith.home)
        yield "erase", lambda: (kith.erase.person("Bo"), kith.erase.person("Ana"))


def _as_agent(home: Path) -> None:
    with Kith(home, for_agent=True) as kith:
        kith.jobs.prepare("facts")
        kith.jobs.prepare("summary")
        kith.groups.prepare("club", **_DAY)
        kith.preferences.readers.prepare()
        kith.recall("x budget")


def _chat(folder: Path, name: str, long: str, *others: str) -> Path:
    turns = [("Me", "What is your budget?"), (others[0], long), ("Me", long)]
    turns += [(other, f"About 200 dollars, {n}") for n in range(3) for other in others]
    rows = (
        {"conversation_id": name, "sender": sender, "text": text}
        | {"timestamp": (_START + timedelta(minutes=number)).isoformat()}
        for number, (sender, text) in enumerate(turns)
    )
    path = folder / f"{name}.jsonl"
    path.write_text("\n".join(json.dumps(row, ensure_ascii=False) for row in rows), "utf-8")
    return path


def cpu_seconds(filling: str, chars: int) -> dict[str, float]:
    taken = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, step in steps(Path(folder), filling, chars):
            started = time.process_time()
            step()
            taken[name] = time.process_time() - started
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fillings", nargs="*", default=FILLINGS)
    parser.add_argument("--chars", type=int, default=MESSAGE_CHARS)
    arguments = parser.parse_args()
    names = list(cpu_seconds("warm up ", 100))
    rows = [
        [ascii(filling) if not filling.isprintable() else repr(filling)]
        + [f"{seconds:.1f}" for seconds in cpu_seconds(filling, arguments.chars).values()]
        for filling in arguments.fillings
    ]
    print_table(["CPU seconds", *names], rows)


if __name__ == "__main__":
    main()
