"""Where a home lies, and the settings in its `config.json`."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

import msgspec
import platformdirs

from kith import scratch
from kith.errors import InvalidArgumentError, StoreError

STORE = "kith.sqlite3"
PERSONAMCP_STORE = "persona.sqlite3"
#: A server's seats and tokens, and the folder of the seats' homes.
TEAM = "team.sqlite3"
SEATS = "seats"
#: The folder of the user's own schemas of contact facts.
SCHEMAS = "schemas"
PROFILE = "PROFILE.md"
#: What was last written into the profile and the other files of preferences.
PROFILE_MEMORY = "profile-blocks.json"
#: The sets of MCP tools, and those that a server lists unless it is told otherwise.
TOOL_SETS = ("memory", "voice", "preferences", "people", "contacts", "groups", "reading", "replies")
USUAL_TOOL_SETS = TOOL_SETS[:3]
_FILE_NAME = "config.json"
_BESIDE_PERSONAMCP = "kith"


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    #: With `aliases`: the sender names and ids that are taken for the user in new imports.
    name: str = ""
    aliases: tuple[str, ...] = ()
    #: Where a platform has an entry, it stands in for `name` and `aliases`.
    platform_aliases: dict[str, tuple[str, ...]] = field(default_factory=dict)
    #: An IANA name. Empty means the computer's own zone.
    timezone: str = ""
    #: For semantic search, as PersonaMCP names them.
    embedding_model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    model_revision: str | None = None
    #: An OpenAI-compatible endpoint that serves `embedding_model`, in place of a prepared model.
    embedding_url: str = ""
    #: Apart from the chat model's key, which another server must not be sent.
    embedding_key_variable: str = "KITH_EMBEDDING_KEY"
    #: Reads recall's best English results once more, when it has a revision.
    reranker_model: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    reranker_revision: str | None = None
    #: The fewest texts of the user's for which a person or a context gets a profile of its own.
    min_profile_messages: int = 20
    #: Hide phone, ID and card numbers and keys from agents and models.
    mask: bool = False
    #: Messages older than this many days are erased. None keeps them all.
    retention_days: Annotated[int, msgspec.Meta(ge=1, le=100_000)] | None = None
    #: The name of a schema of contact facts, or the path of its file.
    contact_schema: str = "personal"
    #: An OpenAI-compatible endpoint, and the model there. No model is used until both are set.
    model_url: str = ""
    model_name: str = ""
    #: The environment variable that holds its key. The key itself is never stored.
    model_key_variable: str = "KITH_API_KEY"
    #: Seconds for one call.
    model_timeout: Annotated[int, msgspec.Meta(ge=1, le=3_600)] = 60
    #: The most calls of one command, and of a running server in a day.
    model_budget: Annotated[int, msgspec.Meta(ge=1, le=1_000_000)] = 200
    model_parallel: Annotated[int, msgspec.Meta(ge=1, le=64)] = 4
    #: Whether preferences are learned and passed on to agents.
    preferences_enabled: bool = True
    #: The language of the headings in PROFILE.md and in the prompt.
    profile_language: Literal["en", "zh"] = "en"
    #: How often a running server rebuilds the preferences when nothing new has come.
    rebuild_interval_secs: Annotated[int, msgspec.Meta(ge=60, le=86_400)] = 1800
    #: The most jobs in which a model reads one chat with an assistant for preferences.
    max_reflections_per_session: Annotated[int, msgspec.Meta(ge=0, le=1_000)] = 20
    #: The sets of tools that a server offers. With none, it lists a few and offers the rest.
    tool_sets: tuple[str, ...] = ()
    #: Where `reply send` hands an approved reply: one or the other. With neither, it prints it.
    send_command: str = ""
    send_webhook: str = ""
    #: Seconds for the channel to take it.
    send_timeout: Annotated[int, msgspec.Meta(ge=1, le=3_600)] = 30

    def identities(self, platform: str | None = None) -> tuple[str, ...]:
        everywhere = tuple(filter(None, (self.name, *self.aliases)))
        return self.platform_aliases.get(platform or "", everywhere)


def tool_sets(typed: str) -> tuple[str, ...]:
    """From names with commas, such as `default,groups` or `all`. Empty for `default` alone."""
    names = typed.casefold().replace(",", " ").split()
    groups = {"all": TOOL_SETS, "default": USUAL_TOOL_SETS}
    chosen = [one for name in names for one in groups.get(name, (name,))]
    if unknown := [name for name in chosen if name not in TOOL_SETS]:
        raise InvalidArgumentError(
            f"there is no set of tools '{unknown[0]}'. Sets: {', '.join(TOOL_SETS)}, default, all"
        )
    return () if names == ["default"] else tuple(dict.fromkeys(chosen))


def find_home(home: str | os.PathLike[str] | None) -> Path:
    chosen = home or os.environ.get("KITH_HOME") or platformdirs.user_data_dir("kith", False)
    path = Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111
    # PersonaMCP's files have the same names as some of Kith's, and must stay as they are.
    is_personamcps = (path / PERSONAMCP_STORE).exists() and not (path / STORE).exists()
    return path / _BESIDE_PERSONAMCP if is_personamcps else path


def default_personamcp_home() -> Path:
    return Path(
        os.environ.get("PERSONAMCP_HOME") or platformdirs.user_data_dir("personamcp", False)
    )


def personamcp_store(home: Path) -> Path | None:
    """The database of PersonaMCP's that this home was made beside."""
    path = home.parent / PERSONAMCP_STORE
    return path if home.name == _BESIDE_PERSONAMCP and path.exists() else None


def is_seat(home: Path) -> bool:
    """Whether it is a colleague's home on a server, to whom the computer's files are not open."""
    return home.parent.name == SEATS and (home.parent.parent / TEAM).exists()


def exists(home: Path) -> bool:
    return (home / _FILE_NAME).exists()


def is_set_up(home: Path) -> bool:
    return exists(home) or (home / STORE).exists()


def carry_over(personamcp_home: Path, home: Path) -> None:
    write_whole(home / _FILE_NAME, _encoded(_stored(personamcp_home), load(personamcp_home)))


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
    """Keeps the keys that this release does not know."""
    write_whole(home / _FILE_NAME, _encoded(_stored(home), settings))


def _encoded(stored: dict[str, object], settings: Settings) -> bytes:
    return msgspec.json.format(msgspec.json.encode(stored | msgspec.to_builtins(settings))) + b"\n"


def write_whole(path: Path, content: bytes) -> None:
    """Replaces a file of the home."""
    make_home(path.parent)
    scratch.sweep(path.parent)
    try:
        with scratch.replacing(path) as out:
            out.write(content)
    except OSError as error:
        raise StoreError(f"cannot write {path}: {error.strerror}") from None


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
    except (ValueError, OSError, RecursionError) as error:
        raise InvalidArgumentError(f"{path}: {error}; mend or delete it") from None
