"""Writes one digest, and then its history, the profiles and the group's memory."""

from collections.abc import Iterable
from datetime import datetime

from kith.groups import aliases
from kith.groups.desk import Desk
from kith.groups.draft import Portrait, Sentence
from kith.groups.files import history, memory, profiles, saved
from kith.groups.files.folder import REPLACED, Folder, checksum
from kith.groups.files.history import Options, Record
from kith.groups.files.profiles import ACTIVE, Profiles
from kith.groups.files.saved import Name
from kith.groups.pages import companions
from kith.groups.period import Period
from kith.groups.stretch import Stretch
from kith.groups.writing import answers, composing, layout, loose_ends
from kith.groups.writing.checks import Checks
from kith.ledger.clock import said_at
from kith.store import group_folders
from kith.types import Digest, DigestVersion


def write(desk: Desk, covered: Period, version: DigestVersion, options: Options) -> Digest | None:
    """The digest, its pages and its profiles. None if the period has no messages."""
    stretch, folder = desk.stretch(covered, version), desk.folder
    if not stretch.said:
        return None
    name, checks = Name(covered.first, covered.last, version), desk.checks(stretch, version)
    stored = [] if options.rules_only else answers.stored(desk.db, desk.group.id, checks, version)
    for one in stored:
        checks.take_over(one.refused, one.fixed)
    composed = composing.compose(checks, desk.brief(checks, name), [one.draft for one in stored])
    first, last = (f"{said_at(stretch.said[end].row, desk.zone):{history.TIME}}" for end in (0, -1))
    # Pasted text may have no times, and those of its import are not when it was said.
    ends = (stretch.said[end].row for end in (0, -1))
    is_timed = any(row.time_basis != "unknown" and row.precision != "day" for row in ends)
    times = (first, last) if covered.is_incremental and is_timed else None
    heading = layout.Heading(
        desk.title, name.dates, version, covered.days > 1, times, options.most_portraits
    )
    lines = layout.lines(composed, heading, stretch, desk.wording)
    text = "".join(f"{line.text}\n" for line in lines)

    replaced = folder.text(name.file)
    if replaced and replaced != text:
        _set_aside(folder, name, replaced)
    folder.write(name.file, text)
    companions.write(folder, name.file, text, options)
    group_folders.forget_place(folder.db, folder.row.id, name.file)
    for line in (one for one in lines if one.sources):
        group_folders.add_line(
            folder.db, folder.row.id, name.file, checksum(line.text), line.sources
        )
    end = stretch.said[-1].row
    record = Record(covered, options, (end.at, end.seq), last, len(stretch.said), checksum(text))
    history.record(folder, name.file, record)
    _update_profiles(desk, checks, name, composed.draft.portraits, replaced or "")
    return Digest(
        version=version,
        path=str(folder.path / name.file),
        text=text,
        messages=len(stretch.said),
        read_by_model=sum(len(one.messages) for one in stored),
        attribution=checks.attribution,
        refused=dict(checks.refusals),
        omitted=dict(composed.omitted),
    )


def finish(desk: Desk, covered: Period, versions: list[DigestVersion], now: int) -> str:
    """What a run does once for both versions. Returns its line for the log."""
    if "normal" in versions:
        name = Name(covered.first, covered.last, "normal")
        moment = datetime.fromtimestamp(now / 1000, desk.zone)
        history.add(desk.folder, desk.title, name, history.records(desk.folder)[name.file], moment)
    stretch = desk.stretch(covered, "normal")
    for_bot = loose_ends.for_the_bot(stretch, desk.preferences.bot_aliases)
    checks = desk.checks(stretch, "normal")
    candidates, written = memory.update(desk.folder, desk.title, checks, for_bot, desk.zone)
    return desk.wording("log_memory", candidates=candidates, written=written)


def withdraw(desk: Desk, name: Name) -> None:
    """Takes a digest that is no more out of the profiles' counts."""
    _update_profiles(desk, desk.checks(Stretch([], desk.roster, ()), name.version), name, [], " ")


def _set_aside(folder: Folder, name: Name, text: str) -> None:
    """Keeps a digest that is not just as Kith wrote it."""
    record = history.records(folder).get(name.file)
    if record is None or record.checksum != checksum(text):
        kept = f"{REPLACED}/{name.file.removesuffix('.md')}.{checksum(text) % 16**6:06x}.md"
        folder.write(kept, text)
        for mark, sources in group_folders.lines(folder.db, folder.row.id, name.file).items():
            group_folders.add_line(folder.db, folder.row.id, kept, mark, sources)
        folder.warnings.append(
            f"the earlier {name.file} was not as Kith wrote it; it is now {folder.path / kept}"
        )


def _update_profiles(
    desk: Desk, checks: Checks, name: Name, portraits: Iterable[Portrait], replaced: str
) -> None:
    stretch, shelf = checks.stretch, Profiles(desk.folder, name.version)
    notes = {one.member: one.notes for one in portraits}
    called, earlier = aliases.observed(checks), list(saved.read(replaced))
    for member in (one for one in desk.roster.members.values() if one not in stretch.left_out):
        count = len(stretch.by_member.get(member, ()))
        revision = shelf.open(member) if count >= ACTIVE or replaced else None
        if revision is None or (count < ACTIVE and revision.counts.get(name.file, 0) < ACTIVE):
            continue
        names = {*member.names, *member.private_names, *revision.profile.names}
        unseen = _counted_in(earlier, names, count) if revision.spans(name) else 0
        revision.count(name, count if count >= ACTIVE else 0, unseen)
        for section, some in notes.get(member.key, {}).items():
            for note in (Sentence(layout.named(one.text, stretch), one.sources) for one in some):
                is_library = name.version == "roast" and section == "quotes"
                revision.add(
                    section, profiles.as_roast_quote(note) if is_library else note, name.last
                )
        revision.save(desk.wording, called.get(member, ()))


def _counted_in(earlier: list[saved.Line], names: set[str], count: int) -> int:
    """What the writer of the digest that is being replaced will have added to a profile."""
    for line in (one for one in earlier if one.name in names and one.role == "rank"):
        return line.number if line.number >= ACTIVE else 0
    return count if any(one.name in names for one in earlier) else 0
