"""Reads the labelled chats, and scores threads against their labels."""

from collections import Counter
from pathlib import Path

from kith.groups.threads import Line
from kith.sources.wechat_text import is_placeholder

CASES = sorted(Path(__file__).parent.glob("*.txt"))


def read_chat(script):
    """The lines, the speakers' names and the labels."""
    lines, speakers, labels = [], {}, []
    for row in script.strip().splitlines():
        head, text = row.strip().split("|", 1)
        label, time, name = head.split(" ", 2)
        hour, minute = map(int, time.split(":"))
        quoted, text = text[1:].split("」", 1) if text.startswith("「") else ("", text)
        kind = "notice" if name == "*" else "media" if is_placeholder(text) else "text"
        speaker = speakers.setdefault(name, len(speakers))
        at = (hour * 60 + minute) * 60_000
        lines.append(Line(speaker, text.replace("\\n", "\n"), at, kind, quoted=quoted))
        labels.append(label)
    return lines, {speaker: [name] for name, speaker in speakers.items()}, labels


def one_to_one(labels, found):
    """How many lines agree when each thread is paired with at most one label, at best."""
    shared = {}
    for (label, thread), count in Counter(zip(labels, found, strict=True)).items():
        shared.setdefault(label, {})[thread] = count
    label_of = {}
    return sum(_pair(label, shared, label_of) for label in shared)


def _pair(new, shared, label_of):
    """Adds a label to a best pairing by the chain of swaps that gains most. Returns the gain."""
    chains = {new: (0, [])}
    best = (0, [])
    waiting = [new]
    while waiting:
        label = waiting.pop(0)
        gain, chain = chains[label]
        for thread, count in shared[label].items():
            holder = label_of.get(thread)
            lost = 0 if holder is None else shared[holder][thread]
            longer = (gain + count - lost, [*chain, (thread, label)])
            if holder is not None:
                if holder in chains and chains[holder][0] >= longer[0]:
                    continue
                chains[holder] = longer
                waiting.append(holder)
            best = max(best, longer, key=lambda option: option[0])
    label_of.update(best[1])
    return best[0]
