"""Who writes when: times of day, days, turns and how long replies take."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from statistics import median

from kith.insights.sentiment import Mood
from kith.insights.talk import Speaker, Talk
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

    def add(
        self, talk: Talk, rows: Sequence[Row], clocks: Sequence[datetime], moods: Sequence[Mood]
    ) -> None:
        senders = [row.sender_id for row in rows]
        tallies = {key: self._tally(talk.speakers[key]) for key in dict.fromkeys(senders)}
        for (key, mood), count in Counter(zip(senders, moods, strict=True)).items():
            tallies[key].moods[mood] += count
        dated = [both for both in zip(rows, clocks, strict=True) if both[0].written is not None]
        self._days.update([said.date() for _, said in dated])
        for hour, count in Counter(
            [at.hour for row, at in dated if row.precision != "day"]
        ).items():
            self.parts_of_day[_PART_BY_HOUR[hour]] += count
        if talk.is_whole and rows:
            self._add_turns(talk, rows, tallies)

    def _tally(self, speaker: Speaker) -> _Tally:
        if speaker.is_me:
            self._my_name = self._my_name or speaker.name
        return self._tallies[self._my_name if speaker.is_me else speaker.name, speaker.is_me]

    def _add_turns(self, talk: Talk, rows: Sequence[Row], tallies: dict[int, _Tally]) -> None:
        runs = self._runs
        if self._previous and self._previous[0] is talk:
            _, last_row, last_tally = self._previous
        else:
            last_row, last_tally = rows[0], tallies[rows[0].sender_id]
            last_tally.openings += 1
            runs.append(0)
        for row in rows:
            tally, wait = tallies[row.sender_id], row.at - last_row.at
            if wait >= _SILENCE:
                tally.openings += 1
            if tally is last_tally:
                runs[-1] += 1
            else:
                runs.append(1)
                is_timed = row.precision not in _UNTIMED and last_row.precision not in _UNTIMED
                if is_timed and not talk.is_group and wait < DAY:
                    tally.waits.append(wait)
            last_row, last_tally = row, tally
        self._previous = talk, last_row, last_tally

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
