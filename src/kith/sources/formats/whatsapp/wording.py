"""What WhatsApp itself writes into a message body, in the phone's language."""

import re

from kith.sources.reading import Parts, Reading
from kith.text import wordlists
from kith.text.names import DIRECTION_MARKS, name_key

MARK = "\u200e"

_LISTS = wordlists.beside(__file__)


def _any_of(list_name: str) -> re.Pattern[str]:
    return re.compile("|".join(_LISTS[list_name]), re.IGNORECASE)


def _key(body: str) -> str:
    return name_key(body).rstrip(".。").replace("’", "'")


_DELETED = frozenset(map(_key, _LISTS["deleted"]))
_WORDLESS = frozenset(map(_key, _LISTS["wordless"]))
_MEDIA_WORDS = _any_of("media_words")
_EDITED_WORDS = _any_of("edited_words")
_ATTACHED_WORDS = _any_of("attached_words")
_GROUP_WORDS = _any_of("group_words")
_ENCRYPTION_WORDS = _any_of("encryption_words")
_TITLES = [re.compile(pattern) for pattern in _LISTS["titles"]]

_LONGEST_PHRASE = 80
_BRACKETED = re.compile(r"<([^<>]{2,60})>")
_SUFFIX = re.compile(rf" ?[{DIRECTION_MARKS}]?<(?P<phrase>[^<>]{{2,60}})>\Z")
_ANDROID_FILE = re.compile(r"(?P<file>.{1,255}\.\w{2,5}) ?[(（](?P<phrase>[^()]{2,40})[)）]")
_CAMERA_NAME = re.compile(r"[A-Z]{3}-\d{8}-WA\d+")
_IOS_FILE = re.compile(r"<[^<>:：]{1,30}[:：]\s?(?P<file>[^<>]{1,255})>")
_DOCUMENT_LABEL = re.compile(r"[^\n]{1,255}\.[A-Za-z]\w{1,4}(?: • [^\n]{1,40})?|[^\n]{1,255} •")
_LOCATION = re.compile(r"[^\s:：]{2,20}\s?[:：] ?https://maps\.google\.com/\?q=[-\d.,]+")
_POLL = re.compile(r"[A-ZÀ-Ý]{4,12}\s?:\n.*\n[A-ZÀ-Ý]{5,8}\s?: ", re.DOTALL)


def read_android_body(reading: Reading) -> None:
    """Sets the kind, and takes out of the text whatever the sender did not type."""
    _cut_edit_suffix(reading)
    first_line, _, caption = reading.text.partition("\n")
    first_line = first_line.strip(DIRECTION_MARKS + " ")
    whole = _key(reading.text) if len(reading.text) <= _LONGEST_PHRASE else None
    if whole in _DELETED:
        reading.kind = "notice"
    elif whole == "" or whole in _WORDLESS or _POLL.match(reading.text):
        reading.kind = "media"
    elif _is_media_phrase(first_line) or _LOCATION.fullmatch(first_line):
        _keep_caption(reading, caption)
    elif (file := _ANDROID_FILE.fullmatch(first_line)) and (
        _ATTACHED_WORDS.search(file["phrase"]) or _CAMERA_NAME.match(first_line)
    ):
        reading.parts = Parts(attachments=(file["file"],))
        # A document without a caption has its own name in that place.
        _keep_caption(reading, "" if file["file"].startswith(caption) else caption)


def read_ios_body(reading: Reading, *, marked_line: bool) -> None:
    """The same for iOS, which puts a mark before whatever it wrote itself."""
    _cut_edit_suffix(reading, trust_mark=not marked_line)
    body = reading.text
    if not body.startswith(MARK) and not (marked_line and MARK in body):
        # Old versions, and editors that drop the marks, leave only the wording.
        if (file := _IOS_FILE.fullmatch(body)) and _ATTACHED_WORDS.search(body.partition(":")[0]):
            reading.kind, reading.parts = "media", Parts(attachments=(file["file"],))
        else:
            read_android_body(reading)
        return
    before, _, own = body.partition(MARK) if body.startswith(MARK) else body.rpartition(MARK)
    label, _, after = own.partition("\n")
    file = _IOS_FILE.search(label)
    if file:
        reading.parts = Parts(attachments=(file["file"],))
    reading.text = body.replace(MARK, "")
    is_wordless = _key(label[:_LONGEST_PHRASE]) in _WORDLESS and not (before or after)
    if is_wordless or _LOCATION.match(label) or _POLL.match(own):
        reading.kind = "media"
    elif marked_line or file or _key(label[-8:]) == "omitted":
        before = before.removesuffix(" ")
        is_label = _DOCUMENT_LABEL.fullmatch(before.replace(MARK, "")) and "://" not in before
        _keep_caption(reading, after if is_label or not before else before)
    else:
        reading.kind = "notice"


def is_about_group(notice: str) -> bool:
    return _GROUP_WORDS.search(notice) is not None


def is_encryption_notice(notice: str) -> bool:
    return _ENCRYPTION_WORDS.search(notice) is not None


def title_in(path: str) -> str:
    """The chat's name, if the file or the ZIP around it still has the name WhatsApp gave it."""
    for name in reversed(path.split("/")[-2:]):
        stem = re.sub(r"(?: ?\(\d+\))?(?:\.(?:txt|zip))?$", "", name[:255], count=1)
        for pattern in _TITLES:
            if match := pattern.fullmatch(stem.strip(DIRECTION_MARKS)):
                return match[1].strip(DIRECTION_MARKS + " ")
    return ""


def _cut_edit_suffix(reading: Reading, *, trust_mark: bool = False) -> None:
    """With `trust_mark`, the mark before the suffix tells it in any language."""
    if not reading.text.endswith(">"):
        return
    tail_start = max(0, len(reading.text) - _LONGEST_PHRASE)
    suffix = _SUFFIX.search(reading.text, tail_start)
    if suffix is None or suffix.start() == 0:
        return
    is_marked = trust_mark and MARK in suffix[0] and not _IOS_FILE.search(suffix[0])
    if is_marked or _EDITED_WORDS.search(suffix["phrase"]):
        reading.text = reading.text[: suffix.start()]
        reading.edited = 1


def _is_media_phrase(line: str) -> bool:
    phrase = _BRACKETED.fullmatch(line)
    return phrase is not None and _MEDIA_WORDS.search(phrase[1]) is not None


def _keep_caption(reading: Reading, caption: str) -> None:
    if caption.strip():
        reading.text = caption
    else:
        reading.kind = "media"
