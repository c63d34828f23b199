"""One parsed e-mail: its headers, people, body and attachments as text.

The parser runs under the old policy, which is several times faster than the modern one and
leaves bytes alone, so that a charset label can be corrected before it is applied.
"""

import re
from collections.abc import Callable, Iterator
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from email.utils import getaddresses
from typing import NamedTuple

from kith.sources.formats.mail import html_text
from kith.text.names import clean_name

# Mail programs label text with a charset and then use its successor.
_SUPERSETS = {
    label: superset
    for superset, labels in {
        "gb18030": "gb2312 gbk x-gbk gb_2312-80 cp936 euc-cn",
        "cp950": "big5 x-x-big5",
        "cp932": "shift_jis shift-jis x-sjis windows-31j",
        "cp949": "euc-kr ks_c_5601-1987",
        "cp874": "tis-620 windows-874",
        "cp1252": "iso-8859-1 latin1",
        "iso2022_jp_ext": "iso-2022-jp",
        "iso8859_8": "iso-8859-8-i",
        # The last four are codecs of Python's that are no charsets, and some are very slow.
        "": "us-ascii ascii unknown-8bit punycode idna unicode_escape raw_unicode_escape",
    }.items()
    for label in labels.split()
}
_WORD = r"=\?[^?\s]{1,40}\?[BbQq]\?[^?]{0,2000}\?="
_ENCODED_WORDS = re.compile(rf"{_WORD}(?:\s*{_WORD})*")
_ADDRESS = re.compile(r"[^\s<>,;:\"()@]{1,64}@[^\s<>,;:\"()@]{1,255}")
_LONGEST_HEADER = 100_000
# The standard library takes quadratic time over a header's parameters.
_LONGEST_PARAMETERS = 4_000
_UNNUMBERED = re.compile(r"(;\s*+\w++)\*=")
_DAMAGED = "some messages are damaged, and their text may be incomplete"
_SIGNATURE_TYPES = ("pgp-signature", "pkcs7-signature", "x-pkcs7-signature")


class Person(NamedTuple):
    name: str
    #: In lower case; empty where a program wrote only the name.
    address: str


