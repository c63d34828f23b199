"""Reads files through detection and a source, without a store."""

import json
from datetime import UTC, datetime
from pathlib import Path

from kith.sources import ReadOptions, detect, walk

SAMPLES = Path(__file__).parent.parent / "samples"
CASES = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))


class Result:
    def __init__(self):
        self.formats, self.warnings, self.pairs = set(), [], []

    @property
    def chats(self):
        return list(dict.fromkeys(chat for chat, _ in self.pairs))

    @property
    def readings(self):
        """Oldest first, with ties as the ledger settles them."""
        ordered = sorted(
            enumerate(self.pairs),
            key=lambda item: (
                item[1][1].time.ms if item[1][1].time else 0,
                -item[0] if item[1][0].newest_first else item[0],
            ),
        )
        return [reading for _, (_, reading) in ordered]

    @property
    def texts(self):
        return [[r.sender, minute(r.time), r.text] for r in self.readings if r.kind == "text"]

    @property
    def kinds(self):
        return [reading.kind for reading in self.readings]


def minute(time):
    return time and datetime.fromtimestamp(time.ms / 1000, UTC).strftime("%Y-%m-%dT%H:%M")


def read(path, **options):
    result = Result()
    with walk.files_of(Path(path)) as files:
        for file in files:
            with detect.faults_of(file):
                source = detect.source_of(file, detect.sources_for(None), alone=len(files) == 1)
                if source:
                    result.formats.add(source.name)
                    result.pairs += source.read(file, ReadOptions(**options))
            result.warnings += file.warnings
    return result


def write(folder, name, content, encoding="utf-8"):
    """Writes text as it is, and anything else as JSON."""
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    path.write_bytes(text.encode(encoding))
    return path
