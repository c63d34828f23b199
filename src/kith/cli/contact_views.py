"""How cards, lists of them and the funnel look to a person."""

from typing import TYPE_CHECKING

from kith.cli import output
from kith.cli.output import counted, line

if TYPE_CHECKING:
    from kith import types
    from kith.cli.render import Renderer

_STATES = {
    "never_read": "never read",
    "reading_failed": "reading failed; try again",
    "empty": "read, and truly empty",
    "no_words": "no words of their own",
    "no_facts": "has words, but no facts",
    "has_facts": "has facts",
}
_MARKS = {"high": "", "medium": " ?", "low": " ??"}
_WITHDRAWN = {
    "them": "taken back",
    "time": "lapsed",
    "user": "cleared by you",
    "agent": "cleared by an agent",
}


def card(shown: "types.Card", render: "Renderer") -> None:
    line(f"{shown.person}  ({shown.person_id}, {shown.schema_name})", bold=True)
    if shown.verdict:
        render.verdict(shown.verdict)
    for name, fact in shown.facts.items():
        line()
        line(f"{_titled(name, fact.label)}: {fact.display}", bold=True)
        line(f"  {fact.reliability.level}: {fact.reliability.why}", dim=True)
        for one in fact.in_answer_to[:1] if fact.reliability.basis == "confirmed" else ():
            render.evidence(one, lead="you asked: ")
        _grounds(fact, render)
        _others(fact, render)
    for name, gone in shown.withdrawn.items():
        line()
        line(f"{_titled(name, gone.label)}: ({_WITHDRAWN[gone.by]})", bold=True)
        for one in gone.evidence:
            render.evidence(one)
        _others(gone, render)
    line()
    if not shown.facts:
        line(f"No facts: {_STATES[shown.state]}.")
    if shown.unknown:
        line(f"Not known: {', '.join(shown.unknown)}.", dim=True)
    if not shown.facts and shown.schema_name == "personal":
        line("For customers, see `kith contact schemas` and --schema.", dim=True)


def _titled(name: str, label: str) -> str:
    return label if label.lower() == name.lower() else f"{label} ({name})"


def _grounds(one: "types.Fact | types.OtherValue", render: "Renderer", indent: int = 2) -> None:
    for evidence in one.evidence:
        render.evidence(evidence, indent)
    for cited in one.documents:
        line(f"{' ' * indent}According to the {cited.document}: {' '.join(cited.quote.split())}")


def _others(one: "types.Fact | types.Withdrawn", render: "Renderer") -> None:
    for other in one.contrary:
        line(f"  They have since said: {other.display}")
        _grounds(other, render, 4)
    for other in reversed(one.history):
        line(f"  Earlier ({other.status}): {other.display}")
        _grounds(other, render, 4)


def table(
    cards: "list[types.Card]", schema: "types.SchemaInfo", total: int, *, is_filtered: bool
) -> None:
    fields = [one for one in schema.fields if any(one.name in card.facts for card in cards)]
    rows = [
        (
            *(one.person_id, one.person),
            *(_cell(one.facts.get(field.name)) for field in fields),
            one.verdict.verdict if one.verdict else "" if one.facts else f"({_STATES[one.state]})",
        )
        for one in cards
    ]
    empty = "No contact matches." if is_filtered else "No contacts yet. Try `kith import FILE`."
    output.table(("Id", "Name", *(one.label for one in fields), "Verdict"), rows, empty=empty)
    if cards:
        shown = f"{len(cards):,} of " if len(cards) < total else ""
        line(f"{shown}{counted(total, 'contact')}, schema {schema.name}.", dim=True)
    if any(fact.reliability.level != "high" for one in cards for fact in one.facts.values()):
        line("? marks medium reliability and ?? low; `kith contact show` says why.", dim=True)


def _cell(fact: "types.Fact | None") -> str:
    return fact.display + _MARKS[fact.reliability.level] if fact else ""


def funnel(found: "types.Funnel", render: "Renderer") -> None:
    when = render.when(found.taken_at, "instant")
    line(f"{found.filter[0].upper()}{found.filter[1:]}; schema {found.schema_name}; {when}")
    steps = {
        "contacts": found.contacts,
        "with any message": found.with_messages,
        "with words of their own": found.with_own_words,
        "with a fact": found.with_a_fact,
    }
    steps |= {f"  with {name}": count for name, count in found.by_field.items()}
    rows = [(step, count, f"{count / max(found.contacts, 1):.0%}") for step, count in steps.items()]
    output.table(("", "Count", "Share"), rows, empty="")
    line()
    for state, count in found.by_state.items():
        if count and state != "has_facts":
            line(f"{_STATES[state].capitalize()}: {count:,}  (--where state={state})")
    if verdicts := [f"{n:,} {one}" for one, n in found.by_verdict.items() if n and one != "none"]:
        line(f"Verdicts: {', '.join(verdicts)}.")
    if found.known_without_words:
        line(f"{found.known_without_words:,} more have only facts that were set or handed over.")
    if found.possible_duplicates:
        pairs = counted(found.possible_duplicates, "pair")
        line(f"{pairs} may be one person; see `kith people suggest`.")


def schemas(found: "list[types.SchemaInfo]") -> None:
    for schema in found:
        line(f"{schema.name}{' (in use)' if schema is found[0] else ''}", bold=True)
        for field in schema.fields:
            values = f": {' '.join(field.values)}" if field.values else ""
            line(f"  {_titled(field.name, field.label)}, {field.type}{values}")
    line("Choose one with `kith config set contact_schema NAME`.", dim=True)