class _Verbatim(Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        if not name.lower().startswith("content-"):
            return value
        # `a*=` means `a*0*=` (RFC 2231), and the library fails on a header that has both kinds.
        return _UNNUMBERED.sub(r"\1*0*=", value[:_LONGEST_PARAMETERS])


_POLICY = _Verbatim()


class Mail:
    def __init__(self, content: bytes, warn: Callable[[str], None]) -> None:
        self._message = message_from_bytes(content, policy=_POLICY)
        self._warn = warn
        self._leaves = list(_leaves(self._message))
        if any(part.get_content_maintype() == "multipart" for part in self._leaves):
            warn(_DAMAGED)  # Its boundary is missing, so it could not be taken apart.

    def header(self, name: str) -> str:
        return self._decode_words(self._unfolded(self._message.get(name, ""))).strip()

    def people(self, name: str) -> list[Person]:
        people = []
        for value in map(self._unfolded, self._message.get_all(name, [])):
            # Words are decoded after the split, as a name may hide a comma in them.
            pairs = [pair for pair in getaddresses([value]) if "@" in pair[1]]
            for label, address in pairs or [("", found) for found in _ADDRESS.findall(value)]:
                people.append(Person(self._name(label), address.lower()))
        return people

    def sender(self) -> Person | None:
        people = self.people("From")
        written = self._unfolded(self._message.get("From", ""))
        label = written.rpartition("<")[0].strip()
        if len(people) == 1 and label and not label.startswith('"'):
            # Commas and brackets in a name that is not in quotes defeat the parser.
            return Person(self._name(label), people[0].address)
        name = self._name(label or written)
        return people[0] if people else Person(name, "") if name else None

    def attachments(self) -> tuple[str, ...]:
        return tuple(
            self._file_name(part) or self._unfolded(part.get_content_type())
            for part in self._leaves
            if not _is_body(part)
            and part.get_content_subtype() not in _SIGNATURE_TYPES
            and (part.get_filename() or part.get_content_maintype() != "text")
        )

    def body(self) -> str:
        """The plain text, or the HTML as text where there is no other."""
        for subtype in ("plain", "html"):
            parts = [p for p in self._leaves if _is_body(p) and p.get_content_subtype() == subtype]
            texts = [text for text in map(self._text, parts) if text.strip()]
            if texts:
                return "\n".join(texts)
        return ""

    def _text(self, part: Message) -> str:
        payload = part.get_payload(decode=True)
        if not isinstance(payload, bytes):
            return ""
        if part.defects:
            self._warn(_DAMAGED)
        text = self._decode(payload, part.get_content_charset() or "")
        text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        if part.get_content_subtype() == "html":
            return html_text.as_text(text)
        if str(part.get_param("format")).lower() == "flowed":
            return _unflowed(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
        return text

    def _name(self, label: str) -> str:
        return clean_name(self._decode_words(label)).strip("\"'")

    def _file_name(self, part: Message) -> str:
        name = part.get_param("filename", header="content-disposition") or part.get_param("name")
        if isinstance(name, tuple):
            return self._decode(name[2].encode("latin-1", "surrogateescape"), name[0] or "")
        return self._decode_words(self._unfolded(name or ""))

    def _unfolded(self, value: str) -> str:
        value = value[:_LONGEST_HEADER].replace("\r", "").replace("\n", "")
        if value.isascii():
            return value
        raw = value.encode("utf-8", "surrogateescape")
        labels = filter(None, (part.get_content_charset() for part in self._leaves))
        try:
            return raw.decode()
        except UnicodeError:
            # A header in raw bytes has no label, but the same program wrote the body.
            return self._decode(raw, next(labels, ""))

    def _decode_words(self, value: str) -> str:
        def decoded(words: re.Match[str]) -> str:
            try:
                return "".join(
                    self._decode(piece, label or "") if isinstance(piece, bytes) else piece
                    for piece, label in decode_header(words[0])
                )
            except HeaderParseError:
                return words[0]

        return _ENCODED_WORDS.sub(decoded, value)

    def _decode(self, raw: bytes, label: str) -> str:
        label = label.partition("*")[0].lower()  # A language may follow the star.
        charset = _SUPERSETS.get(label, label)
        try:
            # Encoding again rejects the lone surrogates that a few codecs let through.
            return raw.decode(charset or "utf-8").encode().decode()
        except (LookupError, ValueError) as error:
            is_labelled = charset and isinstance(error, UnicodeDecodeError)
        if is_labelled and charset in ("utf-8", *_SUPERSETS.values()):
            self._warn(f"some text is not valid {label}; what could not be read is shown as \ufffd")
            return raw.decode(charset, "replace")

        import chardet  # Slow to load, and seldom needed.

        charset = chardet.detect(raw, compat_names=False)["encoding"] or "utf-8"
        if not raw.isascii():
            self._warn(f"some text has no usable charset, and was read as {charset}")
        return raw.decode(charset, "replace")


def _leaves(message: Message) -> Iterator[Message]:
    """The parts in order. An attached message is a leaf: its words are not the sender's."""
    pending = [message]
    while pending:
        part = pending.pop()
        children = part.get_payload() if part.get_content_maintype() == "multipart" else None
        if isinstance(children, list):
            pending += [child for child in reversed(children) if isinstance(child, Message)]
        else:
            yield part


def _is_body(part: Message) -> bool:
    return (
        part.get_content_type() in ("text/plain", "text/html")
        and part.get_content_disposition() != "attachment"
        and not part.get_filename()
    )


def _unflowed(text: str, *, delete_space: bool) -> str:
    """Joins the lines that the sender's program wrapped (RFC 3676)."""
    pieces: list[str] = []
    open_depth = None
    for line in text.split("\n"):
        words = line.lstrip(">")
        depth = len(line) - len(words)
        words = words.removeprefix(" ")
        is_delimiter = words == "-- "
        if depth != open_depth or is_delimiter:
            pieces.append("\n" + (">" * depth + " " if depth else ""))
        flows = words.endswith(" ") and not is_delimiter
        pieces.append(words[:-1] if flows and delete_space else words)
        open_depth = depth if flows else None
    return "".join(pieces)[1:]
