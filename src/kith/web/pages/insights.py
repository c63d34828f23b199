"""What the talk of a conversation, a person or everyone is about, and what is owed in it."""

import math
from collections import Counter
from datetime import date, timedelta
from typing import NamedTuple

from starlette.responses import Response

from kith.types import ChatAnalysis
from kith.web.pages import waiting
from kith.web.pages.page import CurrentPage
from kith.web.pages.refusing import router

routes = router()

_CHATS_OFFERED = 300
_MOST_COLUMNS = 62
#: Each takes about a tenth of a millisecond to read.
_MESSAGES_AT_FIRST = 2_000
_MOST_MESSAGES = 100_000
_EVER = date(1900, 1, 1)


class Timeline(NamedTuple):
    days_a_column: int
    #: Each with its first day.
    columns: list[tuple[date, int]]
    last: date


@routes.get("/insights")
def insights(
    page: CurrentPage, conversation: str = "", person: str = "", since: str = "", until: str = ""
) -> Response:
    kith, language = page.kith, page.say.language
    chosen = kith.conversations.get(conversation) if conversation else None
    someone = kith.people.get(person) if person else None
    recent = kith.insights.recent_days(
        conversation, person=person, most_messages=_MESSAGES_AT_FIRST
    )
    first, last = (since, until) if since or until or not recent else map(str, recent)

    def analysed() -> ChatAnalysis | None:
        size = kith.insights.size(conversation, person=person, since=first, until=last)
        if size > _MOST_MESSAGES:
            return None
        return kith.insights.analyse(
            conversation, person=person, since=first, until=last, language=language
        )

    found = waiting.patiently(
        kith, ("insights", conversation, person, first, last, language), analysed
    )
    chats = [one for one in kith.conversations.list() if one != chosen and one.platform != "note"]
    chats.sort(key=lambda one: one.last_message_at or "", reverse=True)
    return page.render(
        "insights",
        found=found,
        label=kith.insights.wording(language),
        timeline=_timeline(found.timeline) if found else None,
        most=_MOST_MESSAGES,
        chosen=chosen,
        someone=someone,
        chats=chats[:_CHATS_OFFERED],
        first=first,
        last=last,
        periods=_periods(recent[1]) if recent else {},
    )


def _periods(last: date) -> dict[int, tuple[str, str]]:
    """By their number of days, or 0 for all. They end where the talk does."""
    firsts = {days: last - timedelta(days=days - 1) for days in (7, 30, 365)} | {0: _EVER}
    return {days: (str(first), str(last)) for days, first in firsts.items()}


def _timeline(by_day: dict[str, int]) -> Timeline | None:
    days = {date.fromisoformat(day): count for day, count in by_day.items()}
    if not days:
        return None
    first, last = min(days), max(days)
    step = math.ceil(((last - first).days + 1) / _MOST_COLUMNS)
    counts: Counter[int] = Counter()
    for day, count in days.items():
        counts[(day - first).days // step] += count
    columns = [(first + timedelta(days=n * step), counts[n]) for n in range(max(counts) + 1)]
    return Timeline(step, columns, last)
