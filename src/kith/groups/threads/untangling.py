"""Gives each line in turn a parent: the one that the source gives, else the best by the signs."""

from collections.abc import Mapping, Sequence

from kith.groups.threads.cues import Cues, read_cues
from kith.groups.threads.lines import Line, Threads
from kith.groups.threads.links import given_parents, sign_up_parents
from kith.groups.threads.signs import Signs
from kith.groups.threads.talk import Talk


def untangle(lines: Sequence[Line], names: Mapping[int, Sequence[str]]) -> Threads:
    """`lines` are in the order of the chat, and `names` has what each speaker is called."""
    return untangle_read(lines, read_cues(lines, names))


def untangle_read(lines: Sequence[Line], cues: Sequence[Cues]) -> Threads:
    """For a caller who needs the cues too."""
    given, sign_ups = given_parents(lines), sign_up_parents(lines)
    talk = Talk(lines, cues)
    signs = Signs(talk)
    for index, line in enumerate(lines):
        if index in given:
            talk.add(given[index].parent)
        elif index in sign_ups:
            talk.add(sign_ups[index])
        else:
            talk.add(None if line.kind == "notice" else _infer(index, talk, signs))
    return Threads(
        thread_of=talk.thread_of,
        parent=talk.parent,
        is_certain=[index in given and given[index].is_certain for index in range(len(lines))],
        addressed=[one.addressed for one in cues],
    )


def _infer(index: int, talk: Talk, signs: Signs) -> int | None:
    votes = signs.votes(index)
    weights: dict[int, float] = {}
    for earlier, weight in votes:
        thread = talk.thread_of[earlier]
        weights[thread] = weights.get(thread, 0) + weight
    best = max(weights, key=weights.__getitem__, default=None)
    if best is None or weights[best] <= signs.of_a_start(index):
        return None
    candidates = [earlier for earlier, _ in votes if talk.thread_of[earlier] == best]
    return _answered(index, candidates, talk)


def _answered(index: int, candidates: list[int], talk: Talk) -> int:
    """The latest line of whoever is addressed, else the latest that is more than a reaction."""
    addressed = talk.cues[index].addressed
    if theirs := [one for one in candidates if talk.lines[one].speaker in addressed]:
        return max(theirs)
    latest = max(candidates)
    cause, speaker = talk.parent[latest], talk.lines[index].speaker
    if cause is None or speaker in (talk.lines[latest].speaker, talk.lines[cause].speaker):
        return latest
    is_aside = talk.lines[latest].speaker != talk.lines[cause].speaker
    return cause if is_aside and talk.cues[latest].is_reaction else latest
