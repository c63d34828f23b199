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
