"""Kills Kith in the middle of its work, fills its disk, and takes away its right to write.

    python -m benchmarks.mishaps [--kills 144] [--every N] [--rooms 8] [--mount] [TASK ...]

Each trial is a forked process, so no moment is spent on starting Python. Afterwards `doctor` must
be clean, the store must hold every step that was acknowledged and no half of one, and taking the
work up again must end as an undisturbed run does, with no temporary file left. POSIX only.
`--mount` needs root, and uses a real small disk in place of a limit on the size of files.
"""

import argparse
import logging
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, suppress
from itertools import count
from pathlib import Path

from benchmarks.harness import print_table
from benchmarks.mishap_tasks import TASKS, Task
from kith import KithError, scratch
from tests.support import Files
from tests.upkeep.furnishing import opened

_REFUSED, _CRASHED = 1, 2
_NOBODY = 65_534
_WRITES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "tempfile.mkstemp", "subprocess.Popen")


def forked(work: Callable[[], None]) -> int:
    """In a process group of its own. It exits with `_REFUSED` after an error of Kith's."""
    sys.stdout.flush()
    if pid := os.fork():
        return pid
    code = 0
    try:
        os.setpgid(0, 0)
        work()
    except KithError:
        code = _REFUSED
    except BaseException:
        traceback.print_exc()
        code = _CRASHED
    os._exit(code)


def exit_code(pid: int) -> int:
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


class Bench:
    def __init__(self, task: Task, root: Path) -> None:
        self.task, self.template, self.folder = task, root / "template", root / "trial"
        self.template.mkdir(parents=True)
        self.folder.mkdir()
        task.prepare(self.template)
        self.stored = []
        with self.fresh():
            for step in (lambda kith: None, *task.steps()):
                with opened(self.folder / "home") as kith:
                    step(kith)
                    self.stored.append(task.stored(kith))
                    self.outcome = task.outcome(kith)
        with self.fresh():
            began = time.perf_counter()
            assert self.run() == (0, len(task.steps()))
            self.seconds = time.perf_counter() - began

    @contextmanager
    def fresh(self) -> Iterator[None]:
        for path in self.folder.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        shutil.copytree(self.template, self.folder, dirs_exist_ok=True)
        with chdir(self.folder):
            yield

    def run(
        self, first: Callable[[], object] = lambda: None, kill_after: float | None = None
    ) -> tuple[int, int]:
        """Returns the exit code, and how many steps were acknowledged."""
        heard, told = os.pipe()

        def work() -> None:
            first()
            os.write(told, b"!")
            for step in self.task.steps():
                with opened(self.folder / "home") as kith:
                    step(kith)
                    os.write(told, b".")

        pid = forked(work)
        os.close(told)
        with os.fdopen(heard, "rb", buffering=0) as pipe:
            pipe.read(1)
            if kill_after is not None:
                time.sleep(kill_after)
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(pid, signal.SIGKILL)
            return exit_code(pid), len(pipe.readall())

    def verify(self, acknowledged: int) -> None:
        home = self.folder / "home"
        with opened(home) as kith:
            problems = kith.upkeep.doctor().problems
            assert all(one.check == "restore" for one in problems), problems
            assert self.task.stored(kith) in self.stored[acknowledged : acknowledged + 2]
        self.task.check(self.folder, acknowledged)
        with opened(home) as kith:
            for step in self.task.steps()[acknowledged:]:
                step(kith)
            assert self.task.outcome(kith) == self.outcome, "it did not end as it should"
            kith.config.set("timezone", "UTC")  # Any later write clears the home of leftovers.
            found = kith.upkeep.doctor()
            assert (found.problems, found.warnings) == ((), ()), found
        self.task.check(self.folder, len(self.task.steps()))
        for left in self.folder.parent.parent.rglob(f"{scratch.PREFIX}*"):
            inside = filter(Path.is_file, [left, *left.rglob("*")])
            assert not any(path.stat().st_size for path in inside), f"{left} was left"

    def kill_at_random(self, chance: random.Random) -> None:
        """A process that finished first does not count."""
        while True:
            with self.fresh():
                code, acknowledged = self.run(kill_after=chance.uniform(0, self.seconds))
                if code:
                    assert code == -signal.SIGKILL
                    return self.verify(acknowledged)

    def kill_at_write(self, number: int) -> bool:
        """Just before its so-manieth change to a folder. False if there are fewer."""
        writes = count(1)

        def hook(event: str, arguments: object) -> None:
            if event in _WRITES and next(writes) == number:
                os.kill(os.getpid(), signal.SIGKILL)

        with self.fresh():
            code, acknowledged = self.run(lambda: sys.addaudithook(hook))
            if code:
                assert code == -signal.SIGKILL
                self.verify(acknowledged)
        return bool(code)

    def fill_disk(self, room: int, *, mount: bool) -> bool:
        """Whether the work was refused. With room enough it is not, and that does not count."""

        def limit() -> None:
            if not mount:
                resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        with _mounted(self.folder, "-t", "tmpfs", "-o", "size=64m", "tmpfs", when=mount):
            with self.fresh():
                ballast = self.folder / "ballast"
                ballast.write_bytes(
                    bytes(shutil.disk_usage(self.folder).free - room if mount else 0)
                )
                code, acknowledged = self.run(limit)
                assert code != _CRASHED, "a traceback"
                if (self.template / "home" / "kith.sqlite3").exists():
                    assert exit_code(forked(lambda: (limit(), self.read())[1])) == 0, "no reading"
                ballast.unlink()
                self.verify(acknowledged)
            return bool(code)

    def forbid_writing(self, *, mount: bool) -> None:
        def give_up_root() -> None:
            if os.getuid() == 0 and not mount:
                os.setuid(_NOBODY)

        with self.fresh():
            paths = [self.folder, *self.folder.rglob("*")]
            modes = {path: path.stat().st_mode for path in paths}
            with _mounted(self.folder, "--bind", "-o", "ro", str(self.folder), when=mount):
                for path in () if mount else paths:
                    path.chmod(0o555 if path.is_dir() else 0o444)
                os.chdir(self.folder)
                code, acknowledged = self.run(give_up_root)
                can_read = not (self.folder / "home" / "kith.sqlite3").exists() or not exit_code(
                    forked(lambda: (give_up_root(), self.read())[1])
                )
                os.chdir(self.folder.parent)
            os.chdir(self.folder)
            for path, mode in modes.items():
                path.chmod(mode)
            assert (code, acknowledged, can_read) == (_REFUSED, 0, True)
            self.verify(0)

    def read(self) -> None:
        with opened(self.folder / "home") as kith:
            assert kith.search("ferry").total and kith.recall("ferry").results
            assert kith.brief("Maya").person == "Maya"
            kith.preferences.prompt()


