"""How captures and their log look to a person."""

from collections import Counter
from typing import TYPE_CHECKING

from kith.cli import output
from kith.cli.output import counted, line
from kith.cli.render import indented

if TYPE_CHECKING:
    from kith import types
    from kith.cli.render import Renderer

_OUTCOMES = {
    "complete": "reached the top",
    "stopped": "stopped before the top",
    "limit": "stopped at a limit",
    "failed": "failed",
    "wrong_contact": "wrong contact",
    "empty": "truly empty",
    "held": "held",
}
_HELD_LINES = 3


def reading(found: "types.ScreenReading", render: "Renderer") -> None:
    line(found.title or "(no title)", bold=True)
    for one in found.messages:
        _message(one, render)
    line()
    _discards(found.discarded)
    read = counted(len(found.messages), "message")
    line(f"{read} on {counted(found.screens, 'screen')}. Nothing was stored.")
    for path in found.annotated:
        line(f"Wrote {path}")


def _message(one: "types.ScreenMessage", render: "Renderer", indent: str = "") -> None:
    if one.after_gap:
        line(f"{indent}(a gap: the screens do not overlap)", dim=True)
    marks = {
        "cut off": one.partial,
        "transcribed": one.transcribed,
        f"quoting {' '.join((one.quoted_text or '').split())}": one.quoted_text,
        f"in doubt: {one.doubt}": one.doubt and not indent,
    }
    notes = "".join(f"  ({mark})" for mark, applies in marks.items() if applies)
    when = f"{render.when(one.timestamp, one.time_basis)}  " if one.timestamp else ""
    line(f"{indent}{when}{'me' if one.is_me else one.sender}: {indented(one.text)}{notes}")


def _discards(discarded: "tuple[types.Discarded, ...]") -> None:
    by_reason: dict[str, list[str]] = {}
    for one in discarded:
        by_reason.setdefault(one.reason, []).append(" ".join(one.text.split()))
    for reason, texts in by_reason.items():
        legible = " · ".join(filter(None, texts))
        line(f"Not a message ({reason}): {legible or 'not read'}", dim=True)


def in_a_line(report: "types.CaptureReport") -> str:
    why = f" ({report.cause})" if report.cause else ""
    read, stored = report.read, report.stored
    return (
        f"{report.name or '(no title)'}: {_OUTCOMES[report.outcome]}{why}. "
        f"On {counted(report.screens, 'screen')}, read {read.them:,} of theirs "
        f"and {read.me:,} of yours; stored {stored.them:,} and {stored.me:,}."
    )


def result(report: "types.CaptureReport") -> None:
    line(in_a_line(report))
    further = {
        "already known": report.duplicates,
        "mended": report.healed,
        "left out as erased or too old": report.withheld,
        "discarded as no message": len(report.discarded),
    }
    if any(further.values()):
        line(
            ", ".join(f"{count:,} {what}" for what, count in further.items() if count).capitalize()
            + "."
        )
    if report.gaps:
        line(f"{counted(report.gaps, 'gap')} where the screens do not overlap.")
    what_waits([report])


def what_waits(reports: "list[types.CaptureReport]") -> None:
    kinds = Counter(held.kind for report in reports for held in report.held)
    if kinds:
        waiting = " and ".join(counted(count, kind) for kind, count in kinds.items())
        line(f"Held for review: {waiting}. See `kith capture log --held`.")


def in_full(report: "types.CaptureReport", render: "Renderer") -> None:
    line(f"{report.id}  {render.when(report.captured_at, 'instant')}  {report.source}", bold=True)
    result(report)
    _discards(report.discarded)
    if report.has_title_image:
        line(f"The title as it showed: kith capture log {report.id} --image title.png")
    for held in report.held:
        _held(held, render, len(held.messages))


def log(reports: "list[types.CaptureReport]", render: "Renderer") -> None:
    rows: list[tuple[str | int, ...]] = [
        (
            *(
                one.id or "",
                render.when(one.captured_at, "instant"),
                one.name,
                _OUTCOMES[one.outcome],
            ),
            *(f"{sides.them:,}/{sides.me:,}" for sides in (one.read, one.stored)),
            *(len(one.discarded), one.gaps, len(one.held)),
        )
        for one in reports
    ]
    headings = (
        "Id",
        "When",
        "Chat",
        "Outcome",
        "Read them/me",
        "Stored",
        "Discards",
        "Gaps",
        "Held",
    )
    output.table(headings, rows, empty="No captures.")
    for held in (held for one in reports for held in one.held):
        _held(held, render, _HELD_LINES)


def _held(held: "types.Held", render: "Renderer", most: int) -> None:
    line()
    line(f"{held.id}  {held.name or '(no title)'}: {held.reason}", bold=True)
    for one in held.messages[-most:]:
        _message(one, render, "  ")
    ways = (
        "--from me|them|MEMBER"
        if held.kind == "message"
        else "--new | --contact NAME | --group NAME"
    )
    line(f"  kith capture settle {held.id} {ways} | --discard", dim=True)


def listing(found: "types.ChatListing") -> None:
    output.table(
        ("Chat", "Status"), [(one.name, one.status) for one in found.chats], empty="No chats."
    )
    seen = (
        "That is the whole list" if found.is_whole else f"That is a part of the list: {found.cause}"
    )
    line(f"{counted(len(found.chats), 'chat')}. {seen}.")
