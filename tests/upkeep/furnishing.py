"""Fills a home with a little of everything. All people and chats are invented.

`python -m tests.upkeep.furnishing` made `format_1.zip` and `format_1.json`. Those two stand for
the homes that users have, so they are never made again: a later format gets a pair of its own.
"""

import io
import json
import re
import tempfile
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

import apsw
from PIL import Image

from kith import Kith, config
from kith.store import migrations
from tests.groups import garden
from tests.screens.scrolls import BAR, HEIGHT, WIDTH, Said, Scroll
from tests.support import Files
from tests.upkeep.reading import everything

NOW = datetime(2025, 3, 20, 12, tzinfo=UTC)

MAYA = """
    1 09:00 Maya: I live in Lisbon now, near the river
    09:01 Nora: send pictures
    2 09:00 Maya: The ferry leaves at seven on Friday
    09:02 Nora: gladly, see you on the pier
    09:03 Maya: <Media omitted>
    09:04 Maya: nothing beats tide pools if you ask me
"""
TEO = """
    5 10:00 Teo: my locker word is quillfeather, tell nobody
    10:01 Nora: not a soul will hear it
    10:02 Teo: 周末一起吃火锅吗
    10:03 Nora: 好啊 周六晚上见
"""
ERASED = "7 08:00 Ivo: the allotment key is under the zinc bucket\n08:05 Nora: found it, thanks"
SCREEN = (">您好 我是栖木装饰小周", "你好 想了解一下全屋装修", ">请问房子在哪个城市", "杭州")


def opened(home, **options):
    return Kith(home, clock=lambda: NOW, **options)


def chat_with(files, name, text):
    return files.whatsapp(text, f"WhatsApp Chat with {name}.txt")


def capture(kith, turns, contact, doubted=None):
    """As if a screenshot had been read as exactly these turns. Ours begin with `>`."""
    said = [Said(one.removeprefix(">"), one[0] == ">") for one in turns]
    screen = Scroll(said, contact).screen(0)
    bubbles = (replace(b, doubt="its side") if b.text == doubted else b for b in screen.bubbles)
    png = io.BytesIO()
    Image.new("RGB", (WIDTH, BAR + HEIGHT)).save(png, "PNG")
    with patch("kith.screens.pixels.read", return_value=replace(screen, bubbles=tuple(bubbles))):
        return kith.captures.images(png.getvalue(), contact=contact)


def furnish(home, files):
    with opened(home) as kith, opened(home, for_agent=True) as agent:
        kith.config.set("timezone", "UTC")
        config.write_whole(home / "schemas" / "notes.txt", b"Schemas of my own go here.\n")
        for name, text in (("Maya", MAYA), ("Teo", TEO), ("Ivo", ERASED)):
            kith.imports.add(chat_with(files, name, text), me="Nora")
        kith.imports.add(files.chatlab("3 18:00 M. Reis: bring a coat\n18:01 Nora: ok"), me="Nora")
        kith.imports.add(garden.history(files, garden.DAY), me="林舟")
        capture(kith, SCREEN, "李先生", doubted="杭州")

        kith.people.merge("Maya", "M. Reis")
        kith.people.rename("Maya", "Maya Reis")
        kith.people.set_private("李先生")
        kith.conversations.set_context("Teo", "casual")
        kith.contacts.set("Teo", "home", "Porto")
        kith.contacts.judge("Teo", "later", reasons=["away until May"])
        _read_as_a_model(agent)

        kith.preferences.observe("I prefer short answers. Please always use metric units.")
        kith.preferences.update("tooling/editor", "helix", new=True)
        kith.preferences.forget("style/emoji")

        kith.kb.add([{"input": "When do you open?", "output": "We open at nine."}])
        for decision in ("modify", "reject"):
            key = kith.replies.generate("Maya Reis", "Is the ferry on?").audit_request.id
            text = "It is, at seven." if decision == "modify" else None
            kith.replies.audit(key, decision, modified_text=text)
            if text:
                kith.replies.send(key)

        kith.groups.exclude("青椒姐")
        kith.groups.digest(
            garden.GROUP, since="2025-03-14", until="2025-03-14", out=home / "digests"
        )
        kith.erase.person("Ivo")
        kith.contacts.cards()


def _read_as_a_model(agent):
    for job in agent.jobs.prepare(person="Maya Reis").jobs:
        if line := re.search(r"(\d+)\. THEM: nothing beats", job.material):
            fact = {"message": int(line[1]), "field": "likes", "value": ["tide pools"]}
            assert agent.jobs.submit(job.job_id, {"facts": [fact]}).accepted == 1


def main():
    name = Path(__file__).with_name(f"format_{migrations.FORMAT}")
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        furnish(home, Files(Path(folder, "files")))
        with closing(apsw.Connection(str(home / config.STORE))) as db:
            for key, paths in list(db.execute("SELECT id, paths FROM imports")):
                names = json.dumps([Path(path).name for path in json.loads(paths)])
                db.execute("UPDATE imports SET paths = ? WHERE id = ?", (names, key))
            db.execute("VACUUM")
        with opened(home) as kith:
            kith.upkeep.backup(name.with_suffix(".zip"))
            expected = json.dumps(everything(kith), ensure_ascii=False, indent=1)
    name.with_suffix(".json").write_text(expected + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
