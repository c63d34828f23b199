"""ChatGPT's data export, in which each conversation is a tree of edits and regenerations."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct

from kith.errors import InputError
from kith.sources.files import InputFile
from kith.sources.formats.assistants import turns
from kith.sources.json_rows import convert, rows
from kith.sources.reading import Chat, Reading, Time
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader

_PERSON = "user"
# The other types are reasoning, tool traffic and the custom instructions.
_SHOWN_TYPES = ("text", "multimodal_text")


class _Author(Struct):
    role: str


class _Content(Struct):
    content_type: str = "text"
    parts: list[Any] | None = None


class _Attachment(Struct):
    name: str | None = None


class _Metadata(Struct):
    is_visually_hidden_from_conversation: bool | None = None
    attachments: list[_Attachment] | None = None


class _Message(Struct):
    author: _Author
    content: _Content | None = None
    id: str | None = None
    create_time: Any = None
    recipient: str | None = None
    metadata: _Metadata | None = None


class _Node(Struct):
    parent: str | None = None
    message: Any = None


class _Conversation(Struct):
    mapping: dict[str, _Node] | None
    current_node: str | None = None
    conversation_id: str | None = None
    id: str | None = None
    title: str | None = None
    create_time: Any = None


def recognises(file: InputFile) -> bool:
    conversation = turns.first_conversation(file)
    mapping = conversation.get("mapping")
    return ("mapping" in conversation and "current_node" in conversation) or (
        isinstance(mapping, dict)
        and any(isinstance(node, dict) and "message" in node for node in mapping.values())
    )


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    times = TimeReader(file, options)
    for place, conversation in _conversations(file):
        chat_id = conversation.conversation_id or conversation.id
        chat = turns.new_chat("chatgpt", chat_id, conversation.title, _PERSON)
        # Only the opening turn can borrow the conversation's time.
        start = conversation.create_time
        for node_id, value in _shown_branch(file, conversation, place):
            message_place = f"{place}.mapping.{node_id}.message"
            message = convert(value, _Message, message_place)
            if reading := _reading(message, node_id):
                written = message.create_time or start
                reading.time = _time(times, written, f"{message_place}.create_time")
                start = None
                yield chat, reading


def _conversations(file: InputFile) -> Iterable[tuple[str, _Conversation]]:
    if file.json_object:
        return [("$", convert(file.json, _Conversation, "$"))]
    return rows(file.json, _Conversation, "$")


def _time(times: TimeReader, written: object, place: str) -> Time | None:
    return times.read(written, place) if written else None


def _shown_branch(
    file: InputFile, conversation: _Conversation, place: str
) -> list[tuple[str, Any]]:
    """The messages from the root to the current node."""
    nodes = conversation.mapping or {}
    node_id = conversation.current_node
    if node_id not in nodes:
        parents = {node.parent for node in nodes.values()}
        leaves = [key for key in nodes if key not in parents] or list(nodes)
        if len(leaves) > 1:
            file.warn("a conversation does not say which branch was shown; its newest was read")
        node_id = max(reversed(leaves), key=lambda key: _recency(nodes[key]), default=None)
    branch: dict[str, Any] = {}
    while node_id is not None and node_id in nodes:
        if node_id in branch:
            raise InputError("a node is its own ancestor", place=f"{place}.mapping.{node_id}")
        branch[node_id] = nodes[node_id].message
        node_id = nodes[node_id].parent
    if node_id is not None and any(nodes[key].message for key in nodes.keys() - branch.keys()):
        file.warn(f"{place} lacks the node {node_id}, so the turns before it were left out")
    return [(key, message) for key, message in reversed(branch.items()) if message is not None]


def _recency(node: _Node) -> float:
    try:
        return float(node.message["create_time"])
    except (TypeError, KeyError, ValueError, OverflowError):
        return 0


def _reading(message: _Message, node_id: str) -> Reading | None:
    content, metadata = message.content, message.metadata or _Metadata()
    if (
        message.author.role not in (_PERSON, turns.ASSISTANT)
        or content is None
        or content.content_type not in _SHOWN_TYPES
        or metadata.is_visually_hidden_from_conversation
        or (message.author.role == turns.ASSISTANT and message.recipient not in (None, "all"))
    ):
        return None
    parts = content.parts or []
    typed = "\n".join(part for part in parts if isinstance(part, str) and part)
    objects = [part for part in parts if isinstance(part, dict)]
    names = tuple(file.name for file in metadata.attachments or () if file.name)
    if not (typed.strip() or objects or names):
        return None
    reading = turns.turn(message.author.role, typed, None, message.id or node_id, names)
    if not typed:
        # A machine's transcript of speech labels the recording; nobody typed it.
        reading.text = "\n".join(str(part["text"]) for part in objects if part.get("text"))
    return reading
