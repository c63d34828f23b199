"""Rendered 20-screen scrolls, shuffled, read by the real reader and joined.

    python benchmarks/screen_scroll.py [--scrolls 8] [--first-seed 3000]

Each has its own device, theme, scaling and language, and screens that overlap by 25 to 50%.
A message is known by its place in the picture, so a misread one is neither lost nor doubled.
Seeds below 3000 were used to find faults, so they flatter.
"""

import argparse
import random
import sys
import time
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from harness import PROJECT, print_table

from kith.screens import pixels, titles
from kith.screens.joining import join
from kith.screens.screen import Screen
from kith.text import slips

sys.path.insert(0, str(PROJECT))
from tests.screens.render import Scroll, any_look, conversation

SCREENS = 20


def rendered(seed: int) -> list:
    rng = random.Random(seed)
    language = "en" if seed % 4 == 3 else "zh"
    chat = conversation(seed, 220, language=language, group=seed % 3 == 2, beginning=True)
    scroll = Scroll(chat, any_look(seed))
    offsets = [0]
    while len(offsets) < SCREENS:
        offsets.append(offsets[-1] + round(scroll.pane_height * rng.uniform(0.5, 0.75)))
    # The chat ends with the last message that the last screen shows whole.
    count = max(seen.index for seen in scroll.shot(offsets[-1]).visible if not seen.cut_below) + 1
    scroll = Scroll(replace(chat, messages=chat.messages[:count]), scroll.look)
    rng.shuffle(offsets)
    return [scroll.shot(min(offset, scroll.last_offset)) for offset in offsets]


def screen_of(shot) -> Screen | None:
    try:
        return pixels.read(shot.image)
    except pixels.NotAChatError:
        return None


def measure(seed: int) -> tuple[str, Counter[str]]:
    shots = rendered(seed)
    chat, look = shots[0].chat, shots[0].look
    screens = [(shot, screen) for shot in shots if (screen := screen_of(shot))]
    shots = [shot for shot, _ in screens]
    read = [titles.shot_of(shot.image, screen) for shot, screen in screens]
    started = time.process_time()
    capture = join(read, [chat.title])
    tally = Counter({"join ms": round(1000 * (time.process_time() - started))})
    found = []
    for message in capture.messages:
        middle = (message.box.top + message.box.bottom) / 2
        there = [s for s in shots[message.screen].visible if s.box.top <= middle <= s.box.bottom]
        if not there:
            tally["invented"] += 1
            continue
        found.append(there[0].index)
        tally["wrong speaker"] += message.reading.is_me != there[0].message.is_me
        tally["misread"] += not slips.alike(message.reading.text, there[0].message.text)
    tally["messages"] = len(chat.messages)
    tally["lost"] = len(chat.messages) - len({*found})
    tally["doubled"] = len(found) - len({*found})
    tally["out of order"] = sum(a > b for a, b in pairwise(found))
    tally["screens refused"] = SCREENS - len(shots)
    tally["gaps"] = capture.gaps
    return f"{seed}: {look.device}, {look.theme}, {look.scale:.0%}", tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scrolls", type=int, default=8)
    parser.add_argument("--first-seed", type=int, default=3000)
    options = parser.parse_args()
    results = [measure(options.first_seed + number) for number in range(options.scrolls)]
    results.append(("all", sum((tally for _, tally in results), Counter())))
    columns = ["messages", "lost", "doubled", "out of order", "gaps", "invented"]
    columns += ["wrong speaker", "misread", "screens refused", "join ms"]
    rows = [[name, *(str(tally[column]) for column in columns)] for name, tally in results]
    print_table(["scroll", *columns], rows)


if __name__ == "__main__":
    main()
