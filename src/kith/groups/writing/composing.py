"""Puts a digest together from what models wrote, with the rules writing the rest."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from kith.groups.draft import Draft, Portrait, Sentence, Topic, token
from kith.groups.files.profiles import ACTIVE, Background
from kith.groups.roster import Member
from kith.groups.stretch import Said
from kith.groups.writing import conduct, episodes, loose_ends, portraits, roast
from kith.groups.writing.checks import Checks
from kith.groups.writing.strands import Strand
from kith.groups.writing.topics import Teller

T = TypeVar("T")

_FEWEST_TOPICS, _TOPICS_A_DAY, _MOST_TOPICS = 3, 6, 12
_ASIDES, _LINKS = 8, 6
_PROBLEMS, _REQUESTS, _PORTRAIT_LINES = 5, 20, 5
_RANKED = 10
# Smaller threads than these are not looked at, even for a portrait.
_STRANDS_READ = 150


@dataclass(frozen=True)
class Brief:
    """What a writer is given beside the messages."""

    is_roast: bool
    days: int
    bot_aliases: Sequence[str]
    known: Mapping[Member, Background]
    describe: Callable[[Said], str]


@dataclass
class Composition:
    draft: Draft
    #: The topics that get one line each.
    asides: list[Sentence]
    omitted: Counter[str] = field(default_factory=Counter)


def compose(checks: Checks, brief: Brief, answers: Sequence[Draft]) -> Composition:
    """`answers` are the drafts of models and agents."""
    stretch, omitted = checks.stretch, Counter[str]()
    theirs = [checks.draft(one, "model") for one in answers]
    cited = {k for one in theirs for t in one.topics for s in t.body for k in s.sources}
    asked = loose_ends.for_the_bot(stretch, brief.bot_aliases)
    threads = episodes.of(stretch, set(asked))
    strands = sorted((Strand(lines, checks) for lines in threads), key=lambda one: -one.weight)
    weighty = [one for one in strands if one.weight]
    # No topic is lost: a thread that no model told of is the rules' to tell.
    untold = [s for s in weighty if cited.isdisjoint(one.row.id for one in s.lines)]
    room = min(_TOPICS_A_DAY * brief.days, _MOST_TOPICS)
    teller = Teller(checks, brief.is_roast, brief.describe)
    titled = _distinct(one for one in untold[:_STRANDS_READ] if one.title)
    ours = Draft(topics=list(filter(None, map(teller.topic, titled[: room + _ASIDES]))))
    omitted["topics"] = len(titled[room + _ASIDES :]) + len(untold[_STRANDS_READ:])

    opened = {one.first.row.id for one in titled[: room - 1] if one.first.row.kind == "media"}
    # A link with an address is listed even so, since the topic gives only its title.
    shared = [
        one
        for one in stretch.said
        if one.link and (one.link.url or not (one.row.id in cited or one.row.id in opened))
    ]
    ours.links = _first(loose_ends.links(checks, shared), _LINKS, "links", omitted)
    answered = {k for one in theirs for r in one.requests for k in r.request.sources}
    waiting = [one for one in asked if one.row.id not in answered]
    requests = loose_ends.requests(checks, waiting, brief.bot_aliases)
    ours.requests = _first(requests, _REQUESTS, "bot_requests", omitted)
    if not brief.is_roast:
        raised = cited | {k for one in theirs for p in one.problems for k in p.question.sources}
        unraised = [s for s in strands if raised.isdisjoint(one.row.id for one in s.lines)]
        ours.problems = _first(
            loose_ends.problems(checks, unraised), _PROBLEMS, "problems", omitted
        )
    told = {k for topic in ours.topics[:room] for one in topic.body for k in one.sources}
    ours.portraits = _portraits(checks, brief, weighty[:_STRANDS_READ], told, set(asked))

    whole = _joined([*theirs, checks.draft(ours, "rule")], checks)
    whole.problems = [] if brief.is_roast else whole.problems
    # A topic that the rules tell in one sentence reads better in the list of the rest.
    full = sum(len(one.body) > 1 or one not in ours.topics for one in whole.topics)
    kept = min(room, max(_FEWEST_TOPICS, full))
    room = min(kept, room - (bool(whole.links) or len(whole.topics) > kept))
    listed = {key for one in whole.links for key in one.sources}
    rest = [one.in_short or one.title for one in whole.topics[room:]]
    rest = [one for one in rest if listed.isdisjoint(one.sources[:1])]
    whole.topics = whole.topics[:room]
    whole.opening = theirs[0].opening if len(theirs) == 1 else []
    whole.opening = whole.opening or checks.draft(_opening(whole, brief, checks), "rule").opening
    return Composition(whole, _first(rest, _ASIDES, "topics", omitted), +omitted)


def _first(items: Iterable[T], room: int, what: str, omitted: Counter[str]) -> list[T]:
    rest = iter(items)
    kept = list(islice(rest, room))
    omitted[what] += sum(1 for _ in rest)
    return kept


def _distinct(strands: Iterable[Strand]) -> list[Strand]:
    """Of threads with one title, as when something is posted again and again, the heaviest."""
    by_title: dict[str, Strand] = {}
    for strand in strands:
        by_title.setdefault(strand.title.text.casefold() if strand.title else "", strand)
    return list(by_title.values())


def _portraits(
    checks: Checks, brief: Brief, strands: list[Strand], told: set[int], asked: set[Said]
) -> list[Portrait]:
    everyone = list(enumerate(conduct.of_everyone(checks, strands, asked)))
    # The roles and jokes so far, since one that everyone gets says nothing.
    given = Counter[str]()
    if brief.is_roast:
        return [
            roast.portrait(one, rank, told, given)
            for rank, one in everyone
            if rank < _RANKED or len(one.lines) >= ACTIVE
        ]
    return [
        portraits.portrait(one, rank == 0, brief.known.get(one.member), told, given)
        for rank, one in everyone
        if len(one.lines) >= ACTIVE
    ]


def _joined(drafts: list[Draft], checks: Checks) -> Draft:
    """The rules' draft comes last."""
    whole = Draft()
    by_member: dict[int, Portrait] = {}
    for draft in drafts:
        whole.topics += sorted(draft.topics, key=lambda one: -one.weight)
        whole.links += draft.links
        whole.problems += draft.problems
        whole.requests += draft.requests
        for one in draft.portraits:
            kept = by_member.setdefault(one.member, Portrait(one.member, None, [], None, {}))
            kept.role, kept.jab = kept.role or one.role, kept.jab or one.jab
            if draft is not drafts[-1] or len(kept.lines) < 2:
                kept.lines = list(dict.fromkeys(kept.lines + one.lines))[:_PORTRAIT_LINES]
            kept.notes = one.notes | {key: some for key, some in kept.notes.items() if some}
    if len(drafts) > 2:
        ours = drafts[-1].topics
        whole.topics.sort(key=lambda one: (one in ours, -one.weight))
    whole.portraits = [by_member[m.key] for m in checks.stretch.by_member if m.key in by_member]
    return whole


def _opening(whole: Draft, brief: Brief, checks: Checks) -> Draft:
    say, version = checks.wording, "roast" if brief.is_roast else "normal"
    when = say("today" if brief.days == 1 else "these_days")

    def about(key: str, topics: list[Topic], **values: str) -> Sentence:
        listed = say.listed([say("titled", title=one.title.text) for one in topics])
        sources = tuple(k for one in topics for k in one.title.sources)
        return Sentence(say(key, when=when, title=listed, titles=listed, **values), sources)

    opening = [] if whole.topics else [Sentence(say("opening_quiet", when=when))]
    if whole.topics:
        cited = [k for one in whole.topics[0].body for k in one.sources]
        starter = checks.stretch.by_id[cited[0]].member if cited else None
        if starter and len(whole.topics) > 1:
            opening.append(about(f"opening_{version}", whole.topics[:1], who=token(starter.key)))
        else:
            opening.append(about("opening_only", whole.topics[:1]))
    if whole.topics[1:]:
        opening.append(about(f"opening_more_{version}", whole.topics[1:4]))
    if whole.problems:
        opening.append(Sentence(say("opening_problems")))
    return Draft(opening)
