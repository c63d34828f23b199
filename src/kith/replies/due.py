"""Whether one contact is due an answer or a chaser, how pressingly, and what verdict would fit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, NamedTuple

from kith.insights.obligations import Obligations
from kith.insights.open_items import Item
from kith.store.rows import Row
from kith.text import wordlists
from kith.text.folding import fold
from kith.text.stamps import DAY
from kith.types import DueKind, Judgement

_CUES = {name: re.compile("|".join(cues)) for name, cues in wordlists.beside(__file__).items()}

_ASKED, _EACH_FURTHER, _MOST_FURTHER = 65, 5, 10
_PROMISE_DUE, _PROMISE_UNDATED, _UNANSWERED = 55, 35, 25
_AWAITED, _QUIET, _FOLLOWED, _MOST_FOR_STAGE, _TO_DECIDE = 20, 10, 10, 15, 5
_MOST_FOR_WAITING = 7
# What has lain for longer counts less and less: half as much after so many days again.
_FADES_AFTER = 14
_FRESH_DAYS = 30
_CHASE_AFTER, _QUIET_AFTER, _PUT_OFF_FOR, _TO_ANSWER_WITHIN = 3, 7, 30, 7
#: After so many days of silence, only a verdict of follow keeps a contact in view.
DORMANT_DAYS = 180
_MOST_CHASERS = 3
_CUE_CHARS = 300
_STANCES: dict[DueKind, str] = {"declined": "they said no", "deferred": "they put it off"}

Action = Literal["answer", "keep_promise", "chase", "decide"]


class Reason(NamedTuple):
    kind: DueKind
    text: str
    points: float
    cited: Sequence[Item] = ()
    due_at: int | None = None


class Stage(NamedTuple):
    text: str
    #: Its place among the values of the schema's ordered field, and their number.
    rank: int
    stages: int
    cited: Sequence[Item]


@dataclass(frozen=True, kw_only=True)
class Situation:
    now: int
    end_of_day: int
    #: The latest messages of both sides, oldest first, each with whether it is the user's.
    talk: Sequence[tuple[Row, bool]]
    open: Obligations
    #: The verdict that holds, and its time.
    verdict: tuple[Judgement, int] | None
    #: When a reply that the ledger does not have yet was delivered.
    answered_at: int | None
    stage: Stage | None


@dataclass
class Assessment:
    silent_days: int
    action: Action | None = None
    reasons: list[Reason] = field(default_factory=list)
    verdict: Judgement = "follow"
    grounds: list[Reason] = field(default_factory=list)
    #: For one who is not due: why not.
    omitted_as: str = "nothing_owed"

    @property
    def score(self) -> int:
        return sum(round(one.points) for one in self.reasons)


def assess(case: Situation) -> Assessment:
    last, is_mine = case.talk[-1]
    answered_at = case.answered_at if case.answered_at and case.answered_at >= last.at else None
    found = Assessment(_days(case.now - (answered_at or last.at)))
    stance = _stance(case)
    # A verdict, a reply or a refusal deals with what they had asked before it.
    decided_at = case.verdict[1] if case.verdict and case.verdict[0] != "follow" else None
    declined_at = stance.cited[0].row.at if stance and stance.kind == "declined" else None
    dealt_with = max(filter(None, (answered_at, decided_at, declined_at)), default=-(2**62))
    asked, promised = _asked(case, dealt_with), _promised(case, declined_at)
    if not (asked or is_mine or stance) and last.at > dealt_with:
        asked = _unanswered(last, found.silent_days)
    found.reasons = [*asked, *promised]
    found.action = "answer" if asked else "keep_promise" if promised else None
    is_decided = decided_at is not None and all(
        mine or row.at <= decided_at for row, mine in case.talk
    )
    _propose(case, found, stance)
    if found.action:
        if found.silent_days >= _CHASE_AFTER:
            found.reasons.append(Reason("silence", f"no message for {_span(found.silent_days)}", 0))
    elif is_decided and case.verdict and _holds_back(case, *case.verdict):
        found.omitted_as = f"verdict_{case.verdict[0]}"
    else:
        _chase(case, found, stance, is_awaited=is_mine or answered_at is not None)
    if case.stage and found.action not in (None, "decide"):
        found.reasons.append(_of_stage(case.stage))
    return found


def _asked(case: Situation, dealt_with: int) -> list[Reason]:
    kinds: list[tuple[DueKind, Item]] = [("question", one) for one in case.open.questions]
    # One that the user has promised to meet is due when the promise is.
    kinds += [("request", one) for one in case.open.requests if not one.is_promised]
    # What is wanted by a later day is not today's, once the user has replied.
    replied_at = max((row.at for row, mine in case.talk if mine), default=-(2**62))
    # Two questions in one message are one reason.
    owed = {
        (kind, one.row.id): (kind, one)
        for kind, one in kinds
        if one.row.at > dealt_with
        if (one.due_at or 0) <= case.end_of_day or one.row.at > replied_at
    }
    reasons: list[Reason] = []
    for kind, one in sorted(owed.values(), key=lambda pair: -pair[1].row.at):
        days = _days(case.now - one.row.at)
        further = _EACH_FURTHER if len(reasons) * _EACH_FURTHER <= _MOST_FURTHER else 0
        points = further if reasons else _ASKED + min(days, _MOST_FOR_WAITING)
        text = f"their {kind} {'is from today' if not days else f'has waited {_span(days)}'}"
        reasons.append(Reason(kind, text, _faded(points, days), [one], one.due_at))
    return reasons


def _promised(case: Situation, declined_at: int | None) -> list[Reason]:
    reasons = []
    for one in case.open.promises:
        days = _days(case.now - (one.due_at or one.row.at))
        if (one.due_at or 0) > case.end_of_day or (declined_at and one.row.at < declined_at):
            continue
        if one.due_at is None:
            points, text = (
                _PROMISE_UNDATED,
                f"you promised this {f'{_span(days)} ago' if days else 'today'}",
            )
        elif one.due_at >= case.now:
            points, text = _PROMISE_DUE, "your promise is due today"
        else:
            points, text = (
                _PROMISE_DUE,
                f"your promise is {f'{_span(days)} ' if days else ''}overdue",
            )
        points += min(days, _MOST_FOR_WAITING)
        reasons.append(Reason("promise", text, _faded(points, days), [one], one.due_at))
    reasons.sort(key=lambda one: -one.points)
    further = (one._replace(points=min(one.points, _EACH_FURTHER)) for one in reasons[1:])
    return [*reasons[:1], *further]


def _unanswered(last: Row, days: int) -> list[Reason]:
    is_closing = last.kind != "text" or _CUES["closing"].fullmatch(fold(last.text[:_CUE_CHARS]))
    if is_closing or days >= _TO_ANSWER_WITHIN:
        return []
    return [Reason("unanswered", "their last message has no reply", _UNANSWERED, [_item(last)])]


def _stance(case: Situation) -> Reason | None:
    """Whether the last thing of substance that they said was no, or not now."""
    theirs = (row for row, is_mine in reversed(case.talk) if not is_mine and row.kind == "text")
    for row in theirs:
        text = fold(row.text[:_CUE_CHARS]).strip()
        clauses = [
            one for one in re.findall(r"[^,.!?;。\n]+\??", text) if not _CUES["unmeant"].search(one)
        ]
        for kind, said in _STANCES.items():
            if any(_CUES[kind].search(one.strip()) for one in clauses):
                return Reason(kind, said, 0, [_item(row)])
        if not _CUES["closing"].fullmatch(text):
            break
    return None


def _chasers(case: Situation) -> list[Row]:
    """The user's messages since their last, one for each day."""
    by_day: dict[int, Row] = {}
    for row, is_mine in reversed(case.talk):
        if not is_mine:
            break
        by_day.setdefault(_days(case.talk[-1][0].at - row.at), row)
    return list(by_day.values())


