"""The senders of one chat as its file describes them, and which of them is the user."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from kith.config import Settings
from kith.errors import AmbiguousNameError
from kith.ledger.spool import Piece, Signature
from kith.sources.reading import Decided
from kith.store.accounts import MeBasis
from kith.text.names import clean_name, name_key


@dataclass(eq=False, slots=True)
class Voice:
    """One sender under one name."""

    name: str
    id: str | None
    last_at: int
    spoken: int = 0
    marked_as_me: bool = False
    listed: bool = False
    signatures: list[Signature] = field(default_factory=list)
    other_names: tuple[str, ...] = ()
    other_ids: tuple[str, ...] = ()
    decided: Decided | None = None

    @property
    def is_somebody(self) -> bool:
        """A name that only signs notices may be the group's own."""
        return bool(self.id or self.marked_as_me or (self.name and (self.spoken or self.listed)))

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.id and self.id != self.name else self.name


def voices_of(piece: Piece) -> list[Voice]:
    ids_by_name: defaultdict[str, set[str]] = defaultdict(set)
    for name, sender_id in [*piece.senders, *((m.name, m.id) for m in piece.chat.members)]:
        if sender_id and name:
            ids_by_name[clean_name(name)].add(sender_id)

    def identify(name: str, sender_id: str | None) -> Signature:
        name = clean_name(name)
        if not sender_id and len(ids_by_name[name]) == 1:
            (sender_id,) = ids_by_name[name]
        return name or sender_id or "", sender_id or None

    voices: dict[Signature, Voice] = {}
    for signature, tally in piece.senders.items():
        key = identify(*signature)
        voice = voices.setdefault(key, Voice(*key, tally.last_at))
        voice.signatures.append(signature)
        voice.spoken += tally.spoken
        voice.marked_as_me |= tally.marked_as_me
        voice.last_at = max(voice.last_at, tally.last_at)

    by_handle: defaultdict[tuple[str, str], list[Voice]] = defaultdict(list)
    for voice in voices.values():
        by_handle["id", voice.id or ""].append(voice)
        by_handle["name", voice.name].append(voice)
    for member in piece.chat.members:
        name, member_id = identify(member.name, member.id)
        theirs = by_handle[("id", member_id) if member_id else ("name", name)]
        if not theirs:
            theirs.append(
                voices.setdefault((name, member_id), Voice(name, member_id, piece.first_at))
            )
        for voice in theirs:
            names = map(clean_name, (*voice.other_names, name, *member.other_names))
            voice.other_names = _distinct(names, but=voice.name)
            voice.other_ids = _distinct((*voice.other_ids, *member.other_ids), but=voice.id)
            voice.marked_as_me |= member.is_me
            voice.listed = True
            voice.decided = voice.decided or member.decided
    return list(voices.values())


def _distinct(values: Iterable[str], but: str | None) -> tuple[str, ...]:
    return tuple(value for value in dict.fromkeys(values) if value and value != but)


def answering_to(voices: Iterable[Voice], name_or_id: str) -> list[Voice]:
    """An id is a surer match than a name, and a name than a further name."""
    key = name_key(name_or_id)
    found: tuple[list[Voice], ...] = ([], [], [])
    for voice in voices:
        ranks = ((voice.id or "", *voice.other_ids), (voice.name,), voice.other_names)
        for matches, spellings in zip(found, ranks, strict=True):
            if key and voice.is_somebody and key in map(name_key, spellings):
                matches.append(voice)
    return next(filter(None, found), [])


@dataclass(frozen=True, slots=True)
class WhoIsMe:
    """All that the user has said about who they are."""

    #: For this import.
    told: Sequence[str]
    settings: Settings
    #: For earlier imports, latest first.
    told_before: Sequence[str]

    def judge(
        self, voices: list[Voice], platform: str, already_me: Collection[Voice] = ()
    ) -> dict[Voice, MeBasis]:
        """The user's word beats the format's mark, and that beats any default."""
        marked = [voice for voice in voices if voice.marked_as_me]
        named = [voice for name in self.told for voice in _one_account(voices, name)]
        verdicts: dict[Voice, MeBasis] = dict.fromkeys(voices if named else (), "other")
        if not named:
            verdicts |= dict.fromkeys(already_me, "default")
        if not named or any(voice.marked_as_me for voice in named):
            verdicts |= dict.fromkeys(marked, "marked")
        verdicts |= dict.fromkeys(named, "told")
        if not self.told and not marked:
            verdicts |= dict.fromkeys(self._by_default(voices, platform, already_me), "default")
        return verdicts

    def name_the_owner(self, voices: list[Voice]) -> None:
        if self.told and not any(answering_to(voices, name) for name in self.told):
            for voice in voices:
                if voice.marked_as_me and not voice.id:
                    voice.name = clean_name(self.told[0])

    def _by_default(
        self, voices: list[Voice], platform: str, already_me: Collection[Voice]
    ) -> list[Voice]:
        identities = self.settings.identities(platform)
        configured = [voice for name in identities for voice in answering_to(voices, name)]
        if configured or already_me:
            return configured
        earlier = (answering_to(voices, name) for name in self.told_before)
        return next((found for found in earlier if found and len(_ids(found)) <= 1), [])


def _ids(voices: list[Voice]) -> set[str]:
    return {voice.id for voice in voices if voice.id}


def _one_account(voices: list[Voice], name: str) -> list[Voice]:
    found = answering_to(voices, name)
    if len(_ids(found)) > 1:
        labels = [voice.label for voice in found]
        message = f"--me '{name}' fits several senders: {', '.join(labels)}. Give your id instead"
        raise AmbiguousNameError(message, labels)
    return found
