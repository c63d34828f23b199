"""`kith.config`: the settings of a home."""

import re
from dataclasses import replace

from kith import config
from kith.api._home import Home
from kith.api.erase import Confirm, Erase
from kith.config import Settings
from kith.errors import InvalidArgumentError
from kith.ledger import identity

_YES = ("on", "true", "yes", "1")
_NO = ("off", "false", "no", "0", "none", "null")


class Config:
    def __init__(self, home: Home) -> None:
        self._home = home

    def get(self) -> Settings:
        return self._home.settings()

    def set_name(self, name: str, *, platform: str | None = None) -> Settings:
        """Says who the user is, in the chats that are stored as well as in later ones."""
        name, old = _filled(name), self.get()
        if platform:
            new = replace(old, platform_aliases=old.platform_aliases | {platform: (name,)})
        else:
            new = replace(old, name=name)
        return self._change_identity(old, new, name, platform, exclusive=True)

    def add_alias(self, alias: str, *, platform: str | None = None) -> Settings:
        """Adds a further name or id of the user's."""
        alias, old = _filled(alias), self.get()
        if platform:
            names = tuple(dict.fromkeys((*old.identities(platform), alias)))
            new = replace(old, platform_aliases=old.platform_aliases | {platform: names})
        else:
            new = replace(old, aliases=tuple(dict.fromkeys((*old.aliases, alias))))
        return self._change_identity(old, new, alias, platform, exclusive=False)

    def set(self, key: str, value: str, *, confirm: Confirm = None) -> Settings:
        """Changes one setting, given as it would be typed.

        `confirm` is asked if a retention period would erase messages at once.
        """
        typed = value.strip().casefold()
        match key.casefold().replace("-", "_"):
            case "name":
                return self.set_name(value)
            case "timezone":
                config.zone(value)
                settings = replace(self.get(), timezone=value)
            case "mask" if typed in _YES + _NO:
                settings = replace(self.get(), mask=typed in _YES)
            case "min_profile_messages" if re.fullmatch("[1-9][0-9]{0,8}", typed):
                settings = replace(self.get(), min_profile_messages=int(typed))
            case "retention_days" if typed in _NO:
                settings = replace(self.get(), retention_days=None)
            case "retention_days" if re.fullmatch("[1-9][0-9]{0,4}", typed):
                Erase(self._home).older_than(int(typed), confirm=_if_any(confirm))
                settings = replace(self.get(), retention_days=int(typed))
            case _:
                raise InvalidArgumentError(
                    f"cannot set '{key}' to '{value}'. Settings: name NAME, timezone ZONE, "
                    "mask on|off, retention_days DAYS|off, min_profile_messages N"
                )
        config.save(self._home.path, settings)
        self._home.refresh_files()
        return settings

    def _change_identity(
        self, old: Settings, new: Settings, name: str, platform: str | None, *, exclusive: bool
    ) -> Settings:
        with self._home.writing() as now:
            change = identity.Change(old, new, name, platform, exclusive)
            identity.apply(now.db, now.directory, change, self._home.now())
            config.save(self._home.path, new)
        return new


def _filled(name: str) -> str:
    if not name.strip():
        raise InvalidArgumentError("the name is empty")
    return name.strip()


def _if_any(confirm: Confirm) -> Confirm:
    return (lambda plan: not plan.messages or confirm(plan)) if confirm else None
