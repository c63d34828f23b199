import json

import pytest

from tests.sources.support import read, write

HEADER = "14/03/2025, 21:05 - Teo: "
HEAD_BYTES = 256 * 1024
MESSAGE = {"sender": "Teo", "text": "hi", "timestamp": "2025-03-14T21:05:00Z"}


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("utf-8", "café"), ("cp1252", "un café à côté"), ("gbk", "明天下午去量房吧")],
)
def test_text_that_is_plain_ascii_for_long_is_decoded_by_what_follows(tmp_path, encoding, text):
    chat = f"{HEADER}{'so on ' * 200}\n" * 300 + f"{HEADER}{text}\n"

    assert read(write(tmp_path, "a.txt", chat, encoding)).readings[-1].text == text


@pytest.mark.parametrize("letter", "éñßł€中😀")
@pytest.mark.parametrize("padding", [1, HEAD_BYTES - len(HEADER) - 1])
def test_one_letter_is_enough_for_utf8_even_where_the_head_cuts_it(tmp_path, letter, padding):
    text = "a" * padding + letter
    result = read(write(tmp_path, "a.txt", f"{HEADER}{text}\n"))

    assert (result.readings[0].text[-2:], result.warnings) == (text[-2:], [])


@pytest.mark.parametrize("half", ["\ud83d", "\ude00"])
@pytest.mark.parametrize("layout", ["{0}\n{0}\n", "[{0}]"])
def test_half_an_emoji_in_json_costs_only_itself(tmp_path, half, layout):
    row = json.dumps(MESSAGE | {"text": f"😀 \\ud83d {half}好"})

    text = read(write(tmp_path, "a.json", layout.format(row))).readings[0].text

    assert text == "😀 \\ud83d \ufffd好"


def test_emoji_stay_whole_across_the_chunks_of_a_long_document(tmp_path):
    texts = ["😀" * 30_000, 'a,"😀\\' * 30_000]
    path = write(tmp_path, "a.json", json.dumps([MESSAGE | {"text": text} for text in texts]))

    assert [reading.text for reading in read(path).readings] == texts


@pytest.mark.parametrize("layout", ["{0}\n{0}\n", "[{0}]"])
def test_a_whole_number_written_with_a_point_is_the_same_id(tmp_path, layout):
    row = json.dumps(MESSAGE | {"id": 5.0})

    assert read(write(tmp_path, "a.json", layout.format(row))).readings[0].id == "5"


def test_basic_iso_8601_is_a_time(tmp_path):
    path = write(tmp_path, "a.json", [MESSAGE | {"timestamp": "20250314T220500+0100"}])

    assert read(path).texts == [["Teo", "2025-03-14T21:05", "hi"]]


@pytest.mark.parametrize(
    "extra",
    [
        {"is_from_me": True},
        {"local_id": 1, "content": "hi"},
        {"type": "message", "date": "2025-03-14", "from": "Teo", "id": 1},
        {"ts": "1741986300.0001", "user": "Teo", "type": "message"},
        {"role": "user", "content": "hi", "author": "Teo", "body": "hi", "date": "2025-03-14"},
        {"uuid": "a", "created_at": "2025-03-14", "reactions": [], "attachments": []},
    ],
)
@pytest.mark.parametrize("layout", ["{0}\n{0}\n", "[{0}]", '{{"messages": [{0}]}}'])
def test_other_formats_keys_do_not_turn_generic_json_into_theirs(tmp_path, extra, layout):
    result = read(write(tmp_path, "a.json", layout.format(json.dumps(MESSAGE | extra))))

    assert (result.formats, result.texts[0]) == ({"json"}, ["Teo", "2025-03-14T21:05", "hi"])
