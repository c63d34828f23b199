"""Finds the values that a message mentions, whoever they belong to and whatever is said of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from kith.contacts.reading import sentences, things
from kith.contacts.reading.lexicon import LEXICON
from kith.contacts.reading.utterance import Utterance
from kith.contacts.schema import Field, Schema
from kith.text import numerals, places

#: `named` speaks for itself. The others need a cue or a question to say what they are.
Form = Literal["named", "hint", "bare", "slang", "event", "said", "unsaid"]
Polarity = Literal["affirmed", "denied", "open"]

_SMALL = dict(
    zip("一二两俩三仨四五六七八九123456789", map(int, "122233456789123456789"), strict=True)
)
_SMALL |= {
    word: number
    for number, word in enumerate(
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"], 1
    )
}
_COUNT = f"(?:{'|'.join(_SMALL)})"
_ROOM = r"室|市(?=.厅)|屋(?![子东里])|居室?|卧室?|房(?![东间子产本贷价主租]|一价)"
_LAYOUT = re.compile(
    rf"(?<![十第+])(?!(?<=[0-9])[0-9])"
    rf"(?:(?P<rooms>{_COUNT}) ?(?:{_ROOM}|[个间](?:卧室|房间|房|屋)(?![子东]))"
    rf"|(?<![一这那两了买])套(?P<count>[一二三四五2-5])(?![手个间套百十万0-9楼层共般样起直定下])"
    rf"|卧室(?:有|是)?(?P<after>{_COUNT})[个间]"
    rf"|(?P<beds>{_COUNT})[ -]?(?:bed(?:room)?s?|br)\b)"
    rf"(?:\s?(?P<halls>{_COUNT}|双)个?(?:客?厅|[停听]))?"
    rf"(?:\s?(?:{_COUNT}|双)个?(?:厨房?|卫生间|卫|阳台))*"
)
_COUNT_ALONE = re.compile(f"({_COUNT})[个间]?[的吧啊]?")
_HALLS_ALONE = re.compile(f"^(?:({_COUNT})个?客?厅|客?厅(?:还是|有|是)?({_COUNT})个)", re.MULTILINE)
_LOOSE_LAYOUT = re.compile(".[个间卧]|一[房居室屋]$|卧室")
_MAY_BE_LAYOUT = re.compile("[厅室居卧房屋套]|bed|br").search
_PROVINCE_CHARS = 4
# Each is weighed against all the others, and only a pasted table of figures has more.
_MOST = 200
_CURRENCY = re.compile(r"[$¥£€] ?\Z")
_MAY_BE_NUMBER = re.compile("[0-9二两三四五六七八九十百拾佰仟]|.[万千]").search


@dataclass(slots=True, eq=False)
class Mention:
    field: Field
    #: An `Amount` for figures, a set of cities for a Chinese place, else the value itself.
    value: Any
    start: int
    end: int
    form: Form = "named"
    #: Where the phrase that introduces it begins: "I live in".
    lead: int | None = None
    #: These do not depend on the talk before, and are kept once they have been worked out.
    polarity: Polarity | None = None
    as_figure: Any = None

    @property
    def first(self) -> int:
        return self.start if self.lead is None else self.lead


def find(schema: Schema, utterance: Utterance) -> list[Mention]:
    """In the order of the text. A figure without a unit is a mention of every field it may be."""
    text, fields = utterance.text, schema.fields.values()
    found: list[Mention] = []
    # Sentences have a quicker test of their own, and all in one are slow to compile.
    has_wording = schema.takes_any_words or schema.any_wording.search(text)
    for field in fields:
        if field.options and has_wording and field.any_option.search(text):
            found += _options(field, text)
        elif field.type == "layout" and (len(text) < 4 or _MAY_BE_LAYOUT(text)):
            found += _layouts(field, text)
        elif field.type == "place" and (located := places.find(text)):
            found += (
                Mention(
                    field,
                    place.cities,
                    place.start,
                    place.end,
                    "named" if place.is_sure else "hint",
                )
                for place in located
            )
        if has_wording and field.says.phrases:
            found += _said(field, utterance, "unsaid", found)
            found += _said(field, utterance, "said", found)
    if schema.numeric and _MAY_BE_NUMBER(text):
        found += list(_figures(schema.numeric, text, found))
    if not found:
        return found
    ignored = [match.span() for match in schema.ignore.finditer(text)]
    # 清水房 holds the name of a county, and 淄博张店 that of a shop.
    worded = [(one.start, one.end) for one in found if one.field.options]
    towns = [
        (one.start, one.end) for one in found if one.field.type == "place" and one.form == "named"
    ]
    found = [
        one for one in found if not (one.field.options and any(a < one.end <= b for a, b in towns))
    ]
    kept = (
        one
        for one in found
        if not _is_ignored(one, text, ignored + worded if _is_doubtful_place(one) else ignored)
    )
    return sorted(kept, key=lambda one: one.start)[:_MOST]


def _is_doubtful_place(mention: Mention) -> bool:
    return mention.field.type == "place" and mention.form == "hint"


def _is_ignored(mention: Mention, text: str, everywhere: list[tuple[int, int]]) -> bool:
    spans = [*everywhere, *(match.span() for match in mention.field.ignore.finditer(text))]
    return any(start < mention.end and mention.start < end for start, end in spans)


def _options(field: Field, text: str) -> list[Mention]:
    found: list[Mention] = []
    for option in field.options.values():
        ways: tuple[tuple[Any, Form], ...] = (
            (option.synonyms, "named"),
            (option.events, "event"),
            (option.hints, "hint"),
        )
        for phrases, form in ways:
            matches = phrases.finditer(text) if phrases.phrases else ()
            found += (Mention(field, option.name, m.start(), m.end(), form) for m in matches)
    if len(found) < 2:
        return found
    # Of two that overlap, the earlier and longer is meant: 北欧式 holds no 欧式.
    found.sort(key=lambda one: (one.form == "hint", one.start, one.form == "event", -one.end))
    kept: list[Mention] = []
    for one in found:
        if not any(other.start < one.end and one.start < other.end for other in kept):
            kept.append(one)
    return kept


def _layouts(field: Field, text: str) -> Iterator[Mention]:
    if count := _COUNT_ALONE.fullmatch(text.strip()):
        yield Mention(field, {"rooms": _SMALL[count[1]], "halls": None}, *count.span(), "bare")
    taken_to = 0
    for match in _LAYOUT.finditer(text):
        rooms = _SMALL[match["rooms"] or match["count"] or match["beds"] or match["after"]]
        halls = _SMALL.get(match["halls"], 2) if match["halls"] else None
        # 两个房间 may be only the ones that are to be done.
        is_loose = halls is None and _LOOSE_LAYOUT.match(match[0])
        value, taken_to = {"rooms": rooms, "halls": halls}, match.end()
        yield Mention(field, value, *match.span(), "hint" if is_loose else "named")
    if alone := _HALLS_ALONE.search(text, taken_to):
        yield Mention(
            field, {"rooms": None, "halls": _SMALL[alone[1] or alone[2]]}, *alone.span(), "hint"
        )


def _said(field: Field, utterance: Utterance, form: Form, others: list[Mention]) -> list[Mention]:
    """Values that a phrase of the schema introduces. A place among `others` is taken over."""
    known = [one for one in others if one.field is field]
    found: list[Mention] = []
    for match in sentences.captures(field.says if form == "said" else field.unsays, utterance.text):
        if "wanted" not in match.re.groupindex:
            found.append(Mention(field, None, *match.span(), form, match.start()))
            continue
        start, end = match.span("wanted")
        inside = [one for one in (*known, *found) if one.start < end and start < one.end]
        if inside and inside[0].lead is None and inside[0].start < start + _PROVINCE_CHARS:
            if not LEXICON.institution.match(utterance.text, inside[0].end, end):
                inside[0].form, inside[0].lead = form, match.start()
        elif not inside:
            for first, last in things.within(field, utterance, start, end, match.start()):
                if value := things.value_of(field, utterance.message[first:last]):
                    found.append(Mention(field, value, first, last, form, match.start()))
    return found


def _figures(fields: list[Field], text: str, others: list[Mention]) -> Iterator[Mention]:
    starts = {one.start for one in others}
    taken = [one for one in others if one.field.type == "layout"]
    for whole in numerals.amounts(text):
        inside = next((m for m in taken if m.start < whole.end and whole.start < m.end), None)
        # In 一百二三房, the layout begins with what looked like the figure's last digit.
        for amount in list(numerals.amounts(text[: inside.start]))[-1:] if inside else [whole]:
            if amount.start == whole.start:
                yield from _figure(fields, text, amount, amount.end in starts)


def _figure(
    fields: list[Field], text: str, amount: numerals.Amount, leads_on: bool
) -> Iterator[Mention]:
    start, end = amount.start, amount.end
    after = end + (text[end : end + 1] == " ")
    measured = [(field, unit) for field in fields if (unit := field.units.match(text, after))]
    if measured:
        # The 一平 of 一平一千 is no size.
        fitting = ((field, unit) for field, unit in measured if amount.high >= field.range[0])
        yield from (Mention(field, amount, start, unit.end()) for field, unit in fitting)
        return
    has_sign = bool(_CURRENCY.search(text, max(0, start - 2), start))
    is_word = end - start == 1 and not text[start].isdigit() and text[start] != "十"
    for field in fields:
        slang = next((word for word in field.slang if text.startswith(word, after)), "")
        if field.type == "money" and (amount.scaled or has_sign):
            yield Mention(field, amount, start, end)
        elif slang and LEXICON.after_a_bare_figure.match(text, after + len(slang)):
            size = field.slang[slang]
            scaled = amount._replace(low=amount.low * size, high=amount.high * size, scaled=True)
            yield Mention(field, scaled, start, after + len(slang), "slang")
        elif not is_word and (leads_on or _is_bare(field, text, amount)):
            yield Mention(field, amount, start, end, "bare")


def _is_bare(field: Field, text: str, amount: numerals.Amount) -> bool:
    """Whether no other unit follows it. After a cue, only a known one rules it out."""
    if LEXICON.after_a_bare_figure.match(text, amount.end):
        return True
    cue = field.cues.search(text, max(0, amount.start - 6), amount.start)
    is_measured = LEXICON.measure.match(text, amount.end) and not field.cues.match(text, amount.end)
    return cue is not None and not is_measured
