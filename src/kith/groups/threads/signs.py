"""The signs that a line carries on from an earlier one, each with a weight.

All weights are on one scale, on which it takes about 2 to keep a plain line from starting a
thread of its own. Each fades with the distance to the earlier line.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from kith.groups.threads.cues import Cues
from kith.groups.threads.lines import Line
from kith.groups.threads.talk import Talk

#: An earlier line, and the weight for its thread.
Vote = tuple[int, float]

#: Calling someone by name is as near to a reply link as plain text comes.
_STRONG = 6
#: Enough by itself while it is fresh.
_FAIR = 3
#: Tips the balance, or is just enough for a plain line.
_WEAK = 2
#: People stay with the thread that they began longer than with one that they dropped in on.
_STAKE = 2
#: A question or a call waits for its answer this many times longer than a remark does.
_PATIENCE = 4
#: And a word is remembered this many times longer.
_MEMORY = 8
#: The nearness below which a word counts as new again.
_FADED = 0.4
_PROMPT_LINES = 5
_BURST_MILLISECONDS = 60_000
_MOST_ADDRESSED = 3


class Signs:
    def __init__(self, talk: Talk) -> None:
        self._talk = talk
        self._next_partner = _next_partners(talk.lines, talk.cues)
        total = len(talk.lines)
        lines_with = Counter(word for cues in talk.cues for word in cues.subject)
        #: 1 for a word that just two lines share.
        self._rarity = {
            word: math.log(1 + total / count) / math.log(1 + total / 2)
            for word, count in lines_with.items()
            if count > 1
        }

    def of_a_start(self, index: int) -> float:
        """The weight that an earlier thread has to beat: 1.5 to 2.6, and more by the wording."""
        cues = self._talk.cues[index]
        weight = _FAIR * (1 - self._adjacency() / 2)
        if cues.addressed:
            return weight - cues.answers
        is_full_question = cues.asks and not cues.is_short
        weight += _FAIR * cues.opens + is_full_question + cues.is_long - cues.answers
        is_statement = len(cues.subject) > 2 and not cues.answers
        return weight + (is_statement and self._has_only_new_words(index))

    def votes(self, index: int) -> list[Vote]:
        votes = [*self._names(index), *self._own_lines(index), *self._words(index)]
        cues = self._talk.cues[index]
        if not (cues.addressed or cues.opens):
            votes += (*self._turns(index), *self._lines_in_view(index))
        if cues.addressed:
            return votes
        votes = [
            one
            for one in votes
            if not self._talk.cues[one[0]].is_greeting or self._follows_greeting(index, one[0])
        ]
        return [*votes, *self._greeted(index), *self._prompts(index)]

    def _has_only_new_words(self, index: int) -> bool:
        talk, subject = self._talk, self._talk.cues[index].subject
        holders = filter(None, map(talk.by_word.get, subject))
        return all(talk.nearness(index, one[0]) < _FADED for one in holders)

    def _follows_greeting(self, index: int, earlier: int) -> bool:
        """A greeting has no subject, so it leads only to what its speaker says in that breath."""
        talk = self._talk
        return (
            talk.lines[earlier].speaker == talk.lines[index].speaker
            and talk.gap(index, earlier) <= _BURST_MILLISECONDS
            and bool(talk.cues[index].subject)
        )

    def _greeted(self, index: int) -> Iterator[Vote]:
        talk = self._talk
        for earlier in talk.in_view if talk.cues[index].is_greeting else ():
            if talk.cues[earlier].is_greeting:
                yield earlier, _STRONG * self._adjacency() * talk.nearness(index, earlier)

    def _prompts(self, index: int) -> Iterator[Vote]:
        """A "yes" or a 收到 is for the latest question or announcement that has had no reply."""
        talk = self._talk
        is_bare = talk.cues[index].answers and self._has_only_new_words(index)
        ahead = self._next_partner[index]
        if not is_bare or (ahead and ahead[0] - index <= _PROMPT_LINES):
            return
        for earlier in reversed(range(max(0, index - _PROMPT_LINES), index)):
            cues = talk.cues[earlier]
            is_prompt = (cues.asks or cues.opens) and not cues.is_greeting
            is_anothers = talk.lines[earlier].speaker != talk.lines[index].speaker
            if is_prompt and is_anothers and earlier not in talk.parent[earlier:]:
                yield earlier, _FAIR * self._adjacency() * talk.nearness(index, earlier)
                return

    def _is_burst(self, index: int) -> bool:
        """Whether it is one more fragment of what its speaker was just saying."""
        talk = self._talk
        return (
            bool(talk.in_view)
            and talk.lines[talk.in_view[0]].speaker == talk.lines[index].speaker
            and talk.gap(index, talk.in_view[0]) <= _BURST_MILLISECONDS
        )

    def _adjacency(self) -> float:
        """How much it says that one line follows another, from 1 down to a quarter.

        Where half of all lines name someone, people do so because position tells them nothing.
        """
        return max(0.25, 1 - 2 * self._talk.naming)

    def _names(self, index: int) -> Iterator[Vote]:
        talk, cues = self._talk, self._talk.cues[index]
        speaker = talk.lines[index].speaker
        for other in cues.addressed[:_MOST_ADDRESSED]:
            yield from self._threads_of(other, index, _STRONG)
            if (earlier := talk.between.get(frozenset((speaker, other)))) is not None:
                yield earlier, _FAIR * talk.nearness(index, earlier, _PATIENCE)
        for other in cues.named[:_MOST_ADDRESSED]:
            for earlier in talk.by_speaker.get(other, ())[:1]:
                yield earlier, _WEAK * talk.nearness(index, earlier)

    def _own_lines(self, index: int) -> Iterator[Vote]:
        talk = self._talk
        speaker = talk.lines[index].speaker
        if talk.cues[index].addressed:
            yield from self._threads_of(speaker, index, _FAIR / 2)
            return
        yield from self._threads_of(speaker, index, _FAIR)
        if self._is_burst(index):
            yield talk.in_view[0], _WEAK

    def _threads_of(self, person: int, index: int, weight: float) -> Iterator[Vote]:
        """Each thread counts half as much as the one that the person went on to."""
        talk = self._talk
        concerned = (person, talk.lines[index].speaker)
        for earlier in talk.by_speaker.get(person, ()):
            stake = _STAKE if talk.starter[talk.thread_of[earlier]] in concerned else 1
            yield earlier, weight * stake * talk.nearness(index, earlier)
            weight /= 2

    def _turns(self, index: int) -> Iterator[Vote]:
        talk, line = self._talk, self._talk.lines[index]
        if (earlier := talk.waiting_for.get(line.speaker)) is not None:
            if line.speaker in talk.cues[earlier].addressed:
                weight = _STRONG if line.kind == "bot" else _FAIR
                yield earlier, weight * talk.nearness(index, earlier, _PATIENCE)
            else:
                yield earlier, _WEAK * talk.nearness(index, earlier)
        if ahead := self._next_partner[index]:
            later, partner = ahead
            for earlier in talk.by_speaker.get(partner, ())[:1]:
                yield earlier, _WEAK * talk.nearness(index, earlier) * talk.nearness(later, index)

    def _lines_in_view(self, index: int) -> Iterator[Vote]:
        talk, line, cues = self._talk, self._talk.lines[index], self._talk.cues[index]
        if line.kind == "bot" and talk.in_view:
            yield talk.in_view[0], _STRONG * talk.nearness(index, talk.in_view[0])
        if (echoed := talk.by_text.get(line.text)) is not None:
            yield echoed, _FAIR * self._adjacency() * talk.nearness(index, echoed)
        weight = (_FAIR if cues.answers or cues.is_short else _WEAK) * self._adjacency()
        counted = set()
        for earlier in talk.in_view:
            thread = talk.thread_of[earlier]
            if talk.lines[earlier].speaker != line.speaker and thread not in counted:
                counted.add(thread)
                # What nobody has taken up yet is the likeliest to be answered.
                is_open = not talk.is_taken_up[thread]
                patience = _PATIENCE if is_open and talk.cues[earlier].asks else 1
                nearness = talk.nearness(index, earlier, patience)
                yield earlier, weight * (1.5 if is_open else 1) * nearness
            weight *= 0.75

    def _words(self, index: int) -> Iterator[Vote]:
        """A word counts by its rarity, and for less in a long line or in several threads."""
        talk, subject = self._talk, self._talk.cues[index].subject
        weight = _FAIR / math.sqrt(max(1, len(subject) / 4)) * (1 + self._adjacency() / 2)
        for word in subject:
            if holders := talk.by_word.get(word):
                share = self._rarity[word] / math.sqrt(len(holders))
                for earlier in holders:
                    fading = talk.recall(index, earlier) * talk.nearness(index, earlier, _MEMORY)
                    yield earlier, weight * share * fading


def _next_partners(lines: Sequence[Line], cues: Sequence[Cues]) -> list[tuple[int, int] | None]:
    """For each line, the next in which its speaker calls or is called, and the other person.

    "Thanks, Ann" shows afterwards whom Ann's last line was for.
    """
    partners: list[tuple[int, int] | None] = [None] * len(lines)
    coming: dict[int, tuple[int, int]] = {}
    for index in reversed(range(len(lines))):
        if lines[index].kind != "notice":
            speaker = lines[index].speaker
            partners[index] = coming.pop(speaker, None)
            for other in reversed(cues[index].addressed[:_MOST_ADDRESSED]):
                coming[other], coming[speaker] = (index, speaker), (index, other)
    return partners
