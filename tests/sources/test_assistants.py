import json
from datetime import UTC, datetime

import pytest

from kith.errors import InputError
from tests.sources.support import minute, read, write


def said(role, *parts, content_type="text", **fields):
    content = {"content_type": content_type, "parts": list(parts)}
    return {"author": {"role": role}, "create_time": 1738404060.5, "content": content} | fields


def thread(*messages, **fields):
    mapping = {"0": {"parent": None, "message": None}}
    mapping |= {str(n): {"parent": str(n - 1), "message": m} for n, m in enumerate(messages, 1)}
    conversation = {"id": "c", "create_time": 1738404000, "current_node": str(len(messages))}
    return conversation | {"mapping": mapping} | fields


def read_export(tmp_path, *conversations):
    return read(write(tmp_path, "conversations-000.json", list(conversations)))


def claude(*messages):
    return {"uuid": "k", "created_at": "2025-06-05T14:00:00Z", "chat_messages": list(messages)}


def test_the_person_is_me_and_the_assistant_a_bot(tmp_path):
    result = read_export(tmp_path, thread(said("user", "Hi"), said("assistant", "Hello")))
    assert [(r.sender, r.kind, r.is_me) for r in result.readings] == [
        ("user", "text", True),
        ("assistant", "bot", False),
    ]
    assert (result.chats[0].id, result.chats[0].with_assistant) == ("c", True)


@pytest.mark.parametrize(
    "message",
    [
        said("system", "Be kind"),
        said("tool", "42"),
        said("assistant", "Hmm", content_type="thoughts"),
        said("assistant", "Thought for 2s", content_type="reasoning_recap"),
        said("assistant", "search()", recipient="web"),
        said("user", "I teach", content_type="user_editable_context"),
        said("user", "context", metadata={"is_visually_hidden_from_conversation": True}),
        said("user", ""),
    ],
)
def test_turns_that_were_never_shown_are_skipped(tmp_path, message):
    result = read_export(tmp_path, thread(message, said("user", "Hi")))
    assert [reading.text for reading in result.readings] == ["Hi"]


def test_an_image_alone_is_media(tmp_path):
    metadata = {"attachments": [{"name": "boat.png"}]}
    image = said("user", {"asset_pointer": "x"}, content_type="multimodal_text", metadata=metadata)
    (reading,) = read_export(tmp_path, thread(image)).readings
    assert (reading.kind, reading.parts.attachments) == ("media", ("boat.png",))


def test_only_the_opening_turn_borrows_the_time_of_the_conversation(tmp_path):
    timeless = said("user", "Hi", create_time=None)
    result = read_export(tmp_path, thread(timeless, timeless))
    assert [minute(reading.time) for _, reading in result.pairs] == ["2025-02-01T10:00", None]


def test_without_a_current_node_the_newest_branch_is_read(tmp_path):
    conversation = thread(said("user", "new", create_time=1738404999), current_node=None)
    conversation["mapping"]["old"] = {"parent": "0", "message": said("user", "old")}
    result = read_export(tmp_path, conversation)
    assert [reading.text for reading in result.readings] == ["new"]
    assert "newest" in result.warnings[0]


def test_one_conversation_saved_by_itself_is_read(tmp_path):
    assert read(write(tmp_path, "a.json", thread(said("user", "Hi")))).formats == {"chatgpt"}


def test_a_long_export_is_read_whole(tmp_path):
    conversations = [thread(said("user", "x" * 60_000, "y", "z" * 60_000))] * 5
    assert len(read_export(tmp_path, *conversations).readings) == 5


def test_a_loop_in_the_tree_is_reported(tmp_path):
    conversation = thread(said("user", "Hi"))
    conversation["mapping"]["0"]["parent"] = "1"
    with pytest.raises(InputError, match="its own ancestor"):
        read_export(tmp_path, conversation)


def test_a_malformed_turn_is_reported_with_its_path(tmp_path):
    with pytest.raises(InputError, match=r"\$\[0\]\.mapping\.1\.message.*author"):
        read_export(tmp_path, thread({"content": None}))


def test_claude_words_come_from_the_text_blocks_or_else_the_text(tmp_path):
    blocks = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "Yes"}]
    result = read_export(
        tmp_path,
        claude(
            {"sender": "human", "text": "Tea?", "created_at": None},
            {"sender": "assistant", "text": "hm Yes", "content": blocks},
        ),
    )
    assert [(r.text, r.kind, minute(r.time)) for _, r in result.pairs] == [
        ("Tea?", "text", "2025-06-05T14:00"),
        ("Yes", "bot", None),
    ]


