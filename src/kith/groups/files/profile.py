"""One profile file. What Kith does not know in it, or did not change, is written back as it was."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import yaml

from kith.groups.files.saved import BULLET
from kith.groups.wording import Wording, in_any_language
from kith.text import markdown, stamps, unprintable
from kith.types import DigestVersion

SECTIONS: dict[DigestVersion, tuple[str, ...]] = {
    "normal": ("tags", "interests", "style", "interaction", "quotes", "events"),
    "roast": ("tags", "flaws", "quotes", "events"),
}
DATED = re.compile(r"\[(\d{4}-\d\d-\d\d)\] ?")

_FIELDS = (
    *("name", "wxid", "group_nicknames", "aliases", "tags", "first_seen", "last_seen"),
    *("total_messages", "digest_appearances", "avg_messages_per_digest"),
)
_FRONT = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_ENTRY_START = re.compile(r"\n(?=[^\s\-])")
_TO_ESCAPE = re.compile(f"{unprintable.ANY.pattern}|{markdown.LIVE.pattern}|&(?=#)")
_TAG_BREAK = re.compile(r" / | ?／ ?")


class Unreadable(Exception):
    """Says what is wrong with the file."""


@dataclass
class Profile:
    version: DigestVersion
    wxid: str
    name: str = ""
    group_nicknames: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    first_seen: date | None = None
    last_seen: date | None = None
    total_messages: int = 0
    digest_appearances: int = 0
    #: Comments and further keys of the front matter.
    extras: list[str] = field(default_factory=list)
    #: The lines under each section's key. "" holds those above the first title.
    body: dict[str, list[str]] = field(default_factory=dict)
    titles: dict[str, str] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return [self.name, *self.group_nicknames, *self.aliases]

    def entries(self, section: str) -> list[str]:
        return [one for line in self.body.get(section, ()) for one in entries_in(section, line)]

    def add(self, section: str, entry: str) -> None:
        lines = self.body.setdefault(section, [])
        bullets = [place for place, line in enumerate(lines) if BULLET.match(line)]
        if section == "tags" and bullets:
            lines[bullets[-1]] += f" / {entry}"
        elif section == "style":
            lines.append(entry)
        else:
            day = DATED.match(entry)
            later = (n for n in bullets if day and (d := DATED.search(lines[n])) and d[1] > day[1])
            lines.insert(next(later, bullets[-1] + 1 if bullets else len(lines)), f"• {entry}")

    def text(self, say: Wording) -> str:
        values: dict[str, Any] = {key: getattr(self, key, None) for key in _FIELDS}
        values["avg_messages_per_digest"] = round(
            self.total_messages / max(self.digest_appearances, 1), 1
        )
        front = [f"{key}: {_as_yaml(value)}" for key, value in values.items()]
        blocks = ["\n".join(["---", *front, *self.extras, "---"]), "\n".join(self.body.get("", ()))]
        for key in SECTIONS[self.version]:
            blocks.append(self.titles.get(key) or say(f"{self.version}_{key}"))
            blocks.append("\n".join(self.body.get(key, ())))
        return "\n\n".join(filter(None, blocks)) + "\n"


def _as_yaml(value: object) -> str:
    """JSON is YAML too, and keeps any name a string."""
    return _TO_ESCAPE.sub(unprintable.as_escape, json.dumps(value, ensure_ascii=False, default=str))


def entries_in(section: str, line: str) -> list[str]:
    bullet = BULLET.match(line)
    entry = line[bullet.end() if bullet else 0 :].strip()
    return list(filter(None, _TAG_BREAK.split(entry) if section == "tags" else [entry]))


def parse(text: str, version: DigestVersion) -> Profile:
    front = _FRONT.match(text)
    if front is None:
        raise Unreadable("it does not begin with front matter between two lines of ---")
    try:
        # This loader leaves every value a string, so a name such as 007 or no stays one.
        given = yaml.load(front[1], Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError) as error:
        raise Unreadable(f"its front matter is not YAML ({' '.join(str(error).split())})") from None
    if not isinstance(given, dict):
        raise Unreadable("its front matter has no keys")
    profile = Profile(
        version,
        _scalar(given, "wxid"),
        _scalar(given, "name"),
        _names(given.get("group_nicknames")),
        _names(given.get("aliases")),
        _names(given.get("tags")),
        _day(given, "first_seen"),
        _day(given, "last_seen"),
        _number(given, "total_messages"),
        _number(given, "digest_appearances"),
        [e for e in _ENTRY_START.split(front[1]) if e.partition(":")[0].strip() not in _FIELDS],
    )
    keys = {t: key for key in SECTIONS[version] for t in in_any_language(f"{version}_{key}")}
    section = ""
    for line in text[front.end() :].split("\n"):
        if key := keys.get(line.strip(" \t#*:：【】")):
            section = key
            profile.titles.setdefault(key, line.rstrip())
        else:
            profile.body.setdefault(section, []).append(line.rstrip())
    for key, lines in profile.body.items():
        profile.body[key] = trimmed.split("\n") if (trimmed := "\n".join(lines).strip("\n")) else []
    return profile


def _scalar(given: dict[str, Any], key: str) -> str:
    """A list is never written out: with YAML's aliases, a few lines make one of any size."""
    value = given.get(key, "")
    if not isinstance(value, str):
        raise Unreadable(f"its {key} is a list, not one value; put it in quotation marks")
    return value


def _names(value: object) -> list[str]:
    listed = value if isinstance(value, list) else [value]
    return [one for one in listed if isinstance(one, str) and one not in ("", "null", "~")]


def _day(given: dict[str, Any], key: str) -> date | None:
    if given.get(key) in (None, "", "null"):
        return None
    with suppress(ValueError):
        return stamps.day_typed(_scalar(given, key))
    raise Unreadable(f"its {key} is not a date like 2026-04-18")


def _number(given: dict[str, Any], key: str) -> int:
    written = (_scalar(given, key) or "0").replace(",", "")
    if not (written.isdecimal() and len(written) < 12):
        raise Unreadable(f"its {key} is not a whole number")
    return int(written)