def _propose(case: Situation, found: Assessment, stance: Reason | None) -> None:
    chasers, stage = _chasers(case), case.stage
    theirs = list(islice((_item(row) for row, is_mine in reversed(case.talk) if not is_mine), 1))
    if stance:
        found.verdict, found.grounds = "no" if stance.kind == "declined" else "later", [stance]
    elif found.reasons and found.silent_days <= _FRESH_DAYS:
        found.grounds = found.reasons[:2]
    elif stage and stage.rank in (0, stage.stages - 1):
        found.verdict, found.grounds = "no" if stage.rank else "later", [_of_stage(stage)]
    elif len(chasers) >= _MOST_CHASERS:
        text = f"you wrote on {len(chasers)} days, and they have not answered"
        found.verdict, found.grounds = "later", [Reason("silence", text, 0, [_item(chasers[0])])]
    elif found.silent_days > 2 * _FRESH_DAYS or not theirs:
        text = f"silent for {_span(found.silent_days)}" if theirs else "they have not written"
        found.verdict, found.grounds = "later", [Reason("silence", text, 0, theirs)]
    else:
        found.grounds = [Reason("silence", "they were talking, and have not said no", 0, theirs)]
        found.grounds += [_of_stage(stage)] if stage else []


def _holds_back(case: Situation, verdict: Judgement, at: int) -> bool:
    return verdict == "no" or _days(case.now - at) < _PUT_OFF_FOR


