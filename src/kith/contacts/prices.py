"""Our prices, which never become their budget, even when they repeat them."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from kith.contacts.reading import figures
from kith.contacts.reading.lexicon import LEXICON
from kith.contacts.reading.mentions import Mention
from kith.contacts.reading.parsing import Parsed, Parser
from kith.contacts.reading.utterance import Utterance
from kith.contacts.schema import Field
from kith.store.rows import Row

_Figure = tuple[float, float]
_MAY_NAME_A_SUM = re.compile(r"[\d万萬千仟百佰十拾]").search


class Prices:
    """`rows` are the talk with one contact, oldest first. They are read only as far as needed."""

    def __init__(self, parser: Parser, rows: Iterable[Row], ours: Collection[int]) -> None:
        self._parser, self._rows, self._ours = parser, iter(rows), ours
        self._read_to = (-(2**62), 0)
        #: Where we first named each figure, and whether that was in asking for their own.
        self._named: dict[_Figure, tuple[tuple[int, int], bool]] = {}
        self._theirs: list[Row] = []

    def is_ours(self, field: Field, value: Any, row: Row) -> bool:
        """Whether we named that figure before they did, and they did not make it their own."""
        self._read_up_to(row)
        low, high = value["min"] or value["max"], value["max"] or value["min"]
        place, was_asking = self._named.get((low, high), ((2**62, 0), False))
        if place > (row.at, row.seq) or self._they_said_first((low, high), place):
            return False
        said = self._parser[row.text].utterance
        text = said.text
        if LEXICON.deferring.search(text) or "?" in said.folded:
            return True
        return not (was_asking or (LEXICON.my_own.search(text) and field.cues.search(text)))

    def _read_up_to(self, last: Row) -> None:
        while self._read_to < (last.at, last.seq) and (row := next(self._rows, None)):
            self._read_to = row.at, row.seq
            if row.sender_id not in self._ours:
                self._theirs.append(row)
            elif _MAY_NAME_A_SUM(row.text):
                ours = self._parser[row.text]
                for figure, mention in _figures(ours):
                    is_asking = _asks_for_theirs(ours.utterance, mention)
                    if self._named.get(figure, (None, True))[1]:
                        first = self._named.get(figure, (self._read_to,))[0]
                        self._named[figure] = first, is_asking

    def _they_said_first(self, figure: _Figure, place: tuple[int, int]) -> bool:
        earlier = (self._parser[row.text] for row in self._theirs if (row.at, row.seq) < place)
        return any(
            found == figure and mention.field.cues.search(one.utterance.text)
            for one in earlier
            for found, mention in _figures(one)
        )


def _figures(parsed: Parsed) -> Iterator[tuple[_Figure, Mention]]:
    for mention in (one for one in parsed.mentions if one.field.type == "money"):
        is_small_and_bare = mention.form == "bare" and mention.value.high < mention.field.range[0]
        if is_small_and_bare and not mention.field.not_with.search(parsed.utterance.text):
            continue
        if amount := figures.amount_of(mention):
            yield (amount.low, amount.high), mention
            if amount.low != amount.high:
                yield from (((one, one), mention) for one in (amount.low, amount.high))


def _asks_for_theirs(utterance: Utterance, figure: Mention) -> bool:
    """预算15万以内还是以上？ is no price, and 预算大概要15万 is one."""
    text, field = utterance.text, figure.field
    if field.not_with.search(text) or LEXICON.pitch.search(text) or not field.asks.search(text):
        return False
    clause = utterance.clause_at(figure.start, figure.end)
    is_put = utterance.is_question(clause) or LEXICON.confirming.search(text, *clause)
    return bool(is_put or LEXICON.or_.search(text) or LEXICON.reading_back.search(text))