@contextmanager
def _mounted(folder: Path, *how: str, when: bool) -> Iterator[None]:
    if when:
        subprocess.run(["mount", *how, folder], check=True)
    try:
        yield
    finally:
        if when:
            subprocess.run(["umount", folder], check=True)


def trials(bench: Bench, options: argparse.Namespace, name: str) -> Counter[str]:
    done: Counter[str] = Counter()
    chance = random.Random(f"{options.seed} {name}")

    def attempt(kind: str, trial: Callable[[], object]) -> object:
        try:
            result = trial()
        except (AssertionError, KithError):
            print(f"{name}, {kind}, trial {done[kind] + 1}:\n{traceback.format_exc()[-1500:]}")
            done["faults"] += 1
            result = True
        done[kind] += result is not False
        return result

    for _ in range(-(-options.kills // len(options.tasks))):
        attempt("random", lambda: bench.kill_at_random(chance))
    for number in count(1, options.every) if options.every else ():
        if not attempt("write", lambda number=number: bench.kill_at_write(number)):
            break
    largest = sum(path.stat().st_size for path in bench.folder.rglob("*") if path.is_file())
    for number in range(options.rooms):
        room = int(largest * chance.random() ** 2) if number or options.rooms == 1 else 0
        attempt("full", lambda room=room: bench.fill_disk(room, mount=options.mount))
    attempt("read-only", lambda: bench.forbid_writing(mount=options.mount))
    return done


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=list(TASKS))
    parser.add_argument("--kills", type=int, default=144)
    parser.add_argument("--every", type=int, help="also kill at every Nth change to a folder")
    parser.add_argument("--rooms", type=int, default=8, help="sizes of the disk for each task")
    parser.add_argument("--mount", action="store_true")
    parser.add_argument("--size", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    logging.getLogger("kith").setLevel(logging.ERROR)
    rows, kinds = [], ("random", "write", "full", "read-only", "faults")
    with tempfile.TemporaryDirectory() as made:
        root = Path(made).resolve()
        root.chmod(0o755)
        os.environ |= {"HOME": str(root), "XDG_CONFIG_HOME": str(root)}
        for name in options.tasks:
            task = TASKS[name](Files(root / name / "files"), options.size)
            bench = Bench(task, root / name)
            if (bench.folder / "home" / "kith.sqlite3").exists() and name != "create":
                bench.read()  # Loads what a user with no right to Kith's source could not.
            done = trials(bench, options, name)
            rows.append([name, *(str(done[kind]) for kind in kinds)])
            shutil.rmtree(root / name)
    headings = ["Kills at random", "Kills at a write", "Full disks", "Read-only", "Faults"]
    print_table(["Task", *headings], rows)
    sys.exit(any(row[-1] != "0" for row in rows))


if __name__ == "__main__":
    main()
