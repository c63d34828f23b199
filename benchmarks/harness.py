"""What the benchmarks share: fresh installations, and the cost of a process. POSIX only."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
PEER = "personamcp==0.1.0"


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def install(requirement: str, folder: Path) -> Path:
    """Installs into an environment of its own, as a user would. Returns the folder of commands."""
    uv = shutil.which("uv") or str(PROJECT / ".tools" / "bin" / "uv")
    subprocess.run([uv, "venv", "-q", "--clear", "--python", sys.executable, folder], check=True)
    options = ["--compile-bytecode", "--reinstall-package", "kith-memory", "--python", folder]
    subprocess.run([uv, "pip", "install", "-q", *options, requirement], check=True)
    return folder / "bin"


def cost_of(*command: str | Path) -> Cost:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return Cost(
        time.perf_counter() - started,
        usage.ru_utime + usage.ru_stime,
        usage.ru_maxrss * bytes_per_unit / 1e6,
    )


def median_seconds(*command: str | Path, runs: int = 15) -> float:
    return statistics.median(cost_of(*command).seconds for _ in range(runs))


def disk_megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def print_table(headings: list[str], rows: list[list[str]]) -> None:
    for cells in (headings, ["---"] * len(headings), *rows):
        print(f"| {' | '.join(cells)} |")
