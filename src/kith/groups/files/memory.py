"""`memory.md`: facts about the group, and the corrections that members make to a digest."""

import re
from collections.abc import Iterator, Sequence
from datetime import tzinfo

from kith.groups import cues, excerpts
from kith.groups.files.folder import Folder, checksum
from kith.groups.stretch import Said
from kith.groups.wording import Wording, in_any_language
from kith.groups.writing.checks import Checks
from kith.ledger import ids
from kith.ledger.clock import said_at
from kith.ledger.rows import parts_of
from kith.store import group_folders

FILE = "memory.md"

_SECTIONS = ("basics", "corrections", "unverified", "void")
_MOST_ENTRIES = 30
_MAPPING = re.compile(
    r"(?:昵称映射|Name)[:：][^=＝\n]{0,99}+[=＝] ?(.{1,99}?) ?"
    r"[（(]([^（()）]{1,99}+)[)）][^\S\n]*+$",
    re.MULTILINE,
)
_SUPPORT = re.compile(r"(?:；另有 (\d{1,9}) 人附和|; (\d{1,9}) more agreed)?([)）])$")
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_OWNER = re.compile(
    r"群主 ?(?:其实)?[是：:]|是群主|(?:owner|admin) is|(?:is|am) the (?:owner|admin)"
)
_DENIED = re.compile(r"不是([^，,。；是「」]{2,12})|\bnot (?:on |at |in |the )?([\w ]{3,20})")


def names(folder: Folder) -> dict[str, str]:
    """By id, the names that the user has set for this group."""
    return {key.strip(): name for name, key in _MAPPING.findall(folder.text(FILE) or "")}


def facts(folder: Folder) -> list[str]:
    """What a writer should know. What is unverified says so."""
    sections = _read(folder.text(FILE) or "")
    return [
        f"{'(unverified) ' * (key == 'unverified')}{line[2:]}"
        for key in _SECTIONS[:3]
        for line in sections.get(key, ())
        if line.startswith("- ") and not _MAPPING.search(line)
    ]


def update(
    folder: Folder, group: str, checks: Checks, for_bot: Sequence[Said], zone: tzinfo
) -> tuple[int, int]:
    """Returns how many candidates there were, and how many were written."""
    say, stretch = checks.wording, checks.stretch
    candidates = [
        one
        for one in stretch.said
        if one.words and (cues.has("corrects", one.words) or _answers_digest(one))
    ]
    sections = _read(folder.text(FILE) or say("memory_title", group=group))
    seen, written = group_folders.lines(folder.db, folder.row.id, FILE), 0
    taken = set().union(*seen.values())
    for said in candidates:
        if said.row.id in taken or not _qualifies(said, checks, said in for_bot):
            continue
        day = said_at(said.row, zone).date()
        for line in _enter(sections, said, str(day), say):
            group_folders.add_line(folder.db, folder.row.id, FILE, checksum(line), [said.row.id])
        written += 1
    if written:
        _keep_short(sections)
        for key in _SECTIONS:
            sections.setdefault(key, [say(f"memory_{key}")])
        blocks = ("\n".join(sections[key]).strip("\n") for key in ("", *_SECTIONS))
        folder.write(FILE, "\n\n".join(filter(None, blocks)) + "\n")
    return len(candidates), written


def _read(text: str) -> dict[str, list[str]]:
    """The lines of each section, its title first."""
    keys = {title: key for key in _SECTIONS for title in in_any_language(f"memory_{key}")}
    sections: dict[str, list[str]] = {"": []}
    current = ""
    for line in text.split("\n"):
        current = keys.get(line.strip(), current)
        sections.setdefault(current, []).append(line)
    return sections


def _answers_digest(said: Said) -> bool:
    quote = parts_of(said.row.parts).quote
    by_link = said.row.reply_to and said.answers and excerpts.is_digest(said.answers.row.text)
    return bool(by_link or (quote and excerpts.is_digest(quote.text)))


def _qualifies(said: Said, checks: Checks, is_for_bot: bool) -> bool:
    """A grounded statement about the group. No opinion, no order, nothing about one person."""
    words = excerpts.without_mentions(said.words)
    is_aimed = is_for_bot or _answers_digest(said) or cues.has("about_the_digest", words)
    is_personal = checks.discretion.names_a_member(words) and not cues.has("owner", words)
    return (
        (is_aimed or cues.has("about_the_group", words))
        and cues.has("corrects", words)
        and cues.has("grounds", words)
        and not (is_personal or said.asks or cues.has("never_remembered", words))
        and checks.may_quote(said, lasting=True)
        and (said.excerpt is not None and words.strip().endswith(said.excerpt.words))
    )


def _enter(sections: dict[str, list[str]], said: Said, day: str, say: Wording) -> Iterator[str]:
    """Yields the lines that now rest on the message."""
    fact, who = str(said.excerpt), said.member.name if said.member else ""
    source = {"who": who, "day": day, "id": said.row.external_id or ids.public("msg", said.row.id)}
    source["id"] = re.sub(r"[^\w.\-]", "_", source["id"])

    def append(key: str, entry: str) -> str:
        lines = sections.setdefault(key, [say(f"memory_{key}")])
        last = max(place for place, line in enumerate(lines) if line.strip())
        lines.insert(last + 1, f"- {entry}")
        return f"- {entry}"

    known = sections.get("corrections", [])
    for place, line in enumerate(known):
        if fact in line:
            if (tail := _SUPPORT.search(line)) and f"{who}，" not in line and f"{who}," not in line:
                more = say("support", n=int(tail[1] or tail[2] or 0) + 1)
                known[place] = f"{line[: tail.start()]}{more}{tail[3]}"
            yield f"support {said.row.id}"
            return
    if any(_contests(one, said) for one in said.replies):
        yield append("unverified", say("unverified", fact=fact, **source))
        return
    for line in [one for one in known if one.startswith("- ") and _overturns(fact, one)]:
        known.remove(line)
        recorded = next(reversed(_DAY.findall(line)), day)
        yield append("void", say("voided", recorded=recorded, fact=line[2:], **source))
    agreeing = len({one.member for one in said.replies if cues.has("agrees", one.words)})
    support = say("support", n=agreeing) if agreeing else ""
    yield append("corrections", say("correction", fact=fact, support=support, **source))


def _contests(reply: Said, said: Said) -> bool:
    """A further correction of the digest is no objection to this one."""
    is_further = cues.has("about_the_digest", reply.words) and said.member not in reply.addressed
    corrects = cues.has("corrects", reply.words) and (reply.is_linked or not is_further)
    return corrects or cues.has("objects", reply.words)


def _overturns(fact: str, entry: str) -> bool:
    if _OWNER.search(fact) and _OWNER.search(entry):
        return True
    asserted = _DENIED.sub("", entry)
    return any((han or latin).strip() in asserted for han, latin in _DENIED.findall(fact))


def _keep_short(sections: dict[str, list[str]]) -> None:
    """The oldest of the least certain go first. The basics are the user's, and stay."""
    surplus = sum(n.startswith("- ") for lines in sections.values() for n in lines) - _MOST_ENTRIES
    for key in ("void", "unverified", "corrections"):
        for line in [one for one in sections.get(key, ()) if one.startswith("- ")][
            : max(surplus, 0)
        ]:
            sections[key].remove(line)
            surplus -= 1
