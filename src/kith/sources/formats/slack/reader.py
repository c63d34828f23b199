"""Reads one day of one Slack conversation."""

import re
from collections.abc import Iterator
from decimal import Decimal

from msgspec import Struct

from kith.errors import InputError
from kith.sources.files import InputFile
from kith.sources.formats.slack import markup
from kith.sources.formats.slack.workspace import Profile, User, Workspace, workspace_of
from kith.sources.json_rows import first_row, is_generic, rows
from kith.sources.reading import Chat, Parts, Quote, Reading
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader

_FROM_PEOPLE = (None, "", "thread_broadcast", "reply_broadcast", "file_share", "me_message")
_SLACKBOT = "USLACKBOT"
# Before 2018 Slack wrote this itself, and put the sender's words after it.
_UPLOAD_LEAD = re.compile(
    r"<@[^<>]{1,100}> (?:uploaded|shared) a file: <[^<>]{1,2000}>(?: and commented: |$)"
)


class _File(Struct, gc=False):
    name: str | None = None


class _Attachment(Struct, gc=False):
    text: str | None = None
    author_name: str | None = None
    is_share: bool = False
    is_msg_unfurl: bool = False


class _Edit(Struct, gc=False):
    ts: Decimal | None = None


class _Message(Struct, gc=False):
    #: Also the message's id. A `Decimal` keeps every figure, final zeros included.
    ts: Decimal
    text: str | None = None
    user: str | None = None
    subtype: str | None = None
    thread_ts: Decimal | None = None
    edited: _Edit | None = None
    bot_id: str | None = None
    username: str | None = None
    user_profile: Profile | None = None
    files: list[_File] | None = None
    file: _File | None = None
    attachments: list[_Attachment] | None = None


class _Author(Struct, gc=False):
    user: str | None = None
    user_profile: Profile | None = None


def recognises(file: InputFile) -> bool:
    row = first_row(file.json)
    if is_generic(row):
        return False
    if row.get("type") == "message" and row.keys() >= {"user", "text"}:
        # A day of an export is Slack's even without 'ts', so that the fault is reported.
        return "ts" in row or file.relative("../channels.json") is not None
    return re.fullmatch(r"\d{9,10}\.\d{6}", str(row.get("ts"))) is not None and (
        row.get("type") == "message" or not row.keys().isdisjoint(("user", "subtype", "bot_id"))
    )


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    workspace = workspace_of(file).with_guests(
        User(author.user, profile=author.user_profile)
        for _, author in rows(file.json, _Author, "$")
        if author.user and author.user_profile
    )
    chat = workspace.chat_of(file)
    listed = {member.id for member in chat.members}
    times = TimeReader(file, options)
    for place, row in rows(file.json, _Message, "$"):
        reading = _reading(row, workspace, times, place)
        if row.user and row.user not in listed:
            listed.add(row.user)
            chat.members.append(workspace.member(row.user))
        if reading.kind == "text" and reading.sender == row.user and not workspace.users:
            file.warn("without users.json people have no names; import the whole export")
        yield chat, reading


def _reading(row: _Message, workspace: Workspace, times: TimeReader, place: str) -> Reading:
    written = row.text or ""
    if row.subtype == "file_share" and (lead := _UPLOAD_LEAD.match(written)):
        written = written[lead.end() :]
    reading = Reading(
        workspace.name_of(row.user or "") or row.username or row.user or row.bot_id or "",
        markup.plain(written, workspace),
        times.read(str(row.ts), f"{place}.ts"),
        id=str(row.ts),
        sender_id=row.user or row.bot_id,
    )
    if row.thread_ts and str(row.thread_ts) != reading.id:
        reading.reply_to = str(row.thread_ts)
    if row.edited:
        when = row.edited.ts
        reading.edited = times.read(str(when), f"{place}.edited.ts").ms if when else 1

    quote, origin = _shared_message(row, workspace), ""
    if row.subtype not in (*_FROM_PEOPLE, "bot_message"):
        reading.kind = "notice"
    elif _is_from_bot(row, workspace):
        reading.kind = "bot"
    elif not reading.sender:
        raise InputError("the message has no 'user'", place=place)
    elif quote and not reading.text.strip():
        reading.kind, reading.text, origin, quote = "forward", quote.text, quote.sender, None
    elif not reading.text.strip():
        reading.kind = "media"
    files = tuple(item.name for item in (*(row.files or ()), row.file) if item and item.name)
    mentions = markup.mentions(written) if reading.kind != "notice" else ()
    if quote or origin or files or mentions:
        reading.parts = Parts(
            quote=quote, mentions=mentions, attachments=files, forwarded_from=origin
        )
    return reading


def _is_from_bot(row: _Message, workspace: Workspace) -> bool:
    marked = row.subtype == "bot_message" or bool(row.bot_id) or row.user == _SLACKBOT
    return marked or workspace.is_bot(row.user or "")


def _shared_message(row: _Message, workspace: Workspace) -> Quote | None:
    for attachment in row.attachments or ():
        if attachment.text and (attachment.is_share or attachment.is_msg_unfurl):
            return Quote(markup.plain(attachment.text, workspace), attachment.author_name or "")
    return None
