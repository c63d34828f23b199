"""Import speed, memory, disk and start-up, beside PersonaMCP in the same run.

    python benchmarks/importing.py CORPUS

CORPUS holds `corpus/*.jsonl`, whose owner is "Owner", and two files of 100 later messages,
`incr-top.jsonl` and `incr-spread.jsonl`.
"""

import argparse
import tempfile
from pathlib import Path

from harness import PEER, PROJECT, cost_of, disk_megabytes, install, median_seconds, print_table


def measure(program: Path, home: Path, corpus: Path) -> dict[str, float]:
    command = (program, "--home", home)
    cost_of(*command, "init")
    cost_of(*command, "config", "set-name", "Owner")
    whole = cost_of(*command, "import", "json", corpus / "corpus")
    disk = disk_megabytes(home)
    top, spread = (
        cost_of(*command, "import", "json", corpus / f"incr-{name}.jsonl").seconds
        for name in ("top", "spread")
    )
    return {
        "Import, CPU s": whole.cpu_seconds,
        "Import, wall s": whole.seconds,
        "Import, peak memory MB": whole.megabytes,
        "Disk, MB": disk,
        "100 more in the busiest chat, s": top,
        "100 more over ten chats, s": spread,
        "`--help`, s": median_seconds(program, "--help"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        ours = measure(install(str(PROJECT), scratch / "a") / "kith", scratch / "kith", corpus)
        theirs = measure(install(PEER, scratch / "b") / "persona", scratch / "peer", corpus)
    print_table(
        ["", "Kith", "PersonaMCP", "Ratio"],
        [
            [name, f"{ours[name]:.2f}", f"{theirs[name]:.2f}", f"{theirs[name] / ours[name]:.1f}×"]
            for name in ours
        ],
    )


if __name__ == "__main__":
    main()
