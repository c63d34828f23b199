"""The work that `mishaps.py` interrupts. All chats are invented."""

import json
import random
import shlex
from collections import Counter
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import apsw

from kith import Kith
from kith.errors import InvalidArgumentError
from tests.groups import garden
from tests.support import Files
from tests.upkeep.furnishing import TEO, capture, chat_with, opened

Step = Callable[[Kith], object]

SECRET = "quillfeather"
_WORDS = ("ferry", "pier", "lunch", "明天", "火锅", "预算", "ticket", "rain", "好的", "kettle")
_DAYS = ("2025-03-14", "2025-03-15", "2025-03-16")


def small_talk(count: int, person: str, first: int = 0) -> list[tuple[datetime, str, str]]:
    """The same number gives the same message, so two ranges may overlap."""
    start = datetime(2024, 1, 1, tzinfo=UTC)
    return [
        (
            start + timedelta(minutes=7 * number),
            (person, "Nora")[number % 2],
            " ".join([*random.Random(f"{person}{number}").choices(_WORDS, k=6), f"n{number}"]),
        )
        for number in range(first, first + count)
    ]


class Task:
    """Its steps run in a copy of the folder that `prepare` filled. `size` is in messages."""

    def __init__(self, files: Files, size: int) -> None:
        self.files, self.size = files, size

    def prepare(self, folder: Path) -> None:
        with opened(folder / "home") as kith:
            kith.config.set("timezone", "UTC")
            kith.imports.add(self.files.jsonl(small_talk(self.size, "Maya"), "maya"), me="Nora")
            self.furnish(kith)

    def furnish(self, kith: Kith) -> None:
        """What the task needs beside one chat."""

    def steps(self) -> list[Step]:
        raise NotImplementedError

    def stored(self, kith: Kith) -> object:
        """After a mishap, this is as it was before the step that was cut off, or after it."""
        said = Counter((one.sender, one.timestamp, one.text) for one in kith.messages.list())
        return said, len(kith.erase.list())

    def outcome(self, kith: Kith) -> object:
        """Once the work was taken up again, this is as if nothing had happened."""
        return self.stored(kith)

    def check(self, folder: Path, acknowledged: int) -> None:
        """Whatever else must hold, both after the mishap and at the end."""


