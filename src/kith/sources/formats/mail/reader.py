"""Turns e-mails into readings. A chat is the set of people that a message passed between."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC
from email.utils import parsedate_to_datetime
from hashlib import sha256

from kith.errors import InputError
from kith.sources.files import InputFile
from kith.sources.formats.mail import history, mailbox
from kith.sources.formats.mail.mime import Mail, Person
from kith.sources.reading import Chat, Member, Parts, Quote, Reading, Time
from kith.sources.source import ReadOptions
from kith.sources.times import TimeReader

_MESSAGE_ID = re.compile(r"<([^<>\s]{1,998})>")
_MACHINE = re.compile(r"(?:no[-_.]?reply|do[-_.]?not[-_.]?reply|mailer-daemon)[@+\-.]")
_GMAIL_LEFT_OUT = {"Draft": "drafts", "Drafts": "drafts", "草稿": "drafts", "Spam": "spam"}


class _Chats:
    def __init__(self) -> None:
        self._chats: dict[str, Chat] = {}
        self._names: dict[str, str] = {}

    def between(self, people: list[Person]) -> Chat:
        for person in people:
            if person.name and person.name.lower() != person.address:
                self._names.setdefault(person.address, person.name)
        addresses = {person.address or person.name: person.address or None for person in people}
        # A digest, so that the chat's id does not keep the address of someone who is erased.
        key = sha256(",".join(sorted(addresses)).encode(errors="replace")).hexdigest()[:24]
        if key not in self._chats:
            members = [Member(label, address) for label, address in addresses.items()]
            self._chats[key] = Chat(
                "email", key, "", len(members) > 2, members, members_are_addressees=True
            )
        return self._chats[key]

    def name_members(self) -> None:
        """A recipient is often only an address until they answer."""
        for chat in self._chats.values():
            chat.members = [
                Member(self._names.get(member.id, member.name), member.id) if member.id else member
                for member in chat.members
            ]


def read(file: InputFile, options: ReadOptions) -> Iterator[tuple[Chat, Reading]]:
    times = TimeReader(file, options)
    chats = _Chats()
    # Years of mail always hold a few odd messages, which must not cost the user the rest.
    oddities: Counter[str] = Counter()
    first_lines: dict[str, int] = {}

    def note(oddity: str, letter: mailbox.Letter) -> None:
        oddities[oddity] += 1
        first_lines.setdefault(oddity, letter.line)

    for letter in mailbox.letters(file):
        try:
            mail = Mail(letter.content, file.warn)
            sender = mail.sender()
            labels = map(str.strip, mail.header("X-Gmail-Labels").split(","))
            if left_out := next(filter(None, map(_GMAIL_LEFT_OUT.get, labels)), None):
                note(f"left out as {left_out}", letter)
                continue
            if sender is None:
                note("left out for want of a sender", letter)
                continue
            # Bcc is in the sender's copy only, and both copies must land in one chat.
            recipients = mail.people("To") + mail.people("Cc") or mail.people("Delivered-To")[:1]
            reading = _reading(mail, sender, _time(mail, letter, times))
        except (RecursionError, ValueError, LookupError):
            note("left out as too malformed to read", letter)
            continue
        if reading.time is None:
            note("without a date that can be read", letter)
        yield chats.between([sender, *recipients]), reading
    chats.name_members()
    for oddity, count in oddities.items():
        file.warn(f"{count} message(s) {oddity}, the first at line {first_lines[oddity]}")


def _time(mail: Mail, letter: mailbox.Letter, times: TimeReader) -> Time | None:
    received = mail.header("Received").rpartition(";")[2].strip()
    for written in filter(None, (mail.header("Date"), received, letter.delivered)):
        moment: object = written
        with suppress(ValueError, OverflowError):
            moment = parsed = parsedate_to_datetime(written[:100])
            if "-0000" in written:  # UTC, from a sender who does not tell their zone.
                moment = parsed.replace(tzinfo=UTC)
        with suppress(InputError):
            return times.read(moment, f"line {letter.line}")
    return None


def _reading(mail: Mail, sender: Person, time: Time | None) -> Reading:
    subject = mail.header("Subject")
    body = history.split(mail.body(), subject)
    parents = _ids(mail.header("In-Reply-To"))[:1] or _ids(mail.header("References"))[-1:]
    reading = Reading(
        sender.name or sender.address,
        body.words,
        time,
        "bot" if _is_automatic(mail, sender) else "text" if body.words else "media",
        id=next(iter(_ids(mail.header("Message-ID"))), None),
        sender_id=sender.address or None,
        reply_to=next(iter(parents), None),
    )
    quote, forwarded_from = Quote(body.quote, body.quoted_sender) if body.quote else None, ""
    if body.is_forward and not body.words:
        reading.kind, reading.text = "forward", body.quote
        quote, forwarded_from = None, body.quoted_sender
    reading.parts = Parts(
        subject,
        body.signature,
        quote,
        attachments=mail.attachments(),
        forwarded_from=forwarded_from,
    )
    return reading


def _ids(header: str) -> list[str]:
    return _MESSAGE_ID.findall(header) or [word for word in header.split() if "@" in word]


def _is_automatic(mail: Mail, sender: Person) -> bool:
    # Discussion lists mark people's posts as bulk too, but say where to post.
    is_bulk = not mail.header("List-Post") and (
        mail.header("Precedence").lower() in ("bulk", "junk", "auto_reply")
        or mail.header("List-Unsubscribe") != ""
    )
    is_generated = mail.header("Auto-Submitted").lower().startswith("auto-")
    return is_bulk or is_generated or _MACHINE.match(sender.address) is not None
