"""Fuzzes the table of targets, guided by coverage, and goes on past each fault.

    python -m tests.fuzz.by_atheris FOLDER SECONDS [TARGET...]

FOLDER keeps the corpus for the next run, and the input and traceback of each kind of fault.
"""

import signal
import sys
import tempfile
import traceback
from pathlib import Path
from random import Random

import atheris

_SLOW_SECONDS = 10
_MOST_MEGABYTES = 2000
_MOST_BYTES = 50_000


def main(folder, seconds, *names):
    corpus = Path(folder).absolute() / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    from tests.fuzz.bench import Bench
    from tests.fuzz.mutations import mutated
    from tests.fuzz.targets import TARGETS, outcomes

    bench = Bench(Path(tempfile.mkdtemp(dir=corpus.parent)))
    # An input's first byte says which seed it stands in for.
    cases = [(name, seed) for name in names or TARGETS for seed in TARGETS[name].seeds(bench)]
    for number, (_, seed) in enumerate(cases):
        (corpus / f"seed-{number}").write_bytes(bytes([number]) + seed.content)

    def try_one(data):
        name, seed = cases[data[0] % len(cases)] if data else cases[0]
        signal.setitimer(signal.ITIMER_VIRTUAL, _SLOW_SECONDS)
        try:
            outcomes(bench, TARGETS[name], seed._replace(content=data[1:]))
        except (Exception, _Hang) as error:
            _keep(corpus.parent, name, seed._replace(content=data[1:]), error)

    def mutate(data, most, entropy):
        random, most = Random(entropy), most - 1
        if random.random() < 0.3:
            return data[:1] + atheris.Mutate(data[1:], most)
        return data[:1] + mutated(data[1:], random)[:most]

    signal.signal(signal.SIGVTALRM, _hang)
    limits = f"-max_total_time={seconds} -rss_limit_mb={_MOST_MEGABYTES} -max_len={_MOST_BYTES}"
    options = [*limits.split(), "-len_control=0", f"-artifact_prefix={corpus.parent}/"]
    atheris.Setup([sys.argv[0], *options, str(corpus)], try_one, custom_mutator=mutate)
    atheris.Fuzz()


class _Hang(BaseException):
    """No handler of Kith's may take it for a fault of the input."""


def _hang(*_):
    raise _Hang


def _keep(folder, target, seed, error):
    frames = traceback.extract_tb(error.__traceback__)
    last = [one for one in frames if "kith" in Path(one.filename).parts][-1:] or frames[-1:]
    place = folder / f"{type(error).__name__}-{Path(last[0].filename).stem}-{last[0].lineno}"
    if not place.exists():
        place.mkdir()
        (place / "input").write_bytes(seed.content)
        lines = [f"{target} {seed.name}\n", *traceback.format_exception(error)]
        (place / "traceback").write_text("".join(lines), "utf-8", "backslashreplace")


if __name__ == "__main__":
    # Kith imports its parts late, so the whole run is within this.
    with atheris.instrument_imports(include=["kith"]):
        main(*sys.argv[1:])
