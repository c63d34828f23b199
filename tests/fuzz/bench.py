"""A home with the demo's chats and all that Kith writes from them, laid out anew for each input."""

import os
import shutil
from contextlib import chdir, contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from kith import Kith, demo
from kith.models.transport import Response

NOW = datetime(2025, 4, 20, 9, tzinfo=UTC)
PERSON, GROUP = "王姐", "云溪苑业主群"
DAY = {"since": "2025-04-08", "until": "2025-04-08"}


class Seed(NamedTuple):
    #: A file's path in the bench's folder, or for any other input a word for what it is.
    name: str
    content: bytes
    #: The other files of the same export.
    beside: tuple["Seed", ...] = ()

    @property
    def text(self):
        """As an argument arrives from a terminal."""
        return self.content.decode(errors="surrogateescape")


class Bench:
    def __init__(self, scratch):
        self.folder, self.made = scratch / "bench", scratch / "made"
        self.out = self.folder / "home" / "digests"
        self.folder.mkdir()
        with self._as_the_users_folder(), self._open() as kith:
            demo.run(kith)
            _use(kith, self.folder, self.out)
        shutil.copytree(self.folder, self.made)

    @contextmanager
    def trying(self, seed):
        self.seed = seed
        shutil.rmtree(self.folder)
        self.folder.mkdir()
        try:
            with self._as_the_users_folder():
                yield
        finally:
            if kith := vars(self).pop("kith", None):
                kith.close()

    @cached_property
    def kith(self):
        shutil.copytree(self.made / "home", self.folder / "home")
        return self._open()

    def file(self):
        for one in (*self.seed.beside, self.seed):
            path = self.folder / one.name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(one.content)
        return path

    def kith_with_the_file(self):
        kith = self.kith
        self.file()
        return kith

    @contextmanager
    def answering(self, body):
        """A model that gives this response, with no server."""
        self.kith.config.set("model_url", "http://127.0.0.1:1/v1")
        self.kith.config.set("model_name", "stand-in")
        with mock.patch("kith.models.client.Transport") as transport:
            transport.return_value.post.return_value = Response(200, body, None)
            yield self.kith

    def seeds(self, *patterns):
        return [
            Seed(path.relative_to(self.made).as_posix(), path.read_bytes())
            for pattern in patterns
            for path in sorted(self.made.glob(pattern))
        ]

    def _open(self):
        return Kith(self.folder / "home", clock=lambda: NOW)

    @contextmanager
    def _as_the_users_folder(self):
        places = dict.fromkeys(("HOME", "USERPROFILE", "XDG_CONFIG_HOME"), str(self.folder))
        with mock.patch.dict(os.environ, places), chdir(self.folder):
            yield


def _use(kith, folder: Path, out):
    kith.groups.digest(GROUP, out=out, version="both", portraits=1, **DAY)
    kith.preferences.observe("I prefer short answers. Always use pytest, not nose.", session="a")
    kith.preferences.update("tooling/editor", "vim", new=True)
    kith.kb.add_intent("ask price", ["多少钱"], ["我算一下"])
    kith.kb.add_template("greeting", "您好")
    kith.kb.learn("这个多少钱", "一共24万6", contact=PERSON)
    request = kith.replies.generate(PERSON, "这个多少钱", drafts="我算一下")
    kith.replies.audit(request.audit_request.id, "modify", modified_text="稍等")
    kith.replies.send(request.audit_request.id, mark_sent=True)
    kith.kb.export(folder / "kb_data.json")
    kith.replies.export(folder / "reply_history.json")
    kith.contacts.judge(PERSON, "follow", reasons=["预算明确"])
    kith.contacts.write_handover(kith.contacts.handover(PERSON), folder / "pack.json")
    kith.exports.write(folder / "export.jsonl", person=PERSON)
    analysis = kith.insights.analyse(person=PERSON)
    kith.insights.write(kith.insights.document(analysis), folder / "analysis.json")
