"""The rules' portraits: what someone did and said, and how that differs from their profile."""

from collections import Counter
from collections.abc import Iterator

from kith.groups.draft import Portrait, Sentence, token
from kith.groups.files.profiles import Background
from kith.groups.stretch import Said
from kith.groups.wording import Wording
from kith.groups.writing import titles
from kith.groups.writing.conduct import Conduct
from kith.groups.writing.strands import Strand

_FEWEST_LINES, _MOST_LINES = 2, 5
_BRIEF, _LONG = 20, 80
_NAMED = 3


def portrait(
    conduct: Conduct,
    is_busiest: bool,
    known: Background | None,
    told: set[int],
    given: Counter[str],
) -> Portrait:
    say = conduct.checks.wording
    earned = _roles(conduct, is_busiest, given)
    given[earned[0]] += 1
    roles = [say(f"role_{role}") for role in earned]
    change = list(_change(conduct, roles, known))[:1] if known else []
    lines = list(_deeds(conduct, told))[: _MOST_LINES - len(change)] + change
    fillers = [say("spoke", n=len(conduct.lines)), say("no_topic")]
    lines += map(Sentence, fillers[: max(0, _FEWEST_LINES - len(lines))])
    best, partner = conduct.best_line(set(), lasting=True), conduct.partner
    notes = {
        "tags": list(map(Sentence, roles[:4])),
        "interests": list(_interests(conduct)),
        "style": [Sentence(_style(conduct, say))],
        "interaction": [Sentence(say("interacts", name=token(partner.key)))] if partner else [],
        "quotes": [Sentence(str(best.excerpt), (best.row.id,))] if best else [],
        "events": [_about("started", [one], say) for one in conduct.started[:1] if _lasts(one)],
    }
    return Portrait(conduct.member.key, Sentence(roles[0]), lines, notes=notes)


def _roles(conduct: Conduct, is_busiest: bool, given: Counter[str]) -> list[str]:
    """The best supported and least used first. Each scores 1 where it just begins to be true."""
    total = len(conduct.lines)
    reactions = sum(one.cues.is_reaction for one in conduct.texts)
    replies = sum(one.answers is not None for one in conduct.texts)
    answers = sum(
        bool(s.surely_answers and s.answers and s.answers.asks and s.cues.subject)
        for s in conduct.texts
    )
    scores = {
        "helper": max(len(conduct.helped) / 1.7, answers / 1.9),
        "starter": len(conduct.started) / 1.8,
        "sharer": min(conduct.links / 1.9, 8 * conduct.links / total),
        "asker": min(conduct.questions / 1.9, 3 * conduct.questions / total),
        "pictures": min(conduct.pictures / 1.9, 2.5 * conduct.pictures / total),
        "cheerer": min(reactions / 2.9, 2 * reactions / total),
        "writer": conduct.usual_width / _LONG,
        "busiest": 1.15 * is_busiest,
        "responder": 1.0 * (2 * replies >= total and not conduct.started),
    }
    earned = sorted(
        (role for role in scores if scores[role] >= 1),
        key=lambda r: -scores[r] / (1 + given[r] / 2),
    )
    return earned or ["starter" if conduct.started else "regular" if total > 5 else "present"]


def _deeds(conduct: Conduct, told: set[int]) -> Iterator[Sentence]:
    say = conduct.checks.wording
    joined = [one for one in conduct.strands if one.first.member is not conduct.member]
    if conduct.started:
        yield _about("started", conduct.started[:2], say)
    if joined and len(conduct.started) < 2:
        yield _about("joined", joined[: 2 - len(conduct.started)], say)
    if best := conduct.best_line(told):
        yield _quoting(best, say)
    if len(conduct.helped) > _NAMED:
        yield Sentence(say("helped_many", n=len(conduct.helped)))
    elif conduct.helped:
        yield Sentence(say("helped", names=say.listed([token(m.key) for m in conduct.helped])))
    if conduct.partner and [conduct.partner] != conduct.helped:
        yield Sentence(say("partner", name=token(conduct.partner.key)))
    if conduct.links:
        yield Sentence(say("links", n=conduct.links))
    if conduct.pictures > 2:
        yield Sentence(say("pictures", n=conduct.pictures))


def _quoting(said: Said, say: Wording) -> Sentence:
    if said.laughers:
        return Sentence(say("best_line_laughed", quote=said.excerpt), (said.row.id,))
    drawn = len(said.repliers)
    key = "best_line_answered" if drawn > 1 else "best_line"
    return Sentence(say(key, len(said.words), quote=said.excerpt, n=drawn), (said.row.id,))


def _about(key: str, strands: list[Strand], say: Wording) -> Sentence:
    named = [one.title for one in strands if one.title]
    listed = say.listed([say("titled", title=title.text) for title in named])
    return Sentence(say(key, titles=listed), tuple(k for title in named for k in title.sources))


def _lasts(strand: Strand) -> bool:
    """Whether its title may go into a profile, for which the policy is stricter."""
    title = strand.title
    return title is not None and strand.checks.discretion.allows_prose(title.text)


def _interests(conduct: Conduct) -> Iterator[Sentence]:
    for strand in filter(_lasts, conduct.strands[:3]):
        word = titles.key_word(strand.title.text, strand.weights) if strand.title else ""
        theirs = [one for one in strand.lines if one.member is conduct.member and one.words]
        using = next((one for one in theirs if word.casefold() in one.words.casefold()), None)
        is_name = conduct.checks.discretion.names_a_member(word)
        if word and using and not is_name and conduct.checks.may_quote(using, lasting=True):
            yield Sentence(word, (using.row.id,))


def _change(conduct: Conduct, roles: list[str], known: Background) -> Iterator[Sentence]:
    say, count, usual = conduct.checks.wording, len(conduct.lines), round(known.usual_messages)
    if usual and count >= max(2 * usual, usual + 5):
        yield Sentence(say("more_than_usual", n=count, usual=usual))
    if usual >= max(2 * count, count + 5):
        yield Sentence(say("less_than_usual", n=count, usual=usual))
    tag = known.tags[0] if known.tags else ""
    if tag in roles:
        yield Sentence(say("same_role", role=tag))
    elif tag and conduct.checks.discretion.allows_prose(tag):
        yield Sentence(say("other_role", usual=tag, role=roles[0]))


def _style(conduct: Conduct, say: Wording) -> str:
    usual, total = conduct.usual_width, len(conduct.lines)
    brief = "style_short" if conduct.longest_run > 2 else "style_brief"
    keys = [brief if usual <= _BRIEF else "style_long" if usual >= _LONG else "style_plain"]
    keys += ["style_asks"] * (3 * conduct.questions >= total)
    keys += ["style_pictures"] * (3 * conduct.pictures >= total)
    return say("space").join(map(say, keys))
