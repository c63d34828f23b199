"""Lays a checked draft out as the text of a digest. Every count here is made by code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kith.groups.draft import Draft, Sentence, token, with_names
from kith.groups.stretch import Stretch
from kith.groups.wording import Wording
from kith.groups.writing.composing import Composition
from kith.types import DigestVersion

_RANKED = 10
_BLANK = Sentence("")
# A quote that ends a sentence with its own mark needs no second one.
_DOUBLE_STOP = re.compile(r"(?<=[.!?]」)\.(?= |$)|(?<=」…)[.。]")


@dataclass(frozen=True)
class Heading:
    group: str
    dates: str
    version: DigestVersion
    is_span: bool
    #: The times of the first and the last message, for an incremental run.
    covered: tuple[str, str] | None
    most_portraits: int | None


def lines(
    composed: Composition, heading: Heading, stretch: Stretch, say: Wording
) -> list[Sentence]:
    """Each line with the messages that it rests on."""
    draft, version = composed.draft, heading.version
    title = say("title", group=heading.group, dates=heading.dates)
    blocks = [
        [Sentence(title + say("roast_mark") * (version == "roast"))],
        [_paragraph(draft.opening, say)],
        *_topics(composed, say),
        *_problems(draft, heading, say),
        *_requests(draft, version, say),
        list(_statistics(draft, heading, stretch, say)),
        *_portraits(composed, heading, stretch, say),
        [Sentence(say(f"footer_{version}"))],
    ]
    spaced = [line for block in blocks for line in (_BLANK, *block)][1:]
    return [Sentence(named(line.text, stretch), line.sources) for line in spaced]


def named(text: str, stretch: Stretch) -> str:
    def name_of(key: int) -> str:
        member = stretch.roster.get(key)
        return member.name if member else ""

    return with_names(text, name_of)


def _paragraph(sentences: Sequence[Sentence], say: Wording) -> Sentence:
    text = say("space").join(_DOUBLE_STOP.sub("", one.text) for one in sentences)
    return Sentence(text, tuple(key for one in sentences for key in one.sources))


def _led(lead: str, sentence: Sentence) -> Sentence:
    return Sentence(lead + sentence.text, sentence.sources)


def _topics(composed: Composition, say: Wording) -> Iterator[list[Sentence]]:
    for topic in composed.draft.topics:
        yield [_led(f"{topic.emoji} ", topic.title)]
        yield [_paragraph(topic.body, say)]
    links, asides = composed.draft.links, composed.asides
    if links or asides:
        key = "rest_both" if links and asides else "rest_links" if links else "rest"
        more = composed.omitted["topics"] + composed.omitted["links"]
        items = [*asides, *links, *([Sentence(say("more_topics", n=more))] if more else [])]
        yield [Sentence(f"{'📰' if links else '💬'} {say(key)}")]
        yield [_led("• ", one) for one in items]


def _problems(draft: Draft, heading: Heading, say: Wording) -> Iterator[list[Sentence]]:
    if any(one.status != "solved" for one in draft.problems):
        yield [Sentence(say("problems_span" if heading.is_span else "problems"))]
        for one in draft.problems:
            yield [
                _led(say("problem"), one.question),
                Sentence(say("asker") + token(one.asker), one.question.sources),
                _led(say("background"), _paragraph([one.background or Sentence("—")], say)),
                Sentence(say("status") + say(one.status)),
                _led(say("remedy"), one.remedy or Sentence(say("no_remedy"))),
            ]


def _requests(draft: Draft, version: DigestVersion, say: Wording) -> Iterator[list[Sentence]]:
    if draft.requests:
        yield [Sentence(say(f"bot_{version}"))]
        unanswered = Sentence(say("bot_unanswered"))
        for one in draft.requests:
            yield [_led("• ", one.request), _led("  🤖 ", one.answer or unanswered)]


def _statistics(
    draft: Draft, heading: Heading, stretch: Stretch, say: Wording
) -> Iterator[Sentence]:
    yield Sentence(say("statistics", n=len(stretch.said)))
    if heading.covered:
        yield Sentence(say("covered", first=heading.covered[0], last=heading.covered[1]))
    jabs = {one.member: one.jab for one in draft.portraits}
    for rank, (member, theirs) in enumerate(list(stretch.by_member.items())[:_RANKED], 1):
        line = say("rank", rank=rank, name=member.name, n=len(theirs))
        jab = jabs.get(member.key) or Sentence(say("jab_mild", rank))
        is_roast = heading.version == "roast"
        yield Sentence(f"{line} ({jab.text})", jab.sources) if is_roast else Sentence(line)


def _portraits(
    composed: Composition, heading: Heading, stretch: Stretch, say: Wording
) -> Iterator[list[Sentence]]:
    active = {one.key for one in stretch.active}
    portraits = [one for one in composed.draft.portraits if one.member in active]
    shown = portraits[: heading.most_portraits]
    if shown:
        yield [Sentence(say("portraits"))]
    for one in shown:
        role = one.role or Sentence(say("member"))
        name = Sentence(say("bracketed", name=token(one.member), note=role.text), role.sources)
        yield [name, *(_led("• ", line) for line in one.lines)]
    if more := len(portraits) - len(shown):
        composed.omitted["portraits"] = more
        if shown:
            yield [Sentence(say("more_portraits", n=more))]
