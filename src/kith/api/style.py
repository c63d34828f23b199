"""`kith.style`: how the user writes, and whether a draft sounds like them."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Protocol

from kith.api import _meaning, _similar, _stats
from kith.api._arguments import as_path, checked_limit, checked_query
from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.errors import InvalidArgumentError, KithError, ModelError
from kith.ledger import ids, lookup
from kith.store import files
from kith.store.rows import Row
from kith.style import audience, examples, holdout, profile_files
from kith.style.voice import NOTHING_WRITTEN, Measured, Voice
from kith.style.wording import Wording
from kith.text.wording import Language
from kith.types import (
    Analysis,
    BenchmarkCase,
    Coverage,
    DraftCheck,
    NoProfile,
    OwnMessage,
    OwnMessages,
    OwnWords,
    PersonaSummary,
    PersonStyle,
    RelationshipStyle,
    ScopedProfile,
    Similar,
    StyleBenchmark,
    WritingContext,
)

_MOST_EXAMPLES = 20
_MOST_CASES = 200
_CONTEXT_EXAMPLES = 3
_INSTRUCTIONS = (
    "Keep the user's length, casing, punctuation and words.",
    "The examples show how the user sounds. Reuse none of their facts.",
    "Add no typo, and assume nothing about the people.",
    "Where the evidence is thin, follow what the user asks for.",
)


class CandidateProvider(Protocol):
    """Whatever proposes replies, so that `benchmark` can score it."""

    def __call__(self, case: BenchmarkCase, /) -> str | None:
        """None, or an empty text, is a miss."""


def retrieved_reply(case: BenchmarkCase) -> str | None:
    return case.examples[0].historical_quote.user_reply if case.examples else None


class Style:
    """An unknown person or context gives an empty result, or with `must_exist` an error.

    Profiles follow the ledger by themselves: none of this needs `analyze` first.
    """

    def __init__(self, home: Home) -> None:
        self._home = home

    def profile(self, context: str | None = None, *, must_exist: bool = False) -> ScopedProfile:
        with self._home.reading() as now:
            measured = _of_context(now, context, must_exist)
        return ScopedProfile(scope=_scope(context), **measured._asdict())

    def person(self, person: str, *, must_exist: bool = False) -> PersonStyle:
        checked_query(person, "name")
        with self._home.reading() as now:
            chosen = audience.select(now.corpus, person=person, must_exist=must_exist)
            measured = _voice(now).measure(chosen)
            enough = measured.profile.message_count >= now.settings.min_profile_messages
        return PersonStyle(person=person, sufficient_evidence=enough, **measured._asdict())

    def summary(self) -> PersonaSummary:
        with self._home.reading() as now:
            stats = _stats.of(now, self._home.path)
            return PersonaSummary(
                scope="global", profile=_of_context(now, None).profile, stats=stats
            )

    def search(
        self, query: str, *, person: str | None = None, platform: str | None = None, limit: int = 5
    ) -> OwnMessages:
        """The user's own messages that have any word of the query."""
        query, limit = checked_query(query, "query"), checked_limit(limit, _MOST_EXAMPLES)
        with self._home.reading() as now:
            chosen = audience.select(now.corpus, person=person, platform=platform)
            rows = examples.own_messages(now.corpus, chosen, query, limit)
            return OwnMessages(results=tuple(_own_message(now, row) for row in rows))

    def similar(
        self,
        message: str,
        *,
        person: str | None = None,
        context: str | None = None,
        platform: str | None = None,
        limit: int = 5,
        must_exist: bool = False,
    ) -> Similar:
        """How the user answered messages like this one."""
        request = _similar.Request(
            message=checked_query(message, "message"),
            choose=partial(
                audience.select,
                person=person,
                context=context,
                platform=platform,
                must_exist=must_exist,
            ),
            limit=checked_limit(limit, _MOST_EXAMPLES),
        )
        return _similar.find(self._home, request)

    def writing_context(
        self,
        message: str,
        *,
        person: str | None = None,
        context: str | None = None,
        platform: str | None = None,
        must_exist: bool = False,
        repeat_profile: bool = False,
    ) -> WritingContext:
        """What a writer needs to answer `message` as the user would.

        `repeat_profile` makes `relationship_style` what it is in PersonaMCP.
        """
        choose = partial(
            audience.select,
            person=person,
            context=context,
            platform=platform,
            must_exist=must_exist,
        )
        message = checked_query(message, "message")
        request = _similar.Request(message=message, choose=choose, limit=_CONTEXT_EXAMPLES)
        similar = _similar.find(self._home, request)
        with self._home.reading() as now:
            chosen = choose(now.corpus)
            measured = _voice(now).measure(chosen) if person else _of_context(now, context)
            count = measured.profile.message_count
            relationship = RelationshipStyle(
                message_count=count,
                sufficient_evidence=count >= now.settings.min_profile_messages,
                differences=measured.differences,
            )
        repeated = measured.profile if person else None
        return WritingContext(
            scope=f"person:{person}" if person else _scope(context),
            style_profile=measured.profile,
            relationship_style=repeated
            if repeat_profile or not (person or context)
            else relationship,
            retrieval_mode=similar.retrieval_mode,
            examples=similar.results,
            coverage=Coverage(
                eligible_interactions=similar.eligible_interactions,
                indexed_interactions=similar.indexed_interactions,
                partial_index=similar.partial_index,
            ),
            problem=similar.problem,
            writer_instructions=_INSTRUCTIONS,
        )

    def check(
        self,
        drafts: str | Iterable[str],
        *,
        person: str | None = None,
        context: str | None = None,
        language: Language = "en",
    ) -> list[DraftCheck]:
        """One result for each draft. An unknown person or context is an error."""
        with self._home.reading() as now:
            chosen = audience.select(now.corpus, person=person, context=context, must_exist=True)
            if person and ids.key_of("person", person):
                name = now.views.veil(lookup.person(now.directory, person).name)
                chosen = replace(chosen, named=("to_person", name))
            texts = [drafts] if isinstance(drafts, str) else drafts
            return _voice(now).check(texts, chosen, language)

    def habit_name(self, habit: str, language: Language) -> str:
        """The `text` of a trait among `habits`, in that language."""
        return Wording(language).habit(habit)

    def benchmark(
        self, *, limit: int = 30, provider: CandidateProvider | None = None
    ) -> StyleBenchmark:
        """Scores a provider's replies, by default the most similar past one, against real ones."""
        limit, provider = checked_limit(limit, _MOST_CASES), provider or retrieved_reply
        model = _meaning.Model(self._home, self._home.settings())
        # A provider may well be a model, so it sees what an agent sees, as an endpoint does.
        for_agent = provider is not retrieved_reply or model.is_endpoint
        with self._home.reading(for_agent=for_agent) as now:
            held_out = holdout.prepare(now.corpus, limit, partial(_similar.example, now))
        candidates, modes = [], set()
        for trial in held_out.trials:
            request = _similar.Request(
                message=trial.case.incoming,
                choose=trial.audience,
                limit=_CONTEXT_EXAMPLES,
                before=held_out.cutoff_at,
                for_agent=for_agent,
            )
            similar = _similar.find(self._home, request)
            modes.add(similar.retrieval_mode)
            candidates.append(_candidate(provider, replace(trial.case, examples=similar.results)))
        source = getattr(provider, "__name__", type(provider).__name__)
        scored = holdout.score(held_out, candidates, source, modes)
        pairs = [(c, t.actual) for c, t in zip(candidates, held_out.trials, strict=True) if c]
        return replace(scored, metrics=scored.metrics | _embedding_similarity(model, pairs))

    def analyze(self) -> Analysis:
        """Writes the profiles to `persona.md` and `persona-profile.json` in the home."""
        count = self._home.write_profile_files() if self._home.database.exists() else 0
        if not count:
            raise InvalidArgumentError(NOTHING_WRITTEN)
        markdown, json = (
            str(self._home.path / n) for n in (profile_files.MARKDOWN, profile_files.JSON)
        )
        return Analysis(profiles=count, markdown_path=markdown, json_path=json)

    def export_profile(self, destination: str | os.PathLike[str], *, as_json: bool = False) -> Path:
        """Copies a profile file, brought up to date, to a new file."""
        if not profile_files.exist(self._home.path):
            raise InvalidArgumentError("there is no profile file yet; run `analyze` first")
        path = as_path(destination).absolute()
        written = self.analyze()
        content = Path(written.json_path if as_json else written.markdown_path).read_bytes()
        try:
            path.touch(mode=0o600, exist_ok=False)
            path.write_bytes(content)
        except OSError as error:
            raise KithError(
                f"cannot write {path}: {error.strerror}; choose another place"
            ) from None
        with self._home.database.writing() as db:
            files.register(db, [str(path)], "profile", self._home.now())
        return path


