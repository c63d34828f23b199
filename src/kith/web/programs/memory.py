"""The routes that read a seat's memory. Each returns the same JSON as its command."""

from typing import Annotated

from fastapi import Path, Query, Response
from pydantic import Field

from kith import types
from kith.web.programs.routing import Body, Caller, as_json, router

routes = router("memory")

Person = Annotated[str, Path(description="A name or id.", max_length=200)]
Name = Annotated[str | None, Query(description="A name, title or id.", max_length=200)]
Day = Annotated[str | None, Query(description="A date such as 2025-03-14, which is included.")]
Limit = Annotated[int, Query(ge=1, le=100)]
Neighbours = Annotated[int, Query(ge=0, le=50)]
# Never a path: a caller is not to have the server's files opened.
SchemaName = Annotated[
    str | None,
    Query(alias="schema", pattern=r"^[\w-]+$", description="By default, the seat's own."),
]
Conditions = Annotated[
    tuple[str, ...], Query(description="Such as city=杭州 or budget>20万.", max_length=20)
]


class Seen(Body):
    seen: list[types.LiveMessage] = Field(description="Just read, oldest first. Not stored.")


class ReplyWanted(Body):
    contact: str = Field(description="A name or id; may be someone new.", max_length=200)
    message: str | None = Field(None, description="What to answer. By default, their last words.")
    drafts: list[str] = Field([], description="The caller's own candidates.")
    reengage: bool = Field(False, description="Draft for a contact who has gone silent.")


@routes.get("/search", response_model=types.SearchResult)
def search(
    caller: Caller,
    query: str,
    author: types.Author = "anyone",
    person: Name = None,
    conversation: Name = None,
    platform: str | None = None,
    since: Day = None,
    until: Day = None,
    limit: Limit = 20,
) -> Response:
    """The messages that have every word and "quoted phrase" of the query."""
    found = caller.kith.search(
        query,
        author=author,
        person=person,
        conversation=conversation,
        platform=platform,
        since=since,
        until=until,
        limit=limit,
    )
    return as_json(found)


@routes.get("/recall", response_model=types.Recalled)
def recall(
    caller: Caller,
    question: str,
    person: Name = None,
    conversation: Name = None,
    since: Day = None,
    until: Day = None,
    limit: Limit = 10,
) -> Response:
    """The messages that best answer a question, each with its neighbours."""
    found = caller.kith.recall(
        question, person=person, conversation=conversation, since=since, until=until, limit=limit
    )
    return as_json(found)


@routes.get("/messages/{message_id}", response_model=types.Passage)
def read_around(
    caller: Caller, message_id: str, before: Neighbours = 5, after: Neighbours = 5
) -> Response:
    """A message among its neighbours."""
    return as_json(caller.kith.messages.around(message_id, before=before, after=after))


@routes.get("/contacts", response_model=types.CardList)
def list_contacts(
    caller: Caller,
    where: Conditions = (),
    name: Annotated[str | None, Query(description="Only those with this in their name.")] = None,
    sort: Annotated[str | None, Query(description="A field, or -field.")] = None,
    schema_name: SchemaName = None,
    limit: Limit = 20,
    offset: Annotated[int, Query(ge=0)] = 0,
) -> Response:
    """The cards that meet every condition."""
    found = caller.kith.contacts.cards(where=where, name=name, sort=sort, schema=schema_name)
    return as_json(types.CardList(total=len(found), cards=tuple(found[offset:][:limit])))


# A name may hold a slash.
@routes.get("/contacts/{person:path}/card", response_model=types.Card)
def get_card(caller: Caller, person: Person, schema_name: SchemaName = None) -> Response:
    """The facts that a contact has stated, each with their words."""
    return as_json(caller.kith.contacts.card(person, schema=schema_name))


@routes.get("/contacts/{person:path}/brief", response_model=types.Brief)
def get_brief(
    caller: Caller,
    person: Person,
    about: Annotated[str | None, Query(description="Adds what they said on this.")] = None,
    budget: Annotated[int, Query(ge=1, le=1_000_000, description="In characters.")] = 6000,
    schema_name: SchemaName = None,
) -> Response:
    """All that is known of one person."""
    return as_json(caller.kith.brief(person, about=about, budget=budget, schema=schema_name))


@routes.get("/contacts/{person:path}/context", response_model=types.ReplyContext)
def get_reply_context(caller: Caller, person: Person, schema_name: SchemaName = None) -> Response:
    """What a reply needs: the latest talk, a summary of all of it, and the facts."""
    return as_json(caller.kith.contacts.context(person, schema=schema_name))


@routes.post("/contacts/{person:path}/context", response_model=types.ReplyContext)
def get_reply_context_with_seen(
    caller: Caller, person: Person, body: Seen, schema_name: SchemaName = None
) -> Response:
    """The same, taking in messages that the caller has just read and not pushed."""
    return as_json(caller.kith.contacts.context(person, seen=body.seen, schema=schema_name))


@routes.get("/funnel", response_model=types.Funnel)
def get_funnel(
    caller: Caller,
    where: Conditions = (),
    platform: str | None = None,
    since: Day = None,
    schema_name: SchemaName = None,
) -> Response:
    """How many contacts there are, and how many have spoken, have a fact, have each field."""
    contacts = caller.kith.contacts
    return as_json(contacts.funnel(where=where, platform=platform, since=since, schema=schema_name))


@routes.get("/due", response_model=types.Due)
def list_due_contacts(
    caller: Caller, on: Day = None, schema_name: SchemaName = None, limit: Limit = 20
) -> Response:
    """Who should be answered or chased today, and why."""
    return as_json(caller.kith.replies.due(on=on, schema=schema_name, limit=limit))


@routes.post("/replies", response_model=types.Generated)
def request_reply(caller: Caller, body: ReplyWanted) -> Response:
    """Stores candidates for a person to decide on. No route approves or sends one."""
    generated = caller.kith.replies.generate(
        body.contact, body.message, reengage=body.reengage, drafts=body.drafts
    )
    return as_json(generated)


@routes.get("/replies", response_model=types.ReplyRequests)
def list_reply_requests(
    caller: Caller, contact: Name = None, state: types.ReplyState | None = None, limit: Limit = 20
) -> Response:
    """The latest requests, and what was decided."""
    return as_json(caller.kith.replies.list(contact=contact, state=state, limit=limit))
