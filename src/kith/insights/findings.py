"""Puts an analysis into sentences."""

import math
from collections import Counter
from collections.abc import Iterator

from kith.insights.wording import Wording
from kith.types import ChatAnalysis

_TOPICS = 5
#: Fewer messages or sittings than this show no habit.
_ENOUGH = 3


def insights(found: ChatAnalysis, say: Wording) -> tuple[str, ...]:
    """The assistant's four sentences, each where it applies."""
    intent, count = next(iter(found.intents.distribution.items()))
    told = [say("commonest_intent", intent=intent, n=count)]
    if found.sentiment.percentages["positive"] > 50:
        told.append(say("mostly_positive"))
    elif found.sentiment.percentages["negative"] > 30:
        told.append(say("often_negative"))
    part, count = Counter(found.frequency.time_distribution).most_common(1)[0]
    if count:
        told.append(say("peak", part=say(part)))
    if types := Counter(one.type for one in found.requirements):
        told.append(say("required", n=types.total(), type=types.most_common(1)[0][0]))
    return tuple(told)


def findings(found: ChatAnalysis, say: Wording) -> tuple[str, ...]:
    return (*_owed(found, say), *_subjects(found, say), *_manners(found, say))


def _owed(found: ChatAnalysis, say: Wording) -> Iterator[str]:
    for key, items in (("promised", found.my_promises), ("requested", found.open_requests)):
        if items:
            late = sum(one.overdue for one in items)
            yield say(key, n=len(items)) + (say("overdue", n=late) if late else "")
    if found.open_questions:
        yield say("asked", n=len(found.open_questions))


def _subjects(found: ChatAnalysis, say: Wording) -> Iterator[str]:
    best = [one.word for one in found.keywords[: 2 * _TOPICS]]
    # "Product launch" says what "product" and "launch" do.
    if topics := dict.fromkeys(max((x for x in best if word in x), key=len) for word in best):
        yield say("about", words=say("comma").join(list(topics)[:_TOPICS]))
    theirs = {one.type: one for one in found.requirements if one.value and not one.is_from_me}
    for kind in ("budget", "deadline"):
        if one := theirs.get(kind):
            day = str(one.value)[:16].replace("T", " ")
            yield say(f"their_{kind}", name=one.contact, words=one.phrase, day=day)


def _manners(found: ChatAnalysis, say: Wording) -> Iterator[str]:
    others = [one for one in found.participants if not one.is_me]
    me = next((one for one in found.participants if one.is_me), None)
    positive, negative = sum(one.positive for one in others), sum(one.negative for one in others)
    if found.concerns and negative >= positive:
        yield say("their_mood_bad", positive=positive, negative=negative)
    elif positive >= max(_ENOUGH, 2 * negative):
        yield say("their_mood_good", positive=positive, negative=negative)
    if me is None or len(others) != 1:
        return
    mine, theirs = me.median_reply_seconds, others[0].median_reply_seconds
    if mine is not None and theirs is not None and found.total_messages >= 2 * _ENOUGH:
        yield say("replies", mine=_duration(mine, say), theirs=_duration(theirs, say))
    fewest, most = sorted((me.openings, others[0].openings))
    if most >= max(_ENOUGH, 2 * fewest):
        yield say("i_open" if most == me.openings else "they_open", most=most, n=most + fewest)


def _duration(seconds: int, say: Wording) -> str:
    minutes = max(1, math.ceil(seconds / 60))
    return say("minutes", n=minutes) if minutes <= 90 else say("hours", n=math.ceil(minutes / 60))
