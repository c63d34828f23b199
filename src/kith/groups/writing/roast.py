"""The rules' roast. It teases only what can be counted in the messages."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from kith.groups import cues
from kith.groups.draft import Portrait, Sentence
from kith.groups.stretch import Said
from kith.groups.threads.cues import stem_of
from kith.groups.writing import loose_ends
from kith.groups.writing.conduct import Conduct
from kith.text.words import words

_ESSAY_CHARS = 200
_MOST_HABITS = 2


class _Habit(NamedTuple):
    name: str
    times: int
    evidence: Said | None = None
    #: The one word of the evidence that is meant.
    word: str = ""


def portrait(conduct: Conduct, rank: int, told: set[int], given: Counter[str]) -> Portrait:
    say, total = conduct.checks.wording, len(conduct.lines)
    found = sorted(_habits(conduct), key=lambda one: given[one.name])
    # A joke is told again only to someone for whom there is no other.
    habits = [one for one in found if not given[one.name]][:_MOST_HABITS] or found[:1]
    given.update(one.name for one in habits)
    if not habits:
        role, jab = Sentence(say("tag_mild")), Sentence(say("jab_mild", rank))
        return Portrait(conduct.member.key, role, [Sentence(say("line_mild", rank))], jab)
    lines = [
        Sentence(
            say(
                f"line_{name}",
                n=count,
                total=total,
                quote=f"「{word}」" if word else said and said.excerpt,
            ),
            (said.row.id,) if said else (),
        )
        for name, count, said, word in habits
    ]
    notes = {
        "tags": [Sentence(say(f"tag_{one.name}")) for one in habits],
        "flaws": [Sentence(say(f"flaw_{one.name}")) for one in habits],
        "events": [line for line in lines if line.sources],
    }
    best = conduct.best_line(told)
    if best and best.excerpt and all(best is not one.evidence for one in habits):
        lines.append(Sentence(say("exhibit", quote=best.excerpt), (best.row.id,)))
        comment = f"「{best.excerpt.words}」{say('exhibit_comment')}"
        notes["quotes"] = [Sentence(comment, (best.row.id,))]
    jab = Sentence(say(f"jab_{habits[0].name}", n=habits[0].times))
    return Portrait(conduct.member.key, notes["tags"][0], lines, jab, notes)


def _habits(conduct: Conduct) -> Iterator[_Habit]:
    """The most telling first."""
    texts, total, may_quote = conduct.texts, len(conduct.lines), conduct.checks.may_quote
    for text, count in Counter(one.words for one in texts).most_common(1):
        first = next(one for one in texts if one.words == text)
        if count > 2 and may_quote(first):
            yield _Habit("repeat", count, first)
    leaving = next((one for one in texts if cues.has("farewells", one.words)), None)
    if leaving and may_quote(leaving):
        after = conduct.lines[conduct.lines.index(leaving) + 1 :]
        if (soon := sum(one.row.at - leaving.row.at < 1_800_000 for one in after)) > 2:
            yield _Habit("farewell", soon, leaving)
    uses = Counter(word for one in texts for word in set(words(one.words)) if stem_of(word))
    for word, count in sorted(uses.items(), key=lambda one: (-one[1], one[0]))[:1]:
        using = [one for one in texts if word in one.words]
        is_plain = not conduct.checks.discretion.names_a_member(word)
        if (
            len({one.words for one in using}) > 2
            and 5 * count >= total
            and is_plain
            and all(map(may_quote, using))
        ):
            yield _Habit("catchword", len(using), using[0], word)
    said = next((one for one in texts if loose_ends.is_ignored(one, conduct.checks.stretch)), None)
    if said and may_quote(said):
        yield _Habit("ignored", 1, said)
    said = next((one for one in texts if cues.has("objects", one.words)), None)
    if said and may_quote(said):
        yield _Habit("contrary", 1, said)
    said = max(texts, key=lambda one: len(one.laughers), default=None)
    if said and said.laughers and said.is_remark and said.cues.subject and may_quote(said):
        yield _Habit("comic", len(said.laughers), said)
    laughs = sum(cues.has("laughs", one.words) for one in texts)
    longest = max((len(one.words) for one in texts), default=0)
    for name, count, is_so in (
        ("laugh", laughs, laughs > 1 and 4 * laughs >= total),
        ("questions", conduct.questions, conduct.questions > 2 and 4 * conduct.questions >= total),
        ("run", conduct.longest_run, conduct.longest_run > 3),
        ("pictures", conduct.pictures, conduct.pictures > 1 and 3 * conduct.pictures >= total),
        ("essay", longest, longest >= _ESSAY_CHARS),
        ("helper", len(conduct.helped), len(conduct.helped) > 1),
        ("starter", len(conduct.started), len(conduct.started) > 1),
        ("everywhere", len(conduct.strands), len(conduct.strands) > 2),
    ):
        if is_so:
            yield _Habit(name, count)
