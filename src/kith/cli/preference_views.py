"""How preferences look to a person."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kith.cli.output import counted, line, table

if TYPE_CHECKING:
    from kith import types
    from kith.cli.render import Renderer

_QUOTES_SHOWN = 20
_NOTHING = (
    "No preferences are in force. Kith learns them from your chats with an assistant: import some, "
    "or set up `kith hook`. Faded ones are listed with --all."
)


def summary(facet: "types.Facet") -> str:
    return f"{facet.key} = {facet.value} ({_state(facet)})"


def facets(found: "types.FacetList") -> None:
    rows = [
        (
            one.key,
            one.value,
            _state(one),
            "" if one.stability is None else f"{one.stability:.2f}",
            one.evidence_count,
            (one.last_seen_at or "")[:10],
        )
        for one in found.facets
    ]
    table(["Preference", "Value", "State", "Stability", "Seen", "Last"], rows, empty=_NOTHING)


def reasons(why: "types.FacetReasons", render: "Renderer") -> None:
    count = why.facet.evidence_count
    line(summary(why.facet), bold=True)
    for one in why.observations[:_QUOTES_SHOWN]:
        cited = one.evidence[0]
        when = render.when(cited.timestamp, cited.time_basis)
        line(f"  {cited.message_id}  {when}  “{' '.join(cited.quote.split())}”  ({_source(one)})")
    if count > _QUOTES_SHOWN:
        line(f"  … and {count - _QUOTES_SHOWN:,} earlier")
    line()
    if count:
        line("Stability = weight × decay × ln(1 + n) × multiplier")
        line(
            f"          = {why.weight:g} × {why.decay:.4f} × ln(1 + {count}) × {why.multiplier}"
            f" = {why.score:.3f}"
        )
        line(f"The newest is {why.age_days:g} days old, and it halves every {why.half_life_days}.")
    if why.facet.user_state == "pinned":
        line("It is pinned, so it stays active whatever the evidence.")
    elif why.facet.user_state == "forgotten":
        line("It is forgotten, so the evidence does not count. `kith prefs unpin` lifts that.")
    elif why.over_budget:
        line(f"It is stable enough, but steadier ones fill the places for {why.facet.facet_class}.")
    elif why.facet.state != "active":
        line("Assistants are told of it from 1.5 up: say it again, or use `kith prefs pin`.")
    ends = [f"{state} until {render.when(at, 'instant')}" for state, at in why.fades_at.items()]
    if ends:
        line(f"If you say no more, it is {', '.join(ends)}, and then dropped.")
    for rival in why.rivals:
        seen = counted(rival.evidence_count, "time")
        line(f"Against it: {rival.value} ({rival.stability:.3f}, seen {seen})")


def observations(found: Sequence["types.Observation"], render: "Renderer") -> None:
    rows = [
        (
            one.evidence[0].message_id,
            render.when(one.evidence[0].timestamp, one.evidence[0].time_basis),
            f"{one.facet_class}/{one.key}",
            one.value,
            _source(one),
            " ".join(one.evidence[0].quote.split()),
        )
        for one in found
    ]
    table(
        ["Id", "When", "Preference", "Value", "Cue", "Words"], rows, empty="Nothing was observed."
    )


def counts(found: "types.FacetCounts") -> None:
    classes = ", ".join(f"{count} {name}" for name, count in found.by_class.items())
    line(
        f"{found.active} active{f' ({classes})' if classes else ''}, {found.provisional} "
        f"provisional, {found.candidate} candidate, {found.dropped} dropped"
    )


def reflected(done: "types.Reflected") -> None:
    line(f"{counted(done.calls, 'call')} gave {counted(done.accepted, 'observation')}.")
    for label, reasons in (("The gate refused", done.refused), ("Failed", done.failed)):
        if reasons:
            line(f"{label}: {', '.join(f'{n} {reason}' for reason, n in reasons.items())}.")
    if done.remaining:
        line(f"{counted(done.remaining, 'job')} still due. {done.stopped_because or ''}".rstrip())


def _state(facet: "types.Facet") -> str:
    state = facet.state if facet.user_state == "auto" else facet.user_state
    return state + ", reported by an agent" * facet.reported_by_agent


def _source(one: "types.Observation") -> str:
    by = {"agent": ", reported by an agent", "model": ", by a model"}.get(one.origin, "")
    return f"{one.cue_family}, {one.producer}{by}"