def _candidate(provider: CandidateProvider, case: BenchmarkCase) -> str | None:
    try:
        candidate: object = provider(case)
    except Exception as error:
        raise KithError(f"the provider failed: {type(error).__name__}: {error}") from error
    if candidate is not None and not isinstance(candidate, str):
        raise KithError(f"the provider gave a {type(candidate).__name__}, not a text or None")
    return candidate


def _embedding_similarity(model: _meaning.Model, pairs: list[tuple[str, str]]) -> dict[str, float]:
    """Of candidates and real replies. Nothing without a model that works."""
    if not (model.name and pairs):
        return {}
    try:
        candidates, actual = (model.embed(side) for side in zip(*pairs, strict=True))
    except ModelError:
        return {}
    cosines = (candidates * actual).sum(axis=1).tolist()
    return {"embedding_similarity": round(fmean(round(one, 4) for one in cosines), 4)}


def _voice(now: Snapshot) -> Voice:
    return Voice(now.corpus)


def _scope(context: str | None) -> str:
    return f"context:{context}" if context else "global"


def _of_context(now: Snapshot, context: str | None, must_exist: bool = False) -> Measured:
    measured = _voice(now).measure(
        audience.select(now.corpus, context=context, must_exist=must_exist)
    )
    count = measured.profile.message_count
    too_few = context and count < now.settings.min_profile_messages
    return Measured(NoProfile(message_count=count), None) if too_few else measured


def _own_message(now: Snapshot, row: Row) -> OwnMessage:
    shown = now.views.excerpt(row)
    same = {
        key: shown[key] for key in ("id", "conversation_id", "platform", "timestamp", "truncated")
    }
    return OwnMessage(historical_quote=OwnWords(user_message=shown["historical_quote"]), **same)
