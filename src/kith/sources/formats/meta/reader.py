"""Reads a conversation from all of its numbered files, as one chat."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

from kith.sources import direction
from kith.sources.detect import faults_of
from kith.sources.files import InputFile
from kith.sources.formats.meta import html_thread, json_thread, wording
from kith.sources.formats.meta.product import INSTAGRAM, MESSENGER, product_of
from kith.sources.formats.meta.thread import Thread
from kith.sources.reading import Chat, Member, Reading
from kith.sources.source import ReadOptions

_PART_NAME = re.compile(r"message_(?P<number>[1-9]\d{0,5})(?P<suffix>\.\w+)")
_OUTLINE = "meta outline"


@dataclass(frozen=True, slots=True)
class _Outline:
    """What is remembered of a part, so that a long thread is never in memory as a whole."""

    identity: tuple[object, ...]
    opening_times: list[int]


def recognises(product: str, file: InputFile) -> bool:
    if json_thread.is_encrypted_thread(file):
        return product == MESSENGER
    return _is_thread(file) and product_of(file) in (product, None)


def read(product: str, file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    if _continues(file, _neighbour(file, -1), options):
        return  # The first part reads them all.
    lead = _thread(file, options)
    if product_of(file) is None and not json_thread.is_encrypted_thread(file):
        other = MESSENGER if product == INSTAGRAM else INSTAGRAM
        file.warn(
            f"outside its export's folders it could be from either app, and was read as {product}. "
            f"If that is wrong, undo the import and name the format {other}"
        )
    file.memo[_OUTLINE] = _outline_of(lead)
    parts = _parts(file, options)
    openings = {part: _outline(part, options).opening_times for part in parts}
    steps_back = sum(map(direction.steps_back, openings.values()))
    chat = Chat(product, lead.id, lead.title, lead.is_group)
    chat.newest_first = steps_back > 0 if steps_back else lead.usually_newest_first
    # Parts must run the same way as their messages, or ties across two of them would turn round.
    parts.sort(key=lambda part: _span(openings[part]), reverse=chat.newest_first)
    speakers: set[str] = set()
    for part in parts:
        with faults_of(part):
            for reading in (lead if part is file else _thread(part, options)).readings():
                wording.judge(reading, chat.title, marks_edits=product == INSTAGRAM)
                if reading.parts and not reading.parts.attachments:
                    reading.parts = None
                speakers.add(reading.sender)
                yield chat, reading
        if part is not file:
            part.release()
    chat.members = [Member(name) for name in dict.fromkeys(lead.participants)]
    if not chat.is_group and chat.title and len(speakers.union(lead.participants)) == 1:
        chat.members = [Member(name) for name in dict.fromkeys((*speakers, chat.title))]


def _is_thread(file: InputFile) -> bool:
    return json_thread.is_thread(file) or html_thread.is_thread(file)


def _thread(file: InputFile, options: ReadOptions) -> Thread:
    if json_thread.is_encrypted_thread(file):
        return json_thread.encrypted_thread(file, options)
    read_thread = json_thread.thread if file.json_object else html_thread.thread
    return read_thread(file, options)


def _neighbour(file: InputFile, distance: int) -> InputFile | None:
    name = _PART_NAME.fullmatch(file.name)
    if name is None:
        return None
    return file.relative(f"message_{int(name['number']) + distance}{name['suffix']}")


def _parts(lead: InputFile, options: ReadOptions) -> list[InputFile]:
    parts = [lead]
    for distance in count(1):
        part = _neighbour(lead, distance)
        if part is None or not _continues(lead, part, options):
            break
        parts.append(part)
    return parts


def _continues(file: InputFile, other: InputFile | None, options: ReadOptions) -> bool:
    """Files of different chats may have been moved into one folder, so names are not enough."""
    if other is None:
        return False
    with faults_of(other):
        is_thread = _OUTLINE in other.memo or _is_thread(other)
        theirs = _outline(other, options).identity if is_thread else None
    other.release()
    return theirs == _outline(file, options).identity


def _outline(file: InputFile, options: ReadOptions) -> _Outline:
    if _OUTLINE not in file.memo:
        file.memo[_OUTLINE] = _outline_of(_thread(file, options))
    outline: _Outline = file.memo[_OUTLINE]
    return outline


def _outline_of(thread: Thread) -> _Outline:
    opening = islice(thread.readings(), direction.SAMPLE_SIZE)
    identity = (thread.id,) if thread.id else (thread.title, frozenset(thread.participants))
    return _Outline(identity, [reading.time.ms for reading in opening if reading.time])


def _span(times: list[int]) -> tuple[int, int]:
    return max(times, default=0), min(times, default=0)
