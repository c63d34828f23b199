import json
import shlex
import sys
from datetime import timedelta

from tests.contacts.support import START
from tests.contacts.support import talk as talk_from

NOW = START + timedelta(days=10)


class Clock:
    def __init__(self):
        self.now = NOW

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


def talk(kith, dialogue, person="王姐", days_ago=10, **timing):
    """Turns are parted by ` / `, and ours begin with `>`."""
    return talk_from(kith, dialogue, person, start=NOW - timedelta(days=days_ago), **timing)


def texts(found):
    return [one.text for one in found.candidates]


def approved(kith, contact="王姐", message="在吗", reply="在的"):
    key = kith.replies.generate(contact, message).audit_request.id
    kith.replies.audit(key, "modify", modified_text=reply)
    return key


def use_command(kith, code, *arguments):
    kith.config.set("send_command", shlex.join([sys.executable, "-c", code, *map(str, arguments)]))


def written(path, document):
    path.write_text(json.dumps(document, ensure_ascii=False), encoding="utf-8")
    return path


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def in_the_home(kith, *words):
    content = b"".join(path.read_bytes() for path in kith.home.rglob("*") if path.is_file())
    return [word for word in words if word.encode() in content]