def _chase(case: Situation, found: Assessment, stance: Reason | None, *, is_awaited: bool) -> None:
    days, (last, _) = found.silent_days, case.talk[-1]
    standing = case.verdict[0] if case.verdict else None
    said_at = max((row.at for row, is_mine in case.talk if not is_mine), default=0)
    is_overruled = case.verdict is not None and standing == "follow" and case.verdict[1] > said_at
    is_waiting = stance is not None and stance.kind == "deferred" and days < _PUT_OFF_FOR
    is_spent = len(_chasers(case)) >= _MOST_CHASERS and days >= _CHASE_AFTER
    if (found.verdict == "no" or is_waiting or is_spent) and not is_overruled:
        if standing != found.verdict and days <= _FRESH_DAYS:
            found.action = "decide"
            found.reasons = [one._replace(points=_TO_DECIDE) for one in found.grounds]
        return
    is_awaited &= last.kind != "text" or not _CUES["closing"].fullmatch(
        fold(last.text[:_CUE_CHARS])
    )
    if case.open.promises or days < (_CHASE_AFTER if is_awaited else _QUIET_AFTER):
        return
    if not (is_awaited or case.stage or standing or stance or days <= 2 * _FRESH_DAYS):
        found.omitted_as = "dormant"
        return
    text = f"no answer to you for {_span(days)}" if is_awaited else f"no message for {_span(days)}"
    points = (_AWAITED if is_awaited else _QUIET) + min(days, 2 * _MOST_FOR_WAITING) / 2
    if standing == "follow":
        text, points = f"{text}, and your verdict is follow", points + _FOLLOWED
    found.action = "chase"
    found.reasons = [Reason("silence", text, _faded(points, days), [_item(last)])]
    found.reasons += [stance] if stance else []


def _of_stage(stage: Stage) -> Reason:
    """At the first stage it is too early, and each after the second leaves less to win."""
    left = (stage.stages - 1 - stage.rank) / max(stage.stages - 2, 1) if stage.rank else 0
    return Reason("stage", stage.text, _MOST_FOR_STAGE * left, stage.cited)


def _faded(points: float, days: int) -> float:
    return points * _FADES_AFTER / max(days, _FADES_AFTER)


def _item(row: Row) -> Item:
    return Item(row, "", None)


def _days(milliseconds: int) -> int:
    return max(0, milliseconds // DAY)


def _span(days: int) -> str:
    return f"{days:,} day{'s' * (days != 1)}"
