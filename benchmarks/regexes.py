"""Finds the regular expressions whose time grows faster than their input. POSIX only.

    python benchmarks/regexes.py [--all]

It notes every pattern that Kith compiles, and the longest text that each is given, while it reads
the fuzzer's seeds with long runs put into them, and chats of long messages. Then it times each on
hostile lines. A pattern that grows faster than its line is listed with its cost at that longest
text, or at a million characters if nothing cut the text short. The run fails if that is a second
or more. `--all` also lists those whose input is bounded, and the places that were not reached.
"""

import ast
import importlib
import math
import re
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import regex
from harness import PROJECT, print_table
from hostile_lines import Line, lines_for

sys.path.insert(0, str(PROJECT))

SOURCE = PROJECT / "src" / "kith"
_METHODS = ("search", "match", "fullmatch", "finditer", "findall", "split", "sub", "subn")
#: Longer than any bound of Kith's on what a rule reads.
_LONG = 30_000
_A_LINE = 1_000_000
_SHORT = 1_000
_MOST_LINES = 1_000
_SLOW_SECONDS = 1.0


class Watched:
    """Stands in for a compiled pattern, and notes the longest text of each way of using it."""

    def __init__(self, compiled: Any, place: str) -> None:
        self.compiled, self.place = compiled, place
        self.longest: dict[str, int] = {}

    def __eq__(self, other: object) -> bool:
        return other is self or other is self.compiled

    def __hash__(self) -> int:
        return hash(self.compiled)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self.compiled, name)
        return partial(self._call, name, found) if name in _METHODS else found

    def _call(self, name: str, method: Callable[..., Any], *given: Any, **named: Any) -> Any:
        text, *span = given[1:2] if name.startswith("sub") else given[: 1 if name == "split" else 3]
        length = min([len(text), *span[1:]]) - (span[0] if span else 0)
        way = name if name.endswith("match") else "findall"
        self.longest[way] = max(self.longest.get(way, 0), length)
        return method(*given, **named)


def watch() -> dict[tuple[str, Any, int], Watched]:
    """To be called before Kith is imported."""
    seen: dict[tuple[str, Any, int], Watched] = {}

    def stand_in(name: str, usual: Any, compile_: Any) -> Callable[..., Any]:
        def call(pattern: Any, *given: Any, **named: Any) -> Any:
            caller = sys._getframe(1)
            if not caller.f_code.co_filename.startswith(str(SOURCE)):
                return usual(getattr(pattern, "compiled", pattern), *given, **named)
            place = f"{Path(caller.f_code.co_filename).relative_to(SOURCE)}:{caller.f_lineno}"
            texts = {"compile": 0, "sub": 2, "subn": 2}.get(name, 1)
            flags = named.pop("flags", given[texts] if given[texts:] else 0)
            key = (place, pattern, flags)
            one = seen.get(key) or seen.setdefault(key, Watched(compile_(pattern, flags), place))
            return getattr(one, name)(*given[:texts], **named) if texts else one

        return call

    for module in (re, regex):
        compile_ = module.compile
        for name in ("compile", *_METHODS):
            setattr(module, name, stand_in(name, getattr(module, name), compile_))
    return seen


def exercise() -> None:
    import long_messages

    from tests.fuzz.bench import Bench
    from tests.fuzz.mutations import stretched
    from tests.fuzz.targets import TARGETS, outcomes

    for path in sorted({place.partition(".py:")[0] for place in places_in_the_source()}):
        with suppress(ImportError):  # It is of an extra, and counts as not reached.
            importlib.import_module(".".join(("kith", *Path(path).parts)).removesuffix(".__init__"))
    for filling in ("a", "好", "i prefer tea, 预算20万。明天发你? "):
        long_messages.cpu_seconds(filling, _LONG)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch))
        for name, target in TARGETS.items():
            for seed in target.seeds(bench) if name != "import" else ():
                for content in (seed.content, *stretched(seed.content, _LONG)):
                    outcomes(bench, target, seed._replace(content=content))


def places_in_the_source() -> Iterator[str]:
    for path in sorted(SOURCE.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Call(ast.Attribute(ast.Name("re" | "regex"), name)) if name != "escape":
                    yield f"{path.relative_to(SOURCE)}:{node.lineno}"


@contextmanager
def _at_most(seconds: float) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, stop)
    with suppress(TimeoutError):
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _seconds(one: Watched, way: str, line: Line, length: int) -> float:
    text = line.of_length(length)
    given = text.encode() if isinstance(one.compiled.pattern, bytes) else text
    started = time.thread_time()
    with _at_most(2 * _SLOW_SECONDS):
        getattr(one.compiled, way)(given)
    return time.thread_time() - started


def worst(one: Watched, way: str) -> tuple[float, Line] | None:
    """The most seconds at its longest text, if any line makes it grow faster than the line."""
    pattern = one.compiled.pattern
    lines = lines_for(
        pattern.decode() if isinstance(pattern, bytes) else pattern, one.compiled.flags
    )
    lines = Random(0).sample(lines, min(len(lines), _MOST_LINES))
    timed = sorted((_seconds(one, way, line, _SHORT), line) for line in lines)
    for short, line in reversed(timed[-5:]):
        if short < _SLOW_SECONDS and not all(_is_growing(one, way, line) for _ in range(2)):
            continue
        longest = one.longest.get(way, _SHORT)
        return _seconds(one, way, line, _A_LINE if longest >= 0.9 * _LONG else longest), line
    return None


def _is_growing(one: Watched, way: str, line: Line) -> bool:
    short, long = (_seconds(one, way, line, length) for length in (_SHORT, 6 * _SHORT))
    return long > _SLOW_SECONDS or (long > 0.002 and math.log(long / short, 6) > 1.5)


def main() -> None:
    seen = watch()
    exercise()
    rows, slow = [], 0
    for one in list(seen.values()):
        for way in one.longest or ["findall"]:
            if found := worst(one, way):
                seconds, line = found
                slow += seconds >= _SLOW_SECONDS
                if seconds >= _SLOW_SECONDS or "--all" in sys.argv:
                    shown = f"{line.opening!r} + {line.repeated!r} * n"
                    longest = str(one.longest.get(way, "unused"))
                    rows.append([one.place, way, longest, f"{seconds:.2f}", shown])
    print_table(["Place", "Use", "Longest text", "Seconds", "Line"], rows)
    missed = sorted(set(places_in_the_source()) - {one.place for one in seen.values()})
    print(f"\n{len(seen):,} patterns, of which {slow} are slow; {len(missed)} places not reached")
    if "--all" in sys.argv:
        print(*missed, sep="\n")
    sys.exit(bool(slow))


if __name__ == "__main__":
    main()
