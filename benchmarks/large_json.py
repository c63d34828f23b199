"""Peak memory of importing one Telegram export, as the file grows.

python benchmarks/large_json.py 50 500      # sizes in MB
"""

import argparse
import json
import random
import sys
import tempfile
from pathlib import Path

from harness import cost_of, print_table

WORDS = "the ferry leaves at nine bring gloves 明天 一起 吃饭 火锅 周末 price tomorrow".split()  # noqa: SIM905


def write_export(path: Path, megabytes: int) -> int:
    chance = random.Random(1)
    with path.open("wb") as out:
        out.write(b'{"name": "Ferry", "type": "private_group", "id": 1, "messages": [\n')
        count = 0
        while out.tell() < megabytes * 1e6:
            count += 1
            sender, text = (
                chance.randrange(8),
                " ".join(chance.choices(WORDS, k=chance.randint(1, 14))),
            )
            row = {
                "id": count,
                "type": "message",
                "date": "2020-01-01T00:00:00",
                "date_unixtime": str(1_577_836_800 + 40 * count),
                "from": f"Member {sender}",
                "from_id": f"user{sender}",
                "text": text,
                "text_entities": [{"type": "plain", "text": text}],
            } | ({"reply_to_message_id": count - 3} if count % 10 == 0 else {})
            out.write(b",\n" * (count > 1) + json.dumps(row, ensure_ascii=False, indent=1).encode())
        out.write(b"\n]}\n")
    return count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=int, nargs="+")
    rows = []
    for megabytes in parser.parse_args().sizes:
        with tempfile.TemporaryDirectory() as folder:
            export, home = Path(folder, "result.json"), Path(folder, "home")
            count = write_export(export, megabytes)
            kith = (sys.executable, "-m", "kith", "--home", home)
            cost = cost_of(*kith, "import", export, "--me", "user1")
        rows.append(
            [str(megabytes), f"{count:,}", f"{cost.megabytes:.0f}", f"{cost.cpu_seconds:.0f}"]
        )
    print_table(["File, MB", "Messages", "Peak memory, MB", "CPU s"], rows)


if __name__ == "__main__":
    main()