def test_the_content_of_an_attached_file_is_not_text(tmp_path):
    attachments = [{"file_name": "lease.txt", "extracted_content": "Clause 9"}]
    result = read_export(tmp_path, claude({"sender": "human", "attachments": attachments}))
    assert [(r.kind, r.text, r.parts.attachments) for r in result.readings] == [
        ("media", "", ("lease.txt",))
    ]


def test_an_unknown_sender_is_reported_with_its_path(tmp_path):
    with pytest.raises(InputError, match=r"\$\[0\]\.chat_messages\[0\]\.sender"):
        read_export(tmp_path, claude({"sender": "robot", "text": "beep"}))


AT = datetime(2025, 3, 14, 9, tzinfo=UTC)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def code_turn(role, content, at=AT, **fields):
    said = {"type": role, "message": {"role": role, "content": content}}
    return said | {"sessionId": "s1", "uuid": f"{role} {at}", "timestamp": at.isoformat()} | fields


def codex_session(**fields):
    return {"timestamp": AT.isoformat(), "type": "session_meta", "payload": {"id": "s1"} | fields}


def codex_event(role, text, at=AT):
    kind = "user_message" if role == "user" else "agent_message"
    return {
        "timestamp": at.isoformat(),
        "type": "event_msg",
        "payload": {"type": kind, "message": text},
    }


def codex_item(role, text):
    payload = {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}
    return {"timestamp": AT.isoformat(), "type": "response_item", "payload": payload}


def test_of_a_claude_code_transcript_only_what_was_typed_is_mine(tmp_path):
    def text(words):
        return {"type": "text", "text": words}

    queued = {"type": "queued_command", "commandMode": "prompt", "prompt": "and the docs"}
    log = lines(
        {"type": "summary", "summary": "Parser work", "leafUuid": "x"},
        code_turn("user", [text("<ide_opened_file>a.py</ide_opened_file>"), text("Fix it")]),
        code_turn("assistant", [{"type": "thinking", "thinking": "hm"}, text("On it")]),
        code_turn("assistant", [{"type": "tool_use", "name": "Bash", "input": {}}]),
        code_turn("user", [{"type": "tool_result", "content": "I always use yarn"}]),
        code_turn("attachment", None, attachment=queued),
        code_turn("user", "You are a subagent", isSidechain=True),
        code_turn("user", "An expanded skill", isMeta=True),
        code_turn("user", "A summary", isCompactSummary=True),
        code_turn("user", "From a peer", origin={"kind": "peer"}),
        code_turn("user", "<system-reminder>Be terse</system-reminder>\nThanks"),
        code_turn(
            "user", "<command-name>/review</command-name>\n<command-args>a.py</command-args>"
        ),
        code_turn("user", "<command-name>/clear</command-name><command-args></command-args>"),
        code_turn("user", "<local-command-stdout>ok</local-command-stdout>"),
        code_turn("user", [text("[Request interrupted by user]")]),
    )
    result = read(write(tmp_path, "s1.jsonl", log + '{"type": "user", "mess'))

    assert [(r.kind, r.text) for r in result.readings] == [
        ("text", "Fix it"),
        ("bot", "On it"),
        ("text", "and the docs"),
        ("text", "Thanks"),
        ("text", "/review a.py"),
    ]
    assert [(c.id, c.title, c.with_assistant) for c in result.chats] == [
        ("s1", "Parser work", True)
    ]
    assert result.warnings == ["1 line(s) could not be read, the first at line 16"]


@pytest.mark.parametrize("events", ["old", "new", "none"])
def test_each_turn_of_a_codex_log_is_read_once(tmp_path, events):
    def shown(role, text):
        item = {"type": "UserMessage" if role == "user" else "AgentMessage"}
        item["content"] = [{"type": "text" if role == "user" else "Text", "text": text}]
        new = codex_event(role, text) | {"payload": {"type": "item_completed", "item": item}}
        return {"old": [codex_event(role, text)], "new": [new], "none": []}[events]

    asked = "# Context from my IDE setup:\n\n## My request for Codex:\nFix it"
    log = lines(
        codex_session(),
        codex_item("developer", "Rules"),
        codex_item("user", "# AGENTS.md instructions for /a\n\nAlways use yarn"),
        codex_item("user", "<environment_context><shell>zsh</shell></environment_context>"),
        codex_item("user", asked),
        *shown("user", asked),
        *shown("assistant", "Done"),
        codex_item("assistant", "Done"),
    )
    result = read(write(tmp_path, "rollout-1.jsonl", log))
    assert result.formats == {"codex"}
    assert [(r.kind, r.text) for r in result.readings] == [("text", "Fix it"), ("bot", "Done")]


def test_a_codex_subagents_log_holds_no_words_of_mine(tmp_path):
    log = lines(codex_session(source={"subagent": "review"}), codex_event("user", "Review this"))
    assert read(write(tmp_path, "rollout-1.jsonl", log)).readings == []
