"""Who writes when: times of day, days, turns and how long replies take."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime
from statistics import median

from kith.insights.sentiment import Mood
from kith.insights.talk import Talk
from kith.store.rows import Row
from kith.text.stamps import DAY, HOUR
from kith.types import InteractionPattern, Participant

_PARTS_OF_DAY = ("morning", "afternoon", "evening", "night")
_PART_BY_HOUR = (
    ["night"] * 6 + ["morning"] * 6 + ["afternoon"] * 6 + ["evening"] * 4 + ["night"] * 2
)
_UNTIMED = (None, "day")
_SILENCE = 6 * HOUR


@dataclass(slots=True)
class _Tally:
    moods: Counter[Mood] = field(default_factory=Counter)
    openings: int = 0
    waits: list[int] = field(default_factory=list)


class Rhythm:
    def __init__(self) -> None:
        self.parts_of_day = dict.fromkeys(_PARTS_OF_DAY, 0)
        self._days: Counter[date] = Counter()
        self._runs: list[int] = []
        self._tallies: defaultdict[tuple[str, bool], _Tally] = defaultdict(_Tally)
        self._my_name = ""
        self._previous: tuple[Talk, Row, _Tally] | None = None

    def add(self, talk: Talk, row: Row, said: datetime, mood: Mood) -> None:
        speaker = talk.speakers[row.sender_id]
        if speaker.is_me:
            self._my_name = self._my_name or speaker.name
        tally = self._tallies[self._my_name if speaker.is_me else speaker.name, speaker.is_me]
        tally.moods[mood] += 1
        if row.written is not None:
            self._days[said.date()] += 1
            self.parts_of_day[_PART_BY_HOUR[said.hour]] += row.precision != "day"
        if not talk.is_whole:
            return
        previous, self._previous = self._previous, (talk, row, tally)
        if previous is None or previous[0] is not talk:
            self._runs.append(1)
            tally.openings += 1
            return
        _, last_row, last_tally = previous
        wait = row.at - last_row.at
        tally.openings += wait >= _SILENCE
        if tally is last_tally:
            self._runs[-1] += 1
            return
        self._runs.append(1)
        is_timed = row.precision not in _UNTIMED and last_row.precision not in _UNTIMED
        if is_timed and not talk.is_group and wait < DAY:
            tally.waits.append(wait)

    def timeline(self) -> dict[str, int]:
        return {day.isoformat(): count for day, count in sorted(self._days.items())}

    def pattern(self) -> InteractionPattern:
        runs = self._runs
        return InteractionPattern(
            total_exchanges=len(runs),
            avg_exchange_length=round(sum(runs) / len(runs), 1) if runs else 0,
            longest_exchange=max(runs, default=0),
        )

    def participants(self) -> list[Participant]:
        """Who wrote most comes first."""
        found = (
            Participant(
                name=name,
                is_me=is_me,
                messages=tally.moods.total(),
                positive=tally.moods["positive"],
                negative=tally.moods["negative"],
                openings=tally.openings,
                median_reply_seconds=int(median(tally.waits) / 1000) if tally.waits else None,
            )
            for (name, is_me), tally in self._tallies.items()
        )
        return sorted(found, key=lambda one: -one.messages)
