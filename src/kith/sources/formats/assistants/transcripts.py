"""What the session logs of coding agents share. Their makers change them without notice."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from kith.sources import json_document
from kith.sources.files import InputFile
from kith.sources.formats.assistants import turns
from kith.sources.reading import Chat
from kith.text import wordlists

T = TypeVar("T")

PERSON = "user"

_LISTS = wordlists.beside(__file__)
_INJECTED = re.compile(
    rf"<({'|'.join(_LISTS['injected_tags'])})(?: [^<>\n]{{0,500}})?>.*?(?:</\1[^<>\n]{{0,80}}>|\Z)",
    re.DOTALL,
)
_ARGUMENTS = re.compile(
    r"<command-name>([^<]*)</command-name>|<command-args>(.*?)(?:</command-args>|\Z)", re.DOTALL
)


def new_chat(platform: str, session: str | None) -> Chat:
    """Until the client names it, a session is known by its id, whose end is random."""
    return turns.new_chat(platform, session, f"{platform} {(session or '')[-10:]}".strip(), PERSON)


def typed(prompt: str) -> str:
    """What a person entered, without what the client put around it. A hook is given just that."""
    if prompt.lstrip().startswith(("<command-name>", "<command-message>")):
        parts = _ARGUMENTS.findall(prompt)
        prompt = " ".join("".join(part[n] for part in parts) for n in (0, 1))
    for heading in _LISTS["request_headings"]:
        prompt = prompt.rpartition(heading)[2]
    words = _INJECTED.sub("", prompt).strip()
    is_bare_command = re.fullmatch(r"/[\w:\-]+", words)
    return "" if is_bare_command or words.startswith(tuple(_LISTS["injected_openings"])) else words


def texts(content: Any) -> list[str]:
    """Of a string or a list of blocks, without tool calls, their results, reasoning or pictures."""
    blocks = content if isinstance(content, list) else [{"type": "text", "text": content}]
    return [
        block["text"]
        for block in blocks
        if isinstance(block, dict)
        and str(block.get("type")).lower() in ("text", "input_text", "output_text")
        and isinstance(block.get("text"), str)
    ]


def typed_in(content: Any) -> str:
    return "\n".join(filter(None, map(typed, texts(content))))


def opening(file: InputFile) -> Iterator[dict[str, Any]]:
    """The first records, for recognising a format."""
    if file.head.lstrip().startswith("{"):
        yield from (record for _, record in decoded(enumerate(file.head.split("\n", 40)), dict))


def records(file: InputFile, shape: type[T]) -> Iterator[tuple[str, T]]:
    """A session that is running, or was killed, has a line that is cut off."""
    decode = msgspec.json.Decoder(shape).decode
    faulty = []
    for number, line in file.lines():
        try:
            yield f"line {number}", decode(json_document.without_half_characters(line))
        except (msgspec.DecodeError, RecursionError):
            faulty += [number] if line.strip() else []
    if faulty:
        file.warn(f"{len(faulty)} line(s) could not be read, the first at line {faulty[0]}")


def decoded(lines: Iterable[tuple[int, str]], shape: type[T]) -> Iterator[tuple[int, T]]:
    decode = msgspec.json.Decoder(shape).decode
    for number, line in lines:
        with suppress(msgspec.DecodeError, RecursionError):
            yield number, decode(line)
