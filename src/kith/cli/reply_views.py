"""How requests and their candidates look to a person."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING

from kith.cli import output
from kith.cli.output import line
from kith.text.quotes import as_line

if TYPE_CHECKING:
    from kith import Kith, types
    from kith.cli.render import Renderer

_CELL_CHARS = 40


def destination(file: str) -> str | IO[bytes]:
    return sys.stdout.buffer if file == "-" else file


def filed(done: "types.Filed", as_json: bool, *, is_quiet: bool = False) -> None:
    if not is_quiet:
        output.show(done, as_json, lambda _: line(done.message))
    output.warn(done.warnings)


def hint_at_file(kith: "Kith", given: str | None) -> None:
    """wechat-assistant's scripts take this file by default, and Kith does not."""
    if given is None and Path("kb_data.json").is_file() and not kith.kb.stats().stats.updated_at:
        output.warn(["./kb_data.json is not used until you run `kith kb import kb_data.json`"])


def cell(text: str) -> str:
    return as_line(text, _CELL_CHARS)


def generated(found: "types.Generated", render: "Renderer") -> None:
    key = found.audit_request.id
    _heading(key, found.contact, found.input_message)
    _candidates(found.candidates, found.best_candidate, render)
    line()
    line(f"kith reply audit --request_id {key} --decision approve    # takes the one marked *")
    line("Or add --candidate N, or decide modify with --modified_text TEXT, or reject.", dim=True)


def audited(found: "types.AuditResult") -> None:
    if found.selected_reply is None:
        line(f"Rejected {found.request_id}. Nothing will be sent.")
    else:
        _quoted("  ", found.selected_reply)
        line(found.message)


def sent(found: "types.Sent") -> None:
    if found.channel == "print":
        # Only the reply is on standard output, so that it can be piped to the clipboard.
        line(found.reply)
        print(found.message, file=sys.stderr)
    else:
        line(found.message + (f" ({found.receipt})" if found.receipt else ""))


def table(found: "types.ReplyRequests") -> None:
    rows = []
    for one in found.requests:
        chosen = one.audit_result.selected_reply if one.audit_result else None
        rows.append(
            (one.id, one.state, cell(one.contact), cell(one.input_message), cell(chosen or ""))
        )
    output.table(("Id", "State", "Contact", "Message", "Reply"), rows, empty="No requests.")
    if found.total > len(rows):
        line(f"The latest {len(rows):,} of {found.total:,}; raise --limit for more.", dim=True)


def request(found: "types.ReplyRequest", render: "Renderer") -> None:
    _heading(f"{found.id} ({found.state})", found.contact, found.input_message)
    _candidates(found.candidates, found.best_candidate, render)
    line()
    for step in found.trail:
        detail = f": {step.detail}" if step.detail else ""
        line(f"{step.timestamp.replace('T', ' ')}  {step.action} ({step.author}){detail}")
        if step.text:
            _quoted("    ", step.text)


def _heading(key: str, contact: str, message: str) -> None:
    line(f"{key}  to {contact}", bold=True)
    if message:
        _quoted("", message, ">")


def _candidates(found: "Sequence[types.Candidate]", best: int | None, render: "Renderer") -> None:
    for one in found:
        style = "no style score" if one.style_score is None else f"style {one.style_score:.2f}"
        origin = one.origin.replace("_", " ")
        line()
        mark = "*" if one.number == best else " "
        line(f"{mark}{one.number}. {origin}, confidence {one.confidence:.2f}, {style}", dim=True)
        _quoted("    ", one.text)
        for cited in one.evidence[:1]:
            line(
                f"    From {cited.message_id}, {render.when(cited.timestamp, cited.time_basis)}",
                dim=True,
            )
        if one.note:
            line(f"    Check: {' '.join(one.note.split())}", bold=True)


def _quoted(indent: str, text: str, bar: str = "|") -> None:
    """Every line has the bar, so that no draft can pass a part of itself off as Kith's words."""
    for one in text.splitlines():
        line(f"{indent}{bar} {one}")
