"""Cuts threads where their subject changes.

A thread follows who answers whom, so it may drift. A topic that is told wrongly costs more than
one that is told in two parts.
"""

import re
from collections import Counter
from collections.abc import Collection

from kith.groups import cues
from kith.groups.stretch import Said, Stretch
from kith.text.stamps import MINUTE
from kith.text.words import HAN

_PAUSE, _LONG_PAUSE = 8 * MINUTE, 30 * MINUTE
# A word that more threads than this use is no sign of any one of them.
_RARE = 2
_SHORT = 6
# In lines, before and after.
_BESIDE = 10
_THREE_HAN = re.compile(f"(?=([{HAN}]{{3}}))")


class _Episode:
    def __init__(self) -> None:
        self.lines: list[Said] = []
        self.stems: set[str] = set()
        self.people: set[object] = set()

    def add(self, said: Said) -> None:
        self.lines.append(said)
        self.stems.update(said.cues.subject)
        self.people.add(said.member)


def of(stretch: Stretch, without: Collection[Said]) -> list[list[Said]]:
    episodes: list[_Episode] = []
    episode_of: dict[Said | None, _Episode] = {}
    about: dict[str, _Episode] = {}
    for said in (one for one in stretch.said if one not in without):
        rare = [stem for stem in said.cues.subject if stretch.threads_using[stem] <= _RARE]
        episode = episode_of.get(said.parent)
        if episode and not said.is_linked and _turns_away(said, episode, rare):
            earlier = (about[stem] for stem in rare if stem in about)
            episode = next((one for one in earlier if said.member is one.lines[0].member), None)
        if episode is None:
            episodes.append(episode := _Episode())
        episode.add(said)
        episode_of[said] = episode
        about |= dict.fromkeys(rare, episode)
    _return_strays(episode_of, stretch)
    regrouped: dict[_Episode, list[Said]] = {one: [] for one in episodes}
    for line in filter(None, episode_of):
        regrouped[episode_of[line]].append(line)
    return list(filter(None, regrouped.values()))


def _return_strays(episode_of: dict[Said | None, _Episode], stretch: Stretch) -> None:
    """A line whose words are all those of talk going on beside its own belongs to that talk."""
    lines = [one for one in episode_of if one]
    for place, said in enumerate(lines):
        own = episode_of[said]
        rare = {stem for stem in said.cues.subject if stretch.threads_using[stem] <= _RARE + 1}
        if not rare or said.is_linked or said.addressed or said is own.lines[0]:
            continue
        ties = Counter[_Episode]()
        for near in lines[max(0, place - _BESIDE) : place + _BESIDE]:
            is_tied = near is not said and not rare.isdisjoint(near.cues.subject)
            if is_tied and abs(near.row.at - said.row.at) < _LONG_PAUSE:
                ties[episode_of[near]] += 1
        if ties and own not in ties:
            other, count = ties.most_common(1)[0]
            if (count > 1 or said.member in other.people) and other.lines[0].row.at <= said.row.at:
                episode_of[said] = other


def _turns_away(said: Said, episode: _Episode, rare: list[str]) -> bool:
    # A picture is about whatever its caption is.
    caption = said.sequel if said.row.kind == "media" and not said.link else None
    subject, first = (caption or said).cues.subject, episode.lines[0]
    pause = said.row.at - episode.lines[-1].row.at
    is_sequel = said.parent is not None and said.parent.sequel is said
    is_slight = len(subject) < 2 and not (pause >= _LONG_PAUSE and said.asks)
    if is_sequel or is_slight or not episode.stems:
        return False
    if said.member is first.member and cues.has("solved", said.words):
        return False
    if pause >= _LONG_PAUSE:
        is_back = set(first.cues.subject).intersection(subject) or first.member in said.addressed
        return not is_back and len(episode.stems.intersection(rare)) < 2
    if not episode.stems.isdisjoint(subject if len(episode.lines) < _SHORT else rare):
        return False
    if said.link:
        return not (said.answers and said.answers.asks and said.cues.addressed)
    is_new = said.member not in episode.people
    if caption:
        return is_new and episode.stems.isdisjoint(subject)
    if said.cues.asks or said.cues.opens:
        is_reply = said.cues.answers or (first.member in said.addressed and len(subject) < 4)
        is_fresh = is_new or pause >= _PAUSE or len(subject) > 3
        return is_fresh and not is_reply and not _echoes(said, episode)
    is_loose = not (said.addressed or said.cues.answers or (said.answers and said.answers.asks))
    return is_new and is_loose and len(subject) > 3 and len(episode.lines) >= _SHORT


def _echoes(said: Said, episode: _Episode) -> bool:
    """A Chinese word that is in no dictionary has no stem, but is still three characters alike."""
    runs = _THREE_HAN.findall(said.words[:100])
    return any(run in one.words for one in episode.lines[:_SHORT] for run in runs)
