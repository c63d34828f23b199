"""What the rules list beside the topics: open questions, links, and requests to the bot."""

import re
from collections.abc import Iterator, Sequence

from kith.groups import cues
from kith.groups.draft import BotRequest, Problem, Sentence, one_line, token
from kith.groups.stretch import Said, Stretch
from kith.groups.writing.checks import Checks
from kith.groups.writing.strands import Strand
from kith.text.names import name_key
from kith.text.stamps import MINUTE

_FEWEST_SUBJECT_WORDS = 2
# A loose line this soon after a question may be its answer.
_SOON, _PROMPT, _NEXT_LINES = 10 * MINUTE, 2 * MINUTE, 2
# So may one of this many that shares a word with it, which few threads use.
_LINES_ON_SUBJECT, _RARE = 10, 3


def for_the_bot(stretch: Stretch, aliases: Sequence[str]) -> list[Said]:
    """An alias that a member bears means the member."""
    borne = {name_key(name) for one in stretch.roster.members.values() for name in one.names}
    free = [re.escape(alias) for alias in aliases if name_key(alias) not in borne]
    call = re.compile(rf"(?<![a-z0-9])@({'|'.join(free) or '(?!)'})(?![a-z0-9_])", re.IGNORECASE)
    longer = [name for name in borne if call.match(f"@{name}")]
    return [
        one
        for one in stretch.said
        if "@" in one.words
        and call.search(one.words)
        and not any(f"@{name}" in name_key(one.words) for name in longer)
    ]


def requests(checks: Checks, asked: list[Said], aliases: Sequence[str]) -> Iterator[BotRequest]:
    """Equal questions are listed once."""
    call = re.compile("|".join(f"@{re.escape(alias)}" for alias in aliases), re.IGNORECASE)
    seen = set()
    for said in asked:
        pieces = (
            piece for line in call.split(said.words) for piece in re.split("[\n\u2005]", line)
        )
        question = one_line(max(pieces, key=len)).strip(" ,，:：")[:200]
        key = re.sub(r"\W", "", name_key(question))
        if said.member and key and key not in seen and checks.may_quote(said):
            seen.add(key)
            text = checks.wording(
                "bot_request", who=token(said.member.key), quote=f"「{question}」"
            )
            yield BotRequest(Sentence(text, (said.row.id,)), None)


def links(checks: Checks, among: list[Said]) -> Iterator[Sentence]:
    """Those that drew replies first."""
    seen = set()
    for said in sorted((one for one in among if one.link), key=lambda one: -len(one.repliers)):
        link = said.link
        if link and said.member and (link.title or link.url) not in seen and checks.may_share(said):
            seen.add(link.title or link.url)
            key, who = "shared" if link.title else "shared_url", token(said.member.key)
            text = checks.wording(key, who=who, title=link.title, url=link.url).strip()
            is_caption = len(said.cues.subject) > 1 and said.is_remark
            if not link.title and is_caption and checks.may_quote(said):
                text += f" {said.excerpt}"
            yield Sentence(text, (said.row.id,))


def problems(checks: Checks, strands: list[Strand]) -> Iterator[Problem]:
    """Trouble first, and then the fullest questions."""
    asking = [
        (question, strand)
        for strand in strands
        if (question := _question(strand)) and not _is_settled(question, strand)
    ]
    asking.sort(key=lambda one: (not cues.has("trouble", one[0].words), -len(one[0].cues.subject)))
    listed: list[Said] = []
    for question, strand in asking:
        if len(strand.people) < 2 and _may_be_answered(question, checks.stretch):
            continue
        is_repeat = any(_is_same_matter(one, question) for one in listed)
        if question.member and not is_repeat and checks.may_quote(question):
            listed.append(question)
            yield _problem(checks, question, question.member.key, strand)


def is_ignored(said: Said, stretch: Stretch) -> bool:
    """A question to the group that nothing could be taken to answer."""
    is_question = said.asks and len(said.cues.subject) >= _FEWEST_SUBJECT_WORDS
    is_alone = len(stretch.threads[said.thread]) == 1
    return is_question and is_alone and not _may_be_answered(said, stretch)


def _is_same_matter(one: Said, other: Said) -> bool:
    return one.member is other.member and not set(one.cues.subject).isdisjoint(other.cues.subject)


def _may_be_answered(question: Said, stretch: Stretch) -> bool:
    """Or it may itself be an answer, as "what about Friday?" is."""
    if question.replies or question.addressed or cues.has("counters", question.words):
        return True
    following = stretch.after(question, _LINES_ON_SUBJECT)
    subject = {stem for stem in question.cues.subject if stretch.threads_using[stem] <= _RARE}
    return any(_may_answer(one, question) for one in following[:_NEXT_LINES]) or any(
        one.member is not question.member
        and not one.asks
        and one.row.at - question.row.at <= _SOON
        and not subject.isdisjoint(one.cues.subject)
        for one in following
    )


def _question(strand: Strand) -> Said | None:
    first = strand.lines[0]
    return next(
        (
            one
            for one in strand.lines[:3]
            if one.member is first.member
            and len(one.cues.subject) >= _FEWEST_SUBJECT_WORDS
            and one.asks
        ),
        None,
    )


def _is_settled(question: Said, strand: Strand) -> bool:
    """A question that was answered counts as settled, unless its asker says otherwise."""
    later = strand.lines[strand.lines.index(question) + 1 :]
    theirs = [one for one in later if one.member is question.member and one.words]
    others = [one for one in later if one.member is not question.member]
    is_invitation = cues.has("invites", question.words)
    if any(is_invitation or not cues.has("agrees", one.words) for one in others):
        return not (theirs and cues.has("stuck", theirs[-1].words))
    return any(cues.has("solved", one.words) for one in theirs)


def _may_answer(said: Said, question: Said) -> bool:
    """Threads are inferred, and calling a question unanswered wrongly is the worse mistake."""
    is_loose = not (said.cues.opens or said.asks or said.addressed or said.is_linked)
    is_free = said.answers is None or (
        said.cues.is_short and said.row.at - question.row.at < _PROMPT
    )
    is_soon = said.row.at - question.row.at <= _SOON
    return (
        is_loose and is_free and is_soon and bool(said.words) and said.member is not question.member
    )


def _problem(checks: Checks, question: Said, asker: int, strand: Strand) -> Problem:
    say = checks.wording
    asked = Sentence(str(question.excerpt), (question.row.id,))
    shown = [
        s
        for s in strand.lines
        if s is not question and len(s.cues.subject) > 1 and checks.may_quote(s)
    ]
    theirs = [one for one in shown if one.member is question.member]
    advice = [one for one in shown if one.member is not question.member and not one.asks]
    background = Sentence(say("nobody_answered")) if len(strand.people) < 2 else None
    if theirs:
        said = theirs[-1] if advice else theirs[0]
        is_stuck = advice and cues.has("stuck", said.words)
        text = (
            say("still_stuck", who=token(asker), quote=said.excerpt) if is_stuck else said.excerpt
        )
        background = Sentence(str(text), (said.row.id,))
    best = max(advice, key=lambda one: len(one.cues.subject), default=None)
    remedy = None
    if best and best.member:
        text = say("aside", who=token(best.member.key), quote=best.excerpt)
        remedy = Sentence(text, (best.row.id,))
    return Problem(asker, asked, background, "open", remedy)
