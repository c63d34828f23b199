"""`seat`: colleagues on one server, their tokens, and hand-overs between them."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from kith.cli import output
from kith.cli.options import Json, Limit, Person, open_kith

if TYPE_CHECKING:
    from kith import types
    from kith.api.team import Team

commands = typer.Typer()
seat = typer.Typer(help="Colleagues and programs that use this server.", no_args_is_help=True)
commands.add_typer(seat, name="seat")

SeatName = Annotated[str, typer.Argument(help="A seat's name or id. Yours is owner.")]


def _team(context: typer.Context) -> "Team":
    from kith.api.team import Team

    return context.with_resource(Team(open_kith(context).home))


@seat.command()
def add(
    context: typer.Context,
    name: str,
    manager: Annotated[
        bool, typer.Option("--manager", help="May see the funnels and hand customers over.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Give a colleague a home of their own, and a token to sign in with."""
    team = _team(context)
    added = team.add(name, manager=manager)
    issued = team.tokens.issue(added.id)
    if as_json:
        output.json_value(vars(added) | {"token": issued.token, "token_id": issued.id})
    else:
        output.line(f"Added {added.name}, whose home is {added.home}.")
        _issued(issued)


@seat.command("list")
def list_(context: typer.Context, as_json: Json = False) -> None:
    """List the seats, and what tokens they have."""
    team = _team(context)
    tokens = team.tokens.list()
    held = {one: [token for token in tokens if token.seat == one.name] for one in team.seats()}
    if as_json:
        output.json_value([vars(one) | {"tokens": theirs} for one, theirs in held.items()])
        return
    rows = [
        (one.name, _role(one), ", ".join(map(_described, theirs)), one.home)
        for one, theirs in held.items()
    ]
    output.table(("Seat", "Role", "Tokens", "Home"), rows, empty="")


@seat.command()
def token(
    context: typer.Context,
    name: SeatName,
    program: Annotated[
        bool, typer.Option("--program", help="For the API, MCP and JSON-RPC, and no page.")
    ] = False,
    label: Annotated[str, typer.Option(metavar="TEXT", help="What it is for.")] = "",
    as_json: Json = False,
) -> None:
    """Make a further token. It is shown once."""
    issued = _team(context).tokens.issue(name, "program" if program else "person", label=label)
    output.show(issued, as_json, _issued)


@seat.command()
def revoke(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A token's id, or a seat for all of its tokens.")],
    as_json: Json = False,
) -> None:
    """End tokens at once, on a running server too."""
    output.show(
        _team(context).tokens.revoke(name),
        as_json,
        lambda gone: output.line(f"Revoked {', '.join(map(_described, gone)) or 'nothing'}."),
    )


@seat.command()
def role(
    context: typer.Context,
    name: SeatName,
    role: Annotated[Literal["manager", "member"], typer.Argument()],
    as_json: Json = False,
) -> None:
    """Make a seat a manager, or a member again."""
    changed = _team(context).set_manager(name, role == "manager")
    output.show(changed, as_json, lambda one: output.line(f"{one.name} is a {_role(one)}."))


@seat.command()
def remove(context: typer.Context, name: SeatName, as_json: Json = False) -> None:
    """End a seat and its tokens. Its home stays until you delete it."""
    output.show(
        _team(context).remove(name),
        as_json,
        lambda one: output.line(f"Removed {one.name}. Their chats are still in {one.home}."),
    )


@seat.command()
def funnels(context: typer.Context, as_json: Json = False) -> None:
    """Count each seat's contacts."""
    found = _team(context).funnels()
    if as_json:
        output.json_value(found)
        return
    rows = [
        (one.seat, f.contacts, f.with_messages, f.with_own_words, f.with_a_fact)
        for one in found
        if (f := one.funnel)
    ]
    headings = ("Seat", "Contacts", "With messages", "With own words", "With a fact")
    output.table(headings, rows, empty="No home could be read.")
    output.warn(f"the home of {one.seat} cannot be read" for one in found if not one.funnel)


@seat.command()
def handover(
    context: typer.Context,
    person: Person,
    giver: Annotated[str, typer.Option("--from", metavar="SEAT", help="Who has the customer.")],
    receiver: Annotated[str, typer.Option("--to", metavar="SEAT", help="Who is to have them.")],
    as_json: Json = False,
) -> None:
    """Hand a customer from one seat to another."""
    output.show(
        _team(context).hand_over(person, giver=giver, receiver=receiver),
        as_json,
        lambda one: output.line(f"Handed {_customer(one)} from {one.giver} to {one.receiver}."),
    )


@seat.command()
def log(context: typer.Context, limit: Limit = 100, as_json: Json = False) -> None:
    """List the hand-overs, the latest first."""
    entries = _team(context).log(limit=limit)
    if as_json:
        output.json_value(entries)
        return
    rows = [(one.at, _customer(one), one.giver, one.receiver, one.by) for one in entries]
    output.table(("When", "Customer", "From", "To", "By"), rows, empty="Nobody was handed over.")


def _issued(issued: "types.IssuedToken") -> None:
    use = "to sign in with" if issued.kind == "person" else "to send as a Bearer token"
    output.line(f"{issued.id}, for {issued.seat} {use}. It is shown only now:")
    output.line(issued.token)


def _role(one: "types.Seat") -> str:
    return "owner" if one.is_owner else "manager" if one.is_manager else "member"


def _described(one: "types.SeatToken") -> str:
    return f"{one.id} ({', '.join(filter(None, (one.kind, one.label)))})"


def _customer(entry: "types.SeatHandover") -> str:
    name = entry.person or "(erased or private)"
    return name if entry.receiver_person_id else f"{name} (cut short)"
