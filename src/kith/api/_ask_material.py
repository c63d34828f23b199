"""What the model is shown to answer a question, and the form of its answer."""

import json
from datetime import datetime, tzinfo
from typing import Any

from msgspec import structs

from kith import config
from kith.api._snapshot import Snapshot
from kith.claims.statements import Shown
from kith.ledger import ids, views
from kith.models.answer_schema import strict
from kith.models.endpoint import Question
from kith.store import messages
from kith.store.rows import WORDED, Row
from kith.text import wordlists
from kith.text.quotes import shortened
from kith.types import Recalled

# With the instructions and the answer, this fits a context of 8,000 tokens in either language.
_MATERIAL_BYTES = 14_000
_MOST_TOKENS = 800
MOST_STATEMENTS = 8
_SPEAKERS = {"forward": "someone unknown, forwarded by {}", "bot": "{} (a bot)"}

_CITATION = strict(
    message={"type": "integer"}, speaker={"type": "string"}, quote={"type": "string"}
)
_STATEMENT = strict(text={"type": "string"}, citations={"type": "array", "items": _CITATION})
_SCHEMA = strict(statements={"type": "array", "items": _STATEMENT, "maxItems": MOST_STATEMENTS})


def chosen(now: Snapshot, found: Recalled) -> tuple[dict[int, dict[str, Any]], int]:
    """The lines of the material by message id, oldest first, and how many results found no room.

    The results come before their neighbours, which take what room is left.
    """
    neighbours = [one for result in found.results for one in result.context]
    wanted = {ids.key_of("msg", one.id) or 0: one for one in (*neighbours, *found.results)}
    shown, room = as_shown(now, list(wanted)), _MATERIAL_BYTES
    lines: dict[int, dict[str, Any]] = {}
    for key in dict.fromkeys(
        ids.key_of("msg", one.id) or 0 for one in (*found.results, *neighbours)
    ):
        if one := shown.get(key):
            chat = now.views.veil(now.directory.conversations[one.row.conversation_id].title)
            line = {
                "chat": shortened(chat, 60),
                "time": one.moment and f"{one.moment:%Y-%m-%d %a %H:%M}",
                "speaker": one.speaker,
                **({"me": True} if one.is_me else {}),
                "text": " ".join(wanted[key].historical_quote.split()),
            }
            if (room := room - len(_encoded(line).encode())) < 0 and lines:
                break
            lines[key] = line
    order = sorted(lines, key=lambda key: _place(shown[key].row))
    left_out = sum(ids.key_of("msg", one.id) not in lines for one in found.results)
    return {key: lines[key] for key in order}, left_out


def question(now: Snapshot, text: str, lines: dict[int, dict[str, Any]], at: int) -> Question:
    today = datetime.fromtimestamp(at / 1000, config.zone(now.settings.timezone))
    heading = {"question": now.views.veil(text), "today": f"{today:%Y-%m-%d %a}"}
    numbered = ({"n": number} | line for number, line in enumerate(lines.values(), 1))
    return Question(
        instructions=wordlists.beside(__file__)["instructions"][0],
        material="\n".join(map(_encoded, (heading, *numbered))),
        answer_schema=_SCHEMA,
        max_tokens=_MOST_TOKENS,
    )


def as_shown(now: Snapshot, keys: list[int]) -> dict[int, Shown]:
    """Those of the messages that are there, have words, and may be seen."""
    found, veil, zone = {}, now.views.veil, config.zone(now.settings.timezone)
    for row in messages.by_id(now.db, keys):
        if row.kind in WORDED and (sender := now.directory.senders.get(row.sender_id)):
            parties = () if sender.conversation.is_group else sender.conversation.senders
            found[row.id] = Shown(
                row=structs.replace(row, text=veil(row.text)),
                speaker=_SPEAKERS.get(row.kind, "{}").format(veil(sender.row.name)),
                is_me=sender.is_me and row.kind == "text",
                moment=_moment(row, zone),
                parties=frozenset(veil(one.row.name) for one in parties),
            )
    return found


def _moment(row: Row, zone: tzinfo) -> datetime | None:
    written = views.timestamp(row.written)
    moment = datetime.fromisoformat(written) if written else None
    return moment.astimezone(zone) if moment and row.time_basis == "instant" else moment


def _place(row: Row) -> tuple[int, int, int]:
    return row.conversation_id, row.at, row.seq


def _encoded(line: object) -> str:
    return json.dumps(line, ensure_ascii=False, separators=(",", ":"))
