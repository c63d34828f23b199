"""`EXTEND.md`: the preferences for digests, where baoyu-wechat-summary keeps them."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import cast, get_args

from kith import config
from kith.errors import InputError
from kith.groups import period
from kith.groups.files.folder import decoded, read_bytes
from kith.types import DigestVersions

_SKILL = Path("baoyu-wechat-summary", "EXTEND.md")
_ENTRY = re.compile(r"\s*+(?:[-*] )?(\w++)\s*+[:=：](.*?)(?:\s#.*)?", re.DOTALL)


@dataclass(frozen=True)
class Preferences:
    path: Path | None = None
    self_wxid: str = ""
    self_display: str = ""
    default_version: DigestVersions = "normal"
    default_time_range: str = "24h"
    data_root: Path | None = None
    bot_aliases: tuple[str, ...] = ("bot", "精华bot")


def places() -> list[Path]:
    """The project's, and then the user's."""
    settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    folders = Path.cwd() / ".baoyu-skills", settings / "baoyu-skills", Path.home() / ".baoyu-skills"
    return [folder / _SKILL for folder in folders]


def load(home: Path | None = None) -> Preferences:
    """The computer's files are its owner's, and mean nothing to a colleague's seat."""
    if home and config.is_seat(home):
        return Preferences(data_root=home / "digests")
    path = next((one for one in places() if one.is_file()), None)
    if path is None:
        return Preferences()
    entries = filter(None, map(_ENTRY.fullmatch, decoded(read_bytes(path), path).split("\n")))
    given = {one[1].lower(): value for one in entries if (value := one[2].strip().strip("\"'“”"))}
    version = given.get("default_version", Preferences.default_version).lower()
    length = given.get("default_time_range", Preferences.default_time_range)
    if version not in get_args(DigestVersions):
        raise InputError(
            f"default_version '{version}' is not normal, roast or both", file=str(path)
        )
    if period.length_of(length) is None:
        raise InputError(f"default_time_range '{length}' is not like 7d or 24h", file=str(path))
    root = given.get("data_root", "").replace("{project_root}", ".").replace("{project}", ".")
    if "\0" in root:
        raise InputError("data_root is not a path", file=str(path))
    aliases = (one.strip(" @[]\"'") for one in re.split("[,，、]", given.get("bot_aliases", "")))
    return Preferences(
        path,
        given.get("self_wxid", ""),
        given.get("self_display", ""),
        cast(DigestVersions, version),
        length,
        Path(os.path.expanduser(root)).absolute() if root else None,  # noqa: PTH111
        tuple(filter(None, aliases)) or Preferences.bot_aliases,
    )
