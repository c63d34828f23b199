"""What Instagram and Messenger write themselves, under the name of a real sender."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from kith.sources.reading import Reading
from kith.text import wordlists
from kith.text.names import clean_name

_LISTS = wordlists.beside(__file__)
_LONGEST_NOTICE = 400
_LONGEST_PLACEHOLDER = 100
_FULL_STOPS = (".", "。")
_PEER = "\ue000"  # From the private use area, so that nobody types it.
_BLANKS = {
    "{any}": ".{1,300}",
    "{peer}": _PEER,
    "{emoji}": r"[^\w\s]\S{0,15}",
}
# Instagram may name the sender by a username, which nothing else in the file gives.
_USERNAME = re.compile(r"(?=[a-z]*[._\d])(?=[._\d]*[a-z])[a-z._\d]{2,30}(?<!\.) ")
_EDIT_SUFFIXES = tuple(_LISTS["edit_suffixes"])


@cache
def _any_of(list_name: str) -> re.Pattern[str]:
    pattern = "|".join(_LISTS[list_name])
    for blank, filling in _BLANKS.items():
        pattern = pattern.replace(blank, f"(?:{filling})")
    return re.compile(f"(?:{pattern})[.。]?")


def judge(reading: Reading, title: str, *, marks_edits: bool) -> None:
    """Corrects the kind of a text that nobody typed, and cuts the mark off an edited one."""
    if reading.kind != "text":
        return
    if len(reading.text) <= _LONGEST_NOTICE:
        body = clean_name(reading.text).replace("’", "'")
        # A chat with one person has that person's name, and "You" is never that person.
        deeds = list(_deeds(body, reading.sender, may_be_owner=reading.sender != title))
        if (
            _is_one_of(body, deeds, "notices", "deeds")
            or _is_reaction(body, deeds, padded=reading.text.endswith(" "))
            or _is_about_peer(body, title)
        ):
            reading.kind = "notice"
        elif _is_one_of(body, deeds, "placeholders", "sendings") or _labels_a_file(body, reading):
            reading.kind = "media"
    if marks_edits and reading.kind == "text" and reading.text.endswith(_EDIT_SUFFIXES):
        suffix = next(filter(reading.text.endswith, _EDIT_SUFFIXES))
        if words := reading.text.removesuffix(suffix):
            reading.text, reading.edited = words, 1


def _is_one_of(body: str, deeds: list[str], whole_list: str, deed_list: str) -> bool:
    return bool(_any_of(whole_list).fullmatch(body)) or any(
        _any_of(deed_list).fullmatch(deed) for deed in deeds
    )


def _is_reaction(body: str, deeds: list[str], *, padded: bool) -> bool:
    reaction = _any_of("reactions")
    # The subject may be left out, or be a nickname. Meta's own have a space at the end.
    subjectless = body[:1].lower() + body[1:]
    if any(map(reaction.fullmatch, (subjectless, *deeds))):
        return True
    found = reaction.search(body) if padded else None
    return found is not None and found.end() == len(body)


def _is_about_peer(body: str, title: str) -> bool:
    return any(
        _any_of("calls").fullmatch(body.replace(name, _PEER))
        for name in _short_and_full(title)
        if name in body
    )


def _labels_a_file(body: str, reading: Reading) -> bool:
    """Beside a file or a shared post, "sent an attachment" may follow a nickname."""
    if reading.parts is None or len(body) > _LONGEST_PLACEHOLDER:
        return False
    return bool(_any_of("labels").fullmatch(body))


def _deeds(body: str, sender: str, *, may_be_owner: bool) -> Iterator[str]:
    """What follows the subject, if the subject is the sender. People write about others."""
    for name in _short_and_full(sender):
        if body.startswith(name):
            yield body[len(name) :].lstrip()
    if username := _USERNAME.match(body):
        yield body[username.end() :]
    # People also write "You left the group", but seldom with the full stop.
    if body.endswith(_FULL_STOPS):
        for subject in (*_LISTS["someone"], *(_LISTS["you"] if may_be_owner else ())):
            if body.startswith(subject):
                yield body[len(subject) :].lstrip()


@lru_cache(maxsize=1024)
def _short_and_full(name: str) -> tuple[str, ...]:
    words = name.replace("’", "'").split()[:8]
    given_names = (name[1:], name[2:]) if len(words) == 1 and name >= "\u3400" else ()
    return (*(" ".join(words[: n + 1]) for n in range(len(words))), *filter(None, given_names))
