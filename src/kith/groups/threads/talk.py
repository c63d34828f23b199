"""The talk so far: who last said what, to whom and in which thread."""

from collections import deque
from collections.abc import Sequence

from kith.groups.threads.cues import Cues
from kith.groups.threads.lines import Line

#: After this many lines, or this long, a line counts for a quarter.
_LINES, _MILLISECONDS = 50, 3_600_000
_SUBJECT_LINES, _SUBJECT_MILLISECONDS = 200, 24 * 3_600_000
#: The threads that one person, one word or one glance at the screen is in at once.
_AT_ONCE = 3
#: The lines over which the group's habit of naming is averaged.
_HABIT_LINES = 50


class Talk:
    def __init__(self, lines: Sequence[Line], cues: Sequence[Cues]) -> None:
        self.lines, self.cues = lines, cues
        self.thread_of: list[int] = []
        self.parent: list[int | None] = []
        #: For each thread, who began it and whether anyone else has spoken in it.
        self.starter: list[int] = []
        self.is_taken_up: list[bool] = []
        #: The last line in each of the latest threads, latest first.
        self.by_speaker: dict[int, list[int]] = {}
        self.by_word: dict[str, list[int]] = {}
        #: The last few lines, latest first.
        self.in_view: deque[int] = deque(maxlen=_AT_ONCE)
        self.by_text: dict[str, int] = {}
        self.between: dict[frozenset[int], int] = {}
        #: The line that called or answered a speaker since they last spoke.
        self.waiting_for: dict[int, int] = {}
        #: The share of recent lines that address someone.
        self.naming = 0.0
        self._times = _elapsed(lines)
        self._places = [n / _LINES + time / _MILLISECONDS for n, time in enumerate(self._times)]

    def gap(self, later: int, earlier: int) -> int:
        return self._times[later] - self._times[earlier]

    def nearness(self, later: int, earlier: int, patience: int = 1) -> float:
        """From 1 towards 0. Lines and time both count: a chat may be a flood or a trickle."""
        root = patience / (patience + self._places[later] - self._places[earlier] - 1 / _LINES)
        return root * root

    def recall(self, later: int, earlier: int) -> float:
        """The nearness of a subject, which outlasts a pause far better than a turn to speak."""
        pause = (self._times[later] - self._times[earlier]) / _SUBJECT_MILLISECONDS
        root = 1 / (1 + (later - earlier) / _SUBJECT_LINES + pause)
        return root * root

    def add(self, parent: int | None) -> None:
        """Takes in the next line."""
        index = len(self.parent)
        line, cues = self.lines[index], self.cues[index]
        thread = len(self.starter) if parent is None else self.thread_of[parent]
        self.thread_of.append(thread)
        self.parent.append(parent)
        if parent is None:
            self.starter.append(line.speaker)
            self.is_taken_up.append(False)
        if line.kind == "notice":
            return
        self.is_taken_up[thread] |= line.speaker != self.starter[thread]
        self.by_speaker[line.speaker] = self._put_first(index, self.by_speaker.get(line.speaker))
        for word in cues.subject:
            self.by_word[word] = self._put_first(index, self.by_word.get(word))
        self.in_view.appendleft(index)
        if line.kind == "text":
            self.by_text[line.text] = index
        self.naming += (bool(cues.addressed) - self.naming) / _HABIT_LINES
        self.waiting_for.pop(line.speaker, None)
        for other in cues.addressed:
            self.waiting_for[other] = self.between[frozenset((line.speaker, other))] = index
        if parent is not None and not cues.addressed:
            other = self.lines[parent].speaker
            if other != line.speaker:
                self.between[frozenset((line.speaker, other))] = index
                self.waiting_for.setdefault(other, index)

    def _put_first(self, index: int, latest: list[int] | None) -> list[int]:
        if latest is None:
            return [index]
        thread = self.thread_of[index]
        for one in latest:
            if self.thread_of[one] == thread:
                latest.remove(one)
                break
        return [index, *latest[: _AT_ONCE - 1]]


def _elapsed(lines: Sequence[Line]) -> list[int]:
    """Since the first line. No time passes where it is unknown or where the clock goes back."""
    times, total, last = [], 0, None
    for line in lines:
        if line.at is not None:
            total += 0 if last is None else max(0, line.at - last)
            last = line.at
        times.append(total)
    return times
