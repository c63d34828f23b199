"""However an export is cut into overlapping pieces, and in whatever order they come."""

import json
import random
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from kith import Kith
from kith.ledger import spool

FILLERS = ("ok", "ok", "好的", "哈哈", "?")
SEEDS = range(25)


def conversation(chance, senders):
    """Bursts within one minute, full of repeats, with every third message one of a kind."""
    moment = datetime(2025, 3, 13, 9, tzinfo=UTC)
    rows = []
    for number in range(chance.randint(20, 60)):
        moment += timedelta(seconds=chance.choice((0, 0, 0, 1, 7, 20, 70, 5000)))
        if number % 3:
            rows.append((moment, chance.choice(senders), chance.choice(FILLERS)))
        else:
            rows.append(
                (moment, senders[number // 3 % len(senders)], f"第{number}条 is unlike others")
            )
    return rows


def overlapping_cuts(chance, length):
    points = sorted(chance.sample(range(6, length - 6, 4), chance.randint(1, 2)))
    cuts = [
        (max(0, start - chance.randint(2, 5)), min(length, end + chance.randint(2, 5)))
        for start, end in pairwise([0, *points, length])
    ]
    cuts += chance.sample(cuts, 1)
    chance.shuffle(cuts)
    return cuts


def telegram(files, rows, start):
    messages = [
        {
            "id": start + number,
            "type": "message",
            "date": f"{moment:%Y-%m-%dT%H:%M:%S}",
            "date_unixtime": str(int(moment.timestamp())),
            "from": sender,
            "from_id": f"user{ord(sender[0])}",
            "text": words,
        }
        for number, (moment, sender, words) in enumerate(rows, 1)
    ]
    chat = {"name": "Ferry", "type": "private_group", "id": 5, "messages": messages}
    return files.write("result.json", chat)


WRITERS = {
    "minutes and no ids": lambda files, rows, start: files.whatsapp(rows),
    "seconds and no ids": lambda files, rows, start: files.jsonl(rows),
    "an id for the chat": lambda files, rows, start: files.jsonl(rows, "c1"),
    "ids for everything": lambda files, rows, start: files.jsonl(rows, "c1", start + 1),
    "row numbers for ids": lambda files, rows, start: files.jsonl(rows, "c1", 1),
    "telegram": telegram,
}


@pytest.mark.parametrize("writer", WRITERS)
def test_pieces_in_any_order_give_the_whole_and_undo_leaves_the_rest(tmp_path, files, writer):
    for seed in SEEDS:
        chance = random.Random(seed)
        rows = conversation(chance, ("Nora", "Teo", "Ida")[: chance.randint(2, 3)])
        cuts = overlapping_cuts(chance, len(rows))
        with Kith(tmp_path / str(seed)) as kith:
            results = [
                kith.imports.add(WRITERS[writer](files, rows[a:b], a), me="Nora", observer=True)
                for a, b in cuts
            ]
            assert stored(kith) == [row[1:] for row in rows], seed
            assert sum(result.added for result in results) == len(rows), seed
            assert kith.stats().conversations == 1, seed
            assert len(kith.people.list()) == len({sender for _, sender, _ in rows}), seed

            withdrawn = chance.randrange(len(cuts))
            kith.imports.undo(results[withdrawn].import_id)
            held = {n for index, cut in enumerate(cuts) if index != withdrawn for n in range(*cut)}
            assert stored(kith) == [rows[n][1:] for n in sorted(held)], seed
            assert kith.search("unlike").total == sum(n % 3 == 0 for n in held), seed
            assert kith.stats().messages == len(held), seed


def stored(kith):
    return [(message.sender, message.text) for message in kith.messages.list()]


@pytest.mark.parametrize("arrangement", ["sorted", "shuffled", "newest first"])
def test_a_file_larger_than_the_buffers_comes_out_in_order(kith, files, monkeypatch, arrangement):
    monkeypatch.setattr(spool, "_BUFFER_WEIGHT", 5_000)
    monkeypatch.setattr(spool, "_BLOCK_READINGS", 4)
    monkeypatch.setattr(spool, "_WINDOW_READINGS", 7)
    rows = [
        {
            "sender_name": "Nora",
            "content": f"m{n}",
            "timestamp_ms": 1741942800_000 + n // 3 * 25_000,
        }
        for n in range(300)
    ]
    expected = [row["content"] for row in rows]
    if arrangement == "newest first":
        thread = {"participants": [{"name": "Nora"}], "thread_path": "inbox/a_1", "title": "A"}
        path = files.write("message_1.json", json.dumps(thread | {"messages": rows[::-1]}))
    else:
        if arrangement == "shuffled":
            random.Random(1).shuffle(rows)
            expected = [row["content"] for row in sorted(rows, key=lambda row: row["timestamp_ms"])]
        path = files.records(
            {"sender": "Nora", "text": row["content"], "timestamp": row["timestamp_ms"]}
            for row in rows
        )

    kith.imports.add(path, me="Nora")

    assert [message.text for message in kith.messages.list()] == expected
    assert kith.imports.add(path).added == 0
