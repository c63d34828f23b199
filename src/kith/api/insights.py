"""`kith.insights`: what a chat is about, how it feels and what is owed in it; charts of that."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from dataclasses import replace
from datetime import date
from operator import methodcaller
from pathlib import Path
from typing import Any, get_args

import msgspec

from kith import config
from kith.api import _insight_talks, _outside
from kith.api._arguments import as_destination, as_path, checked_limit
from kith.api._home import Home
from kith.errors import InputError, InvalidArgumentError
from kith.insights.analysis import Analyser
from kith.insights.wording import Wording
from kith.ledger import identity, lookup, scopes
from kith.sources import assistant_files
from kith.store import messages
from kith.text.stamps import DateOrder
from kith.text.wording import Language
from kith.types import AnalysisMode, AssistantFile, Charted, ChartType, ChatAnalysis, Validation

FilePath = str | os.PathLike[str]

_MOST_DAYS = 36_500


class Insights:
    def __init__(self, home: Home) -> None:
        self._home = home

    def analyse(
        self,
        conversation: str | None = None,
        *,
        person: str | None = None,
        since: date | str | None = None,
        until: date | str | None = None,
        language: Language | None = None,
        limit: int | None = None,
    ) -> ChatAnalysis:
        """Of stored messages: all that the filters leave. `limit` bounds each long list."""
        _check(language, limit)
        with self._home.reading() as now:
            scope = now.scope(conversation=conversation, person=person, since=since, until=until)
            analyser = Analyser(config.zone(now.settings.timezone), self._home.now())
            for talk in _insight_talks.stored(now, scope):
                analyser.read(talk)
            names = [lookup.person(now.directory, person).name] if person else []
            names += (
                [lookup.conversation(now.directory, conversation).title] if conversation else []
            )
            subject = now.views.veil(" · ".join(dict.fromkeys(names)))
            found = analyser.result(subject, language, limit, ())
        return found if subject else replace(found, subject=Wording(found.language)("everything"))

    def size(
        self,
        conversation: str | None = None,
        *,
        person: str | None = None,
        since: date | str | None = None,
        until: date | str | None = None,
    ) -> int:
        """How many messages these filters leave, which is what the time to `analyse` goes by."""
        with self._home.reading() as now:
            scope = now.scope(conversation=conversation, person=person, since=since, until=until)
            return messages.count_within(
                now.db, scopes.conversations_in(now.directory, scope), scope
            )

    def recent_days(
        self,
        conversation: str | None = None,
        *,
        person: str | None = None,
        days: int = 30,
        most_messages: int = 2_000,
    ) -> tuple[date, date] | None:
        """The first and last of the latest `days` of talk: fewer where they hold more messages
        than `most_messages`, but always the whole last day. None where there is no talk."""
        with self._home.reading() as now:
            scope = now.scope(conversation=conversation, person=person)
            return _insight_talks.recent_days(
                now, scope, checked_limit(days, _MOST_DAYS), checked_limit(most_messages)
            )

    def analyse_file(
        self,
        file: FilePath,
        *,
        me: str | Iterable[str] | None = None,
        since: date | str | None = None,
        until: date | str | None = None,
        date_order: DateOrder | None = None,
        language: Language | None = None,
        limit: int | None = None,
    ) -> ChatAnalysis:
        """Of any export that `kith.imports` reads. Nothing of it is stored."""
        from kith.api._insight_files import FileTalks
        from kith.ledger.spool import Spool
        from kith.ledger.voices import WhoIsMe
        from kith.sources.source import ReadOptions

        _check(language, limit)
        if self._home.is_for_agent:
            raise InvalidArgumentError("an agent is shown only stored chats; import the file first")
        path, settings = as_path(file), self._home.settings()
        zone, now = config.zone(settings.timezone), self._home.now()
        with self._home.reading() as snapshot:
            period = snapshot.scope(since=since, until=until)
            told = [me] if isinstance(me, str) else list(me or ())
            who = WhoIsMe(told, settings, identity.default_names(snapshot.db))
        analyser = Analyser(zone, now)
        with closing(Spool(zone, now)) as spool:
            talks = FileTalks(path, spool, ReadOptions(date_order=date_order), who)
            for talk in talks:
                rows = (row for row in talk.rows if period.allows(0, row.at))
                analyser.read(replace(talk, rows=rows) if since or until else talk)
        subject = talks.titles[0] if len(talks.titles) == 1 else path.name
        return analyser.result(subject, language, limit, talks.warnings)

    def document(self, analysis: ChatAnalysis, mode: AnalysisMode = "analyze") -> dict[str, Any]:
        """`analysis_result.json`: all of it, or `status` and the one field that the mode names."""
        if mode not in get_args(AnalysisMode):
            raise InvalidArgumentError(f"'{mode}' is none of {', '.join(get_args(AnalysisMode))}")
        part = (
            analysis if mode == "analyze" else {"status": "success", mode: getattr(analysis, mode)}
        )
        document: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(part))
        return document

    def wording(self, language: Language) -> Callable[..., str]:
        """Gives the headings and labels of a report, by key."""
        return Wording(language)

    def write(self, document: dict[str, Any], file: FilePath, *, overwrite: bool = False) -> str:
        """Saves a `document`, and returns its path. An earlier analysis is replaced unasked."""
        path = as_destination(file, self._home.path)
        _outside.refuse_to_replace(path, overwrite or self.is_saved_analysis(path))
        self._write({path: msgspec.json.format(msgspec.json.encode(document)) + b"\n"})
        return str(path)

    def is_saved_analysis(self, file: FilePath) -> bool:
        with suppress(InputError):
            path = as_path(file)
            return (
                path.is_file() and assistant_files.kind_of(assistant_files.load(path)) == "analysis"
            )
        return False

    def chart(
        self,
        source: ChatAnalysis | FilePath,
        kind: ChartType,
        file: FilePath,
        *,
        language: Language | None = None,
        font: str | None = None,
        overwrite: bool = False,
    ) -> Charted:
        """Draws an analysis, or a saved one, as .png or .svg. A chart is replaced unasked."""
        from kith.api import _insight_charts

        _check(language, None)
        if kind not in get_args(ChartType):
            raise InvalidArgumentError(f"'{kind}' is none of {', '.join(get_args(ChartType))}")
        _outside.kind_of(file, None, ("png", "svg"))
        if isinstance(source, ChatAnalysis):
            figures = _insight_charts.figures_of(
                self.document(replace(source, requirements=())), None
            )
        else:
            figures = _insight_charts.figures_of(assistant_files.load(as_path(source)), str(source))
        figures.language = language or figures.language
        path = as_destination(file, self._home.path)
        pictures = _insight_charts.pictures(figures, kind, path, font)
        for one in pictures:
            _outside.refuse_to_replace(one, overwrite or _insight_charts.is_a_chart(one))
        self._write(pictures)
        return Charted(type=kind, file_saved=str(path), files=tuple(map(str, pictures)))

    def validate(self, file: FilePath, kind: AssistantFile | None = None) -> Validation:
        """Checks one of wechat-assistant's four files. Without `kind`, its content tells which."""
        document = assistant_files.load(as_path(file))
        kinds = get_args(AssistantFile)
        kind = kind or assistant_files.kind_of(document)
        if kind is None or kind not in kinds:
            raise InputError(f"is none of {', '.join(kinds)}; name one with --kind", file=str(file))
        violations = tuple(assistant_files.violations(document, kind))
        return Validation(
            file=str(file),
            kind=kind,
            valid=not violations,
            violations=violations,
            warnings=tuple(assistant_files.warnings(document, kind)),
        )

    def _write(self, contents: dict[Path, bytes]) -> None:
        for path, content in contents.items():
            _outside.write_file(path, methodcaller("write", content))
        _outside.note(self._home, contents)


def _check(language: str | None, limit: int | None) -> None:
    if language not in (None, *get_args(Language)):
        raise InvalidArgumentError(f"the language '{language}' is neither zh nor en")
    if limit is not None:
        checked_limit(limit)