class Import(Task):
    def furnish(self, kith: Kith) -> None:
        kith.style.analyze()
        kith.preferences.update("tooling/editor", "helix", new=True)
        self.paths = [
            self.files.jsonl(small_talk(self.size, "Maya", self.size // 2), "maya"),
            self.files.whatsapp(small_talk(self.size, "Uma")),
        ]

    def steps(self) -> list[Step]:
        return [lambda kith, path=path: kith.imports.add(path, me="Nora") for path in self.paths]


class Capture(Task):
    """The screens come ready read, since reading them writes nothing."""

    def steps(self) -> list[Step]:
        turns = [f"{'>' * (n % 2)}第{n}条 说的是厨房的第{n * 7}块砖" for n in range(10)]
        return [partial(capture, turns=turns[n : n + 6], contact="李先生") for n in (0, 2, 4)]


def _digest(kith: Kith, day: str) -> None:
    kith.groups.digest(garden.GROUP, since=day, until=day, out=kith.home / "digests", html=True)


def _group(task: Task, kith: Kith, more: str = "") -> None:
    text = "".join(garden.on(int(day[-2:])) for day in _DAYS) + more
    kith.imports.add(garden.history(task.files, text), me="林舟")


class Digest(Task):
    def furnish(self, kith: Kith) -> None:
        _group(self, kith)

    def steps(self) -> list[Step]:
        return [partial(_digest, day=day) for day in _DAYS]

    def outcome(self, kith: Kith) -> object:
        # The log has a line for each run, and so two for a day that was run again.
        lines = garden.everything_in(kith.home / "digests").split("\n")
        runs = {line for line in lines if line.startswith('{"file"')}
        return self.stored(kith), runs, [line for line in lines if line not in runs]


class Erase(Task):
    def furnish(self, kith: Kith) -> None:
        _group(self, kith, f"20:40 豆架: 我的暗号是 {SECRET}，浇水之前先看土")
        kith.imports.add(chat_with(self.files, "Teo", TEO), me="Nora")
        for day in _DAYS:
            _digest(kith, day)
        kith.replies.generate("Teo", f"is the word still {SECRET}?")
        kith.preferences.update("tooling/editor", "helix", new=True)
        kith.style.analyze()

    def steps(self) -> list[Step]:
        def erase(kith: Kith, name: str) -> None:
            if any(one.name == name for one in kith.people.list()):
                kith.erase.person(name)

        return [partial(erase, name=name) for name in ("Teo", "豆架")]

    def check(self, folder: Path, acknowledged: int) -> None:
        if acknowledged == len(self.steps()):
            for path in filter(Path.is_file, folder.rglob("*")):
                assert SECRET.encode() not in path.read_bytes(), path
            assert (folder / "home" / "persona-profile.json").exists()
            assert "豆架" not in garden.everything_in(folder / "home" / "digests")


class Send(Task):
    """Its channel appends the request's id to the file `outbox`."""

    def furnish(self, kith: Kith) -> None:
        self.keys = [kith.replies.generate("Maya", f"at {n}?").audit_request.id for n in range(4)]
        for key in self.keys:
            kith.replies.audit(key, "modify", modified_text=f"yes, for {key}")
        kith.config.set("send_command", shlex.join(["sh", "-c", "echo $KITH_REQUEST_ID >>outbox"]))

    def steps(self) -> list[Step]:
        def send(kith: Kith, key: str) -> None:
            was_tried = kith.replies.get(key).state != "approved"
            with suppress(*[InvalidArgumentError] * was_tried):
                kith.replies.send(key)

        return [partial(send, key=key) for key in self.keys]

    def check(self, folder: Path, acknowledged: int) -> None:
        outbox = folder / "outbox"
        sent = Counter(outbox.read_text().split() if outbox.exists() else ())
        with opened(folder / "home") as kith:
            states = {key: kith.replies.get(key).state for key in self.keys}
        for number, (key, state) in enumerate(states.items()):
            allowed = {"approved": [0], "delivered": [1]}.get(state, [0, 1])
            assert sent[key] in allowed, f"{key} is {state}, and went out {sent[key]} time(s)"
            assert number >= acknowledged or state != "approved", f"{key} is not recorded"
        assert sum(state not in ("approved", "delivered") for state in states.values()) <= 1


class Create(Task):
    def prepare(self, folder: Path) -> None:
        self.path = chat_with(self.files, "Teo", TEO)

    def steps(self) -> list[Step]:
        return [Kith.init, lambda kith: kith.imports.add(self.path, me="Nora")]


class MoveIn(Task):
    """Opening the home does the work. The old store has the columns that Kith reads."""

    def prepare(self, folder: Path) -> None:
        (folder / "home").mkdir(0o700)
        (folder / "home" / "config.json").write_text(json.dumps({"name": "Nora"}))
        with closing(apsw.Connection(str(folder / "home" / "persona.sqlite3"))) as db, db:
            db.execute(
                """CREATE TABLE conversations (id, platform, external_id, title, context);
                CREATE TABLE participants (conversation_id, name);
                CREATE TABLE messages (
                    conversation_id, sender, sender_id, text, timestamp, is_user, kind, sequence
                );
                INSERT INTO conversations VALUES ('c', 'json', 'maya', 'Maya', '')"""
            )
            db.executemany(
                "INSERT INTO messages VALUES ('c', ?1, NULL, ?2, ?3, ?1 = 'Nora', 'text', 0)",
                ((who, text, at.isoformat()) for at, who, text in small_talk(self.size, "Maya")),
            )

    def steps(self) -> list[Step]:
        return [Kith.stats]

    def outcome(self, kith: Kith) -> object:
        return self.stored(kith), len(kith.imports.list()), kith.config.get().name


class Backup(Task):
    def steps(self) -> list[Step]:
        return [
            lambda kith: kith.upkeep.backup(Path("backup.zip"), overwrite=True),
            lambda kith: kith.exports.write(Path("all.jsonl"), overwrite=True),
        ]

    def check(self, folder: Path, acknowledged: int) -> None:
        if acknowledged or (folder / "backup.zip").exists():
            with opened(folder / "other") as other:
                restored = other.upkeep.restore(folder / "backup.zip", overwrite=True)
            assert restored.messages == self.size


class Restore(Erase):
    def furnish(self, kith: Kith) -> None:
        super().furnish(kith)
        self.backup = kith.upkeep.backup(self.files.folder / "backup.zip").file
        for step in super().steps():
            step(kith)
        kith.imports.add(self.files.whatsapp(small_talk(50, "Uma")), me="Nora")

    def steps(self) -> list[Step]:
        return [lambda kith: kith.upkeep.restore(self.backup, overwrite=True)]

    def outcome(self, kith: Kith) -> object:
        files = garden.everything_in(kith.home / "digests")
        return self.stored(kith), files, kith.preferences.prompt()


TASKS: dict[str, type[Task]] = {
    "import": Import,
    "capture": Capture,
    "digest": Digest,
    "erase": Erase,
    "send": Send,
    "create": Create,
    "move-in": MoveIn,
    "backup": Backup,
    "restore": Restore,
}
