from copy import deepcopy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kith.sources.assistant_files import kind_of, violations, warnings

WHEN = "2026-04-18T09:30:00"
SOUND = {
    "chat_records": {
        "status": "success",
        "contact": "王姐",
        "count": 1,
        "timestamp": WHEN,
        "messages": [{"content": "在吗", "time": "09:05", "is_from_me": False}],
    },
    "knowledge_base": {
        "samples": [{"input": "好的", "output": "嗯", "intent": "confirm"}],
        "intents": {"ask price": {"patterns": ["多少钱"], "responses": []}},
    },
    "analysis": {
        "status": "success",
        "total_messages": 3,
        "keywords": [{"word": "报价", "score": 1}],
        "intents": {"distribution": {}, "percentages": {"a": 33.3, "b": 33.3, "c": 33.3}},
    },
    "reply_history": [
        {
            "id": "req_20260418093000",
            "timestamp": f"{WHEN}.123456+08:00",
            "candidates": [{"text": "好", "confidence": 0.7}],
            "status": "audited_approve",
            "audit_result": {"decision": "approve", "selected_reply": "好", "ready_to_send": True},
        }
    ],
}
GONE = object()


def changed(kind, keys, value):
    holder = document = deepcopy(SOUND[kind])
    for key in keys[:-1]:
        holder = holder[key]
    holder[keys[-1]] = value
    if value is GONE:
        del holder[keys[-1]]
    return document


@pytest.mark.parametrize("kind", SOUND)
def test_a_sound_file_is_told_by_its_content_and_passes(kind):
    document = SOUND[kind]

    assert (kind_of(document), violations(document, kind), warnings(document, kind)) == (
        kind,
        [],
        [],
    )


@pytest.mark.parametrize(
    ("kind", "keys", "value", "path"),
    [
        ("chat_records", ("messages", 0, "content"), "", "$.messages[0].content"),
        ("chat_records", ("messages", 0, "is_from_me"), 1, "$.messages[0].is_from_me"),
        ("chat_records", ("messages", 0, "time"), "9:05", "$.messages[0].time"),
        ("chat_records", ("messages", 0, "time"), "24:00", "$.messages[0].time"),
        ("chat_records", ("messages",), GONE, "$.messages"),
        ("knowledge_base", ("samples", 0, "input"), GONE, "$.samples[0].input"),
        ("knowledge_base", ("samples", 0, "intent"), "haggle", "$.samples[0].intent"),
        (
            "knowledge_base",
            ("intents", "ask price", "patterns"),
            [],
            '$.intents["ask price"].patterns',
        ),
        ("analysis", ("total_messages",), -1, "$.total_messages"),
        ("analysis", ("total_messages",), True, "$.total_messages"),
        ("analysis", ("total_messages",), GONE, "$.total_messages"),
        ("analysis", ("keywords", 0, "score"), GONE, "$.keywords[0].score"),
        ("analysis", ("intents", "percentages", "a"), 30, "$.intents.percentages"),
        ("reply_history", (0, "candidates", 0, "confidence"), 7, "$[0].candidates[0].confidence"),
        ("reply_history", (0, "audit_result", "request_id"), "x", "$[0].audit_result.request_id"),
        (
            "reply_history",
            (0, "audit_result", "decision"),
            "reject",
            "$[0].audit_result.ready_to_send",
        ),
    ],
)
def test_a_violation_is_named_by_its_path(kind, keys, value, path):
    document = changed(kind, keys, value)

    assert (kind_of(document), [one.path for one in violations(document, kind)]) == (kind, [path])


def test_a_wrong_count_is_only_a_warning():
    document = changed("chat_records", ("count",), 9)

    assert violations(document, "chat_records") == []
    assert [one.path for one in warnings(document, "chat_records")] == ["$.count"]


KEYS = st.sampled_from(
    [
        *("messages", "samples", "intents", "intent", "percentages", "sentiment", "total_messages"),
        *("audit_result", "id", "decision", "status", "count", "time", "timestamp"),
    ]
)
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=10,
)


@given(ANY_JSON)
def test_any_json_is_judged_and_never_crashes(document):
    for kind in SOUND:
        found = violations(document, kind) + warnings(document, kind)
        assert all(one.path.startswith("$") for one in found)
    assert kind_of(document) in (None, *SOUND)
