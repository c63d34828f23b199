"""`kith.config`: the settings of a home."""

import re
from dataclasses import replace

import msgspec

from kith import config
from kith.api._arguments import as_path
from kith.api._home import Home
from kith.api.erase import Confirm, Erase
from kith.config import Settings
from kith.errors import InvalidArgumentError
from kith.ledger import identity

_YES = ("on", "true", "yes", "1")
_NO = ("off", "false", "no", "0", "none", "null")
_OF_THE_MODEL = (
    "model_url",
    "model_name",
    "model_key_variable",
    "model_timeout",
    "model_budget",
    "model_parallel",
    "embedding_url",
    "embedding_model",
    "embedding_key_variable",
)
_OF_THE_CHANNEL = ("send_command", "send_webhook", "send_timeout")
_OF_PREFERENCES = ("profile_language", "rebuild_interval_secs", "max_reflections_per_session")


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
        if self._home.is_for_agent:
            raise InvalidArgumentError(f"only the user can set {key}")
        typed = value.strip().casefold()
        match key.casefold().replace("-", "_").replace(".", "_"):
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
            case "contact_schema" | "schema":
                is_file = typed.endswith(".toml")
                name = str(as_path(value).absolute()) if is_file else value.strip()
                self._home.schema(name)
                settings = replace(self.get(), contact_schema=name)
            case setting if setting in _OF_THE_MODEL:
                settings = _with_model_setting(self.get(), setting, value.strip())
            case "model_revision" if typed in _NO:
                settings = replace(self.get(), model_revision=None)
            case "reranker_revision" if typed in _NO:
                settings = replace(self.get(), reranker_revision=None)
            case "preferences_enabled" if typed in _YES + _NO:
                settings = replace(self.get(), preferences_enabled=typed in _YES)
            case setting if setting in _OF_PREFERENCES:
                settings = _with(self.get(), setting, typed)
            case setting if setting in _OF_THE_CHANNEL:
                settings = _with_channel_setting(self.get(), setting, value.strip())
            case "tool_sets":
                settings = replace(self.get(), tool_sets=config.tool_sets(value))
            case _:
                raise InvalidArgumentError(
                    f"cannot set '{key}' to '{value}'. Settings: name NAME, timezone ZONE, "
                    "mask on|off, retention_days DAYS|off, min_profile_messages N, "
                    f"contact_schema NAME, {', '.join(_OF_THE_MODEL)}, "
                    "model_revision off, reranker_revision off, "
                    f"preferences_enabled on|off, {', '.join(_OF_PREFERENCES)}, tool_sets SETS, "
                    f"{', '.join(_OF_THE_CHANNEL)}"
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


def _with_model_setting(settings: Settings, key: str, value: str) -> Settings:
    from kith.models.endpoint import checked_url

    if key.endswith("_url"):
        value = "" if value.lower() in ("", *_NO) else checked_url(value)
        value = value.removesuffix("/embeddings")
    if key == "embedding_model" and _filled(value) != settings.embedding_model:
        settings = replace(settings, model_revision=None)
    # The value is not shown, since the likeliest mistake is to give the key itself.
    if key.endswith("_key_variable") and not re.fullmatch("[A-Z_][A-Z0-9_]{0,63}", value):
        raise InvalidArgumentError(
            f"{key} is the name of an environment variable, such as KITH_API_KEY; "
            "put the key itself in that variable"
        )
    return _with(settings, key, value)


def _with_channel_setting(settings: Settings, key: str, value: str) -> Settings:
    from kith.replies import channel

    if key == "send_timeout":
        return _with(settings, key, value)
    if value.lower() in ("", "off", "none"):
        return _with(settings, key, "")
    check = channel.checked_command if key == "send_command" else channel.checked_webhook
    return _with(replace(settings, send_command="", send_webhook=""), key, check(value))


def _with(settings: Settings, key: str, value: str) -> Settings:
    try:
        return msgspec.convert(msgspec.to_builtins(settings) | {key: value}, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise InvalidArgumentError(f"cannot set {key} to '{value}': {error}") from None


def _filled(name: str) -> str:
    if not name.strip():
        raise InvalidArgumentError("the name is empty")
    return name.strip()


def _if_any(confirm: Confirm) -> Confirm:
    return (lambda plan: not plan.messages or confirm(plan)) if confirm else None
