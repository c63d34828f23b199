"""Reads rendered chat screens, and times rapidocr's defaults on the same images.

    python benchmarks/screens.py [COUNT] [--first-seed N] [--no-peer] [--faults]

It exits with 1 if a target is missed.
"""

import argparse
import os
import sys
import time

from harness import PROJECT, print_table
from rapidocr import RapidOCR

from kith.screens import pixels
from kith.screens.screen import Screen, Title

sys.path.insert(0, str(PROJECT))
from tests.screens.render import any_shot
from tests.screens.render.scoring import Score


def read(shot):
    try:
        return pixels.read(shot.image)
    except pixels.NotAChatError:
        return Screen(title=Title(state="absent"), bubbles=(), discards=(), pane=shot.pane)


def timed(call, argument):
    started = time.process_time()
    return call(argument), time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("count", type=int, nargs="?", default=200)
    parser.add_argument("--first-seed", type=int, default=30_000)
    parser.add_argument("--no-peer", action="store_true", help="do not time rapidocr's defaults")
    parser.add_argument("--faults", action="store_true", help="list each fault with its seed")
    options = parser.parse_args()

    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    peer = None if options.no_peer else RapidOCR(params={"Global.log_level": "error"})
    # Neither is charged for loading its models.
    warm_up = any_shot(5)
    read(warm_up)
    if peer:
        peer(warm_up.image)

    score, own_seconds, peer_seconds = Score(), 0.0, 0.0
    for seed in range(options.first_seed, options.first_seed + options.count):
        shot, known = any_shot(seed), len(score.faults)
        screen, seconds = timed(read, shot)
        score.add(shot, screen)
        own_seconds += seconds
        peer_seconds += timed(peer, shot.image)[1] if peer else 0
        for fault in score.faults[known:] if options.faults else ():
            print(f"seed {seed}: {fault}", flush=True)

    speakers = score.right_speakers / score.bubbles
    characters = 1 - score.wrong_characters / score.characters
    results = [
        ("Speaker right", f"{speakers:.2%} of {score.bubbles:,}", "99.9%", speakers >= 0.999),
        ("Characters", f"{characters:.2%} of {score.characters:,}", "99%", characters >= 0.99),
        ("Given as a message, and not one", str(score.invented), "0", score.invented == 0),
        ("CPU seconds a screen", f"{own_seconds / options.count:.2f}", "", True),
    ]
    if peer:
        share = own_seconds / peer_seconds
        measured = f"{share:.0%} of {peer_seconds / options.count:.2f}"
        results.append(("Beside rapidocr's defaults", measured, "50%", share <= 0.5))
    print_table([f"{options.count} screens", "Measured", "Target"], [r[:3] for r in results])
    return 0 if all(met for *_, met in results) else 1


if __name__ == "__main__":
    sys.exit(main())
