"""Where a home lies, and the settings in its `config.json`."""

import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

import msgspec
import platformdirs

from kith.errors import InvalidArgumentError, StoreError

_FILE_NAME = "config.json"


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    #: With `aliases`: the sender names and ids that are taken for the user in new imports.
    name: str = ""
    aliases: tuple[str, ...] = ()
    #: Where a platform has an entry, it stands in for `name` and `aliases`.
    platform_aliases: dict[str, tuple[str, ...]] = field(default_factory=dict)
    #: An IANA name. Empty means the computer's own zone.
    timezone: str = ""
    #: Hide phone, ID and card numbers and keys from agents and models.
    mask: bool = False
    #: Messages older than this many days are erased. None keeps them all.
    retention_days: Annotated[int, msgspec.Meta(ge=1, le=100_000)] | None = None

    def identities(self, platform: str | None = None) -> tuple[str, ...]:
        everywhere = tuple(filter(None, (self.name, *self.aliases)))
        return self.platform_aliases.get(platform or "", everywhere)


def find_home(home: str | os.PathLike[str] | None) -> Path:
    chosen = home or os.environ.get("KITH_HOME") or platformdirs.user_data_dir("kith", False)
    return Path(chosen).expanduser().absolute()


def make_home(home: Path) -> None:
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"cannot create the home {home}: {error.strerror}") from None


def load(home: Path) -> Settings:
    try:
        return msgspec.convert(_stored(home), Settings)
    except msgspec.ValidationError as error:
        raise InvalidArgumentError(f"{home / _FILE_NAME}: {error}; mend or delete it") from None


def save(home: Path, settings: Settings) -> None:
    """Replaces the file in one step, and keeps the keys that this release does not know."""
    make_home(home)
    content = msgspec.json.encode(_stored(home) | msgspec.to_builtins(settings))
    try:
        with tempfile.NamedTemporaryFile(dir=home, suffix=".tmp", delete=False) as scratch:
            scratch.write(msgspec.json.format(content) + b"\n")
            scratch.flush()
            os.fsync(scratch.fileno())
        Path(scratch.name).replace(home / _FILE_NAME)
    except OSError as error:
        raise StoreError(f"cannot write {home / _FILE_NAME}: {error.strerror}") from None


def zone(name: str) -> ZoneInfo:
    """The named zone, or the computer's own for an empty name."""
    try:
        if not name:
            import tzlocal

            name = tzlocal.get_localzone_name() or "UTC"
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        raise InvalidArgumentError(
            f"'{name}' is not a time zone; name one like Asia/Shanghai or Europe/London "
            "(`kith config set timezone NAME`)"
        ) from None


def _stored(home: Path) -> dict[str, object]:
    path = home / _FILE_NAME
    try:
        return msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=dict[str, object])
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (ValueError, OSError) as error:
        raise InvalidArgumentError(f"{path}: {error}; mend or delete it") from None
