"""`contact due`."""

from typing import TYPE_CHECKING, Annotated

import typer

from kith.cli import output
from kith.cli.options import Json, Limit, SchemaName, open_kith, renderer
from kith.cli.output import line

if TYPE_CHECKING:
    from kith import types
    from kith.cli.render import Renderer


def due(
    context: typer.Context,
    on: Annotated[
        str | None, typer.Option(metavar="DATE", help="As things stood at the end of this day.")
    ] = None,
    limit: Limit = 20,
    schema: SchemaName = None,
    as_json: Json = False,
) -> None:
    """List whom to answer or chase today, with reasons and a proposed verdict."""
    kith = open_kith(context)
    found = kith.replies.due(on=on, schema=schema, limit=limit)
    output.show(found, as_json, lambda _: _render(found, renderer(kith)))


def _render(found: "types.Due", render: "Renderer") -> None:
    for one in found.results:
        line(
            f"{one.person}  ({one.person_id})  {one.action.replace('_', ' ')}  {one.score}",
            bold=True,
        )
        shown = set()
        for reason in one.reasons:
            line(f"  {reason.text}")
            for cited in reason.evidence:
                render.evidence(cited, 4)
                shown.add(cited.message_id)
        proposed = one.proposed_verdict
        if not one.verdict or one.verdict.verdict != proposed.verdict:
            line(f"  Proposed verdict: {proposed.verdict} ({'; '.join(proposed.reasons)})")
            for cited in proposed.evidence:
                if cited.message_id not in shown:
                    render.evidence(cited, 4)
        if one.request_id:
            line(f"  Reply {one.request_id}: {one.request_state}")
        line()
    more = f"; showing {len(found.results):,}" if found.total > len(found.results) else ""
    others = ", ".join(f"{count:,} {why.replace('_', ' ')}" for why, count in found.omitted.items())
    line(
        f"{output.counted(found.total, 'contact')} due{more}."
        + f" Not due: {others}." * bool(others)
    )
    if found.omitted.keys() == {"dormant"} and not found.total:
        line("All of them have long been silent. --on DATE shows who was due on an earlier day.")
