"""Gives each line a parent."""

from collections.abc import Mapping, Sequence

from kith.groups.threads.lines import Line, Threads


def untangle(lines: Sequence[Line], names: Mapping[int, Sequence[str]]) -> Threads:
    """By reply link, else the last line of whoever is mentioned, else the speaker's own."""
    threads = Threads([], [], [], [])
    last: dict[int, int] = {}
    count = 0
    for index, line in enumerate(lines):
        is_linked = line.reply_to is not None and 0 <= line.reply_to < index
        parent = line.reply_to if is_linked else last.get((*line.mentions, line.speaker)[0])
        if line.kind == "notice" or (parent is not None and lines[parent].kind == "notice"):
            parent = None
        threads.thread_of.append(count if parent is None else threads.thread_of[parent])
        threads.parent.append(parent)
        threads.is_certain.append(is_linked and parent is not None)
        threads.addressed.append(line.mentions)
        count += parent is None
        last[line.speaker] = index
    return threads
