"""`kith.groups`: threads, digests and member profiles."""

from collections.abc import Callable, Iterable
from typing import Any, get_args

from kith.api import _group_runs, _model_calls
from kith.api._arguments import as_path, checked_limit, checked_text
from kith.api._group_runs import Day, Root, Run
from kith.api._home import Home
from kith.claims.privacy import objections
from kith.errors import InvalidArgumentError, NotFoundError
from kith.groups import choosing, jobs, period, publishing, roster, stretch
from kith.groups.desk import Desk
from kith.groups.files import extend
from kith.groups.files.history import Options
from kith.groups.wording import Wording
from kith.ledger import ids, lookup
from kith.store import decisions, messages
from kith.store.scope import Scope
from kith.text.wording import Language
from kith.types import (
    Backfilled,
    Digested,
    DigestJob,
    DigestPrepared,
    DigestVersion,
    DigestVersions,
    Exclusion,
    PrivacyCheck,
    PrivacyReason,
    Submitted,
    Thread,
)

_SHORTEST_PART = 300
_LONGEST_CHECKED = 100_000
_MOST_PREPARED = 10
_MOST_UNTANGLED = 200_000


class Groups:
    def __init__(self, home: Home) -> None:
        self._home = home

    def threads(self, group: str, *, since: Day = None, until: Day = None) -> list[Thread]:
        """The strands of its talk, in order of their first messages. Notices are in none."""
        with self._home.reading() as now:
            found = lookup.conversation(now.directory, group)
            days = now.scope(since=since, until=until)
            scope = Scope(None, days.since, days.until)
            if len(messages.ids_in(now.db, found.id, scope)) > _MOST_UNTANGLED:
                raise InvalidArgumentError(
                    f"that is over {_MOST_UNTANGLED:,} messages; choose days with --since"
                )
            rows = messages.in_order(now.db, [found.id], scope)
            members = roster.Roster(now.db, now.directory, found, Wording("en"), {})
            talk = stretch.Stretch([row for row in rows if row.kind != "notice"], members, ())
            shown = (
                [one.row for one in thread if one.row.sender_id in now.directory.senders]
                for thread in talk.threads
            )
            return [Thread(messages=tuple(map(now.views.message, some))) for some in shown if some]

    def digest(
        self,
        group: str,
        *,
        since: Day = None,
        until: Day = None,
        last: str | None = None,
        out: Root = None,
        version: DigestVersions | None = None,
        portraits: int | None = None,
        html: bool = False,
        png: bool = False,
        font: Root = None,
        parts: int | None = None,
        language: Language | None = None,
        group_id: str | None = None,
        rules_only: bool = False,
        progress: Callable[[int], None] = lambda done: None,
    ) -> Digested:
        """Writes the digest of some days, of the `last` 7d or 24h, or else of what is new.

        `out` is the data root, and `parts` the most characters of a part to paste. A model that is
        set up writes the prose, and the rules write whatever it fails to.
        """
        if portraits is not None and portraits < 0:
            raise InvalidArgumentError("the number of portraits must be 0 or more")
        if parts is not None and parts < _SHORTEST_PART:
            raise InvalidArgumentError(f"a part must have room for {_SHORTEST_PART} characters")
        if language not in (None, *get_args(Language)):
            raise InvalidArgumentError(f"the language '{language}' is neither zh nor en")
        font_file = str(as_path(font).absolute()) if font else None
        options = Options(language, portraits, rules_only, html, png, font_file, parts)
        run = Run(self._home, extend.load(self._home.path), group, out, group_id, language)
        versions, days = _versions(version or run.preferences.default_version), (since, until, last)
        with self._home.reading() as now:  # A mistake must not create a home.
            _group_runs.group_named(now, group)
        warnings = [] if rules_only else run.ask_model(days, versions, progress)
        with self._home.database.writing() as db, self._home.reading() as now:
            desk = run.desk(now, db)
            covered = run.period(desk, days)
            if covered and covered.is_incremental:
                warnings += choosing.doubts(desk, covered, desk.stretch(covered, versions[0]))
            written = (publishing.write(desk, covered, v, options) for v in versions if covered)
            digests = tuple(filter(None, written))
            log = [desk.wording("log_attribution", **vars(one.attribution)) for one in digests]
            if covered and digests:
                warnings += choosing.about_my_name(desk.stretch(covered, versions[0]))
                log.append(publishing.finish(desk, covered, versions, self._home.now()))
            else:
                log.append(_why_nothing(desk, is_incremental=not any(days)))
            files = desk.folder.queue()
        warnings += desk.folder.warnings + _group_runs.finish(self._home, desk.folder.row)
        veil = now.views.veil
        return Digested(
            group=veil(desk.title),
            files=tuple(map(str, files)),
            digests=digests,
            preferences=str(run.preferences.path) if run.preferences.path else None,
            log=tuple(log),
            warnings=tuple(map(veil, dict.fromkeys(warnings))),
        )

    def prepare(
        self,
        group: str,
        *,
        since: Day = None,
        until: Day = None,
        last: str | None = None,
        version: DigestVersion = "normal",
        limit: int = 2,
    ) -> DigestPrepared:
        """Batches for an agent to write about and `submit`. Then `digest` writes the files."""
        checked_limit(limit, _MOST_PREPARED)
        with self._home.reading(for_agent=True) as now:
            run = Run(self._home, extend.load(self._home.path), group)
            desk = run.desk(now)
            covered = run.period(desk, (since, until, last))
            every = (
                jobs.batches(desk, covered, _versions(version)[0], now.views.veil)
                if covered
                else []
            )
        due = [one.job for one in every if not one.is_answered]
        return DigestPrepared(
            instructions=due[0].question.instructions if due else "Nothing is due.",
            answer_schema=due[0].question.answer_schema if due else {},
            jobs=tuple(DigestJob(job_id=j.id, material=j.question.material) for j in due[:limit]),
            remaining=len(due[limit:]),
        )

    def submit(self, job_id: str, answer: dict[str, Any]) -> Submitted:
        """Puts an agent's answer through the gate. A later answer to a job replaces an earlier."""
        key, covered, version = jobs.named_by(job_id) or (0, None, "normal")
        with self._home.database.writing() as db, self._home.reading(for_agent=True) as now:
            every = []
            if covered and key in now.directory.conversations:
                preferences = extend.load(self._home.path)
                desk = Run(self._home, preferences, ids.public("conv", key)).desk(now)
                every = jobs.batches(desk, covered, version, now.views.veil)
            batch = next((one for one in every if one.job.id == job_id), None)
            if batch is None:
                raise NotFoundError(f"'{job_id}' is no job that is due; prepare again")
            outcome = jobs.accept(db, batch, answer, "agent", self._home.now())
            _model_calls.log(db, self._home.now(), "agent", batch.job, outcome)
        if outcome.failure:
            raise InvalidArgumentError(
                f"the answer was refused ({outcome.failure}); follow the answer schema, "
                "and submit it again"
            )
        return Submitted(accepted=outcome.accepted, refused=dict(outcome.refused))

    def backfill(self, group: str, *, out: Root = None, members: Root = None) -> Backfilled:
        """Makes profiles from saved digests. `group` may also name a folder of them."""
        from kith.api import _group_backfill

        run = Run(self._home, extend.load(self._home.path), group, out)
        return _group_backfill.backfill(run, as_path(members) if members else None)

    def exclude(self, person: str, *, roast_only: bool = False) -> Exclusion:
        """Leaves them out of all digests and profiles, those that are already written too."""
        return self._decide(person, "roast" if roast_only else "everything")

    def include(self, person: str) -> Exclusion:
        """Lifts an exclusion. It puts nothing back."""
        return self._decide(person, "nothing")

    def excluded(self) -> list[Exclusion]:
        with self._home.reading() as now:
            return [
                _exclusion(now.views.veil(person.name), person.id, scope, ())
                for person, scope in roster.exclusions(now.db, now.directory).items()
            ]

    def check_privacy(self, texts: Iterable[str], *, roast: bool = False) -> list[PrivacyCheck]:
        """Whether each could be written in a profile or, with `roast`, in a roast."""
        checks = []
        for text in texts:
            found = objections(
                text.strip() and checked_text(text, "text", _LONGEST_CHECKED), roast=roast
            )
            checks.append(
                PrivacyCheck(
                    allowed=not found,
                    reasons=tuple(f"{one.category} ({one.words}): {one.reason}" for one in found),
                    details=tuple(
                        PrivacyReason(category=one.category, words=one.words, reason=one.reason)
                        for one in found
                    ),
                )
            )
        return checks

    def _decide(self, person: str, scope: str) -> Exclusion:
        from kith.api import _group_forgetting

        versions = {"everything": _versions("both"), "roast": _versions("roast")}.get(scope)
        with self._home.writing(changes_my_words=False) as now:
            found = lookup.person(now.directory, person)
            decisions.record(now.db, self._home.now(), "exclude", scope, accounts=found.accounts)
            left = (
                _group_forgetting.after_exclusion(self._home, now.db, found, versions)
                if versions
                else []
            )
        return _exclusion(found.name, found.id, scope, left)


def _versions(wanted: str) -> list[DigestVersion]:
    if wanted not in get_args(DigestVersions):
        raise InvalidArgumentError(f"the version '{wanted}' is none of normal, roast and both")
    return [one for one in get_args(DigestVersion) if wanted in (one, "both")]


def _why_nothing(desk: Desk, *, is_incremental: bool) -> str:
    is_told = is_incremental and choosing.has_history(desk)
    day = period.last_day(desk.db, desk.group.id, desk.zone)
    return desk.wording("log_nothing_new" if is_told else "log_nothing", day=day)


def _exclusion(name: str, key: int, scope: Any, unreached: Iterable[str]) -> Exclusion:
    person_id = ids.public("person", key)
    return Exclusion(
        person=name, person_id=person_id, left_out_of=scope, unreached_files=tuple(unreached)
    )
