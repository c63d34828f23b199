"""Applies the privacy policy to a group, and keeps out the names that may not be written there."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property

from kith.claims.privacy import objections
from kith.groups import cues
from kith.groups.draft import CITED, TOKEN, token
from kith.groups.roster import Member
from kith.ledger.marks import Marks
from kith.store import decisions, tombstones
from kith.store.database import Transaction
from kith.text.folding import fold
from kith.text.words import HAN, HAS_HAN, is_stop_word

_RUNS = re.compile(f"([{HAN}]+)|[^\\s@,.!?:;'，。！？：；、{HAN}]+")
_PAST = re.compile(r"(?:also |then |later )?[a-z]+ed\b")
_LONGEST_HAN_NAME = 8
_MOST_WORDS_IN_NAME = 3
# A digest may mention these in general, but not as something that its speaker went through.
_PERSONAL = ("health", "private_failure")
_GRAVE = ("health", "family")


class Names:
    """Finds names in a text: the longest first, and none inside a Latin word."""

    def __init__(self, names: Iterable[str], *, any_case: bool = False) -> None:
        spelt = sorted({name for name in names if name}, key=len, reverse=True)
        edge = "(?:(?<![A-Za-z0-9])|(?![A-Za-z0-9]))"
        # A single character is a name only after an @.
        forms = (re.escape(one) if len(one) > 1 else f"(?<=@){re.escape(one)}" for one in spelt)
        self.pattern = re.compile(
            f"{edge}(?:{'|'.join(forms) or '(?!)'}){edge}", re.IGNORECASE if any_case else 0
        )

    def __contains__(self, text: str) -> bool:
        return self.pattern.search(text) is not None


class Unnamed:
    """Names that must not appear. A longer name that may appear is not taken for one of them."""

    def __init__(self, names: Iterable[str], allowed: Iterable[str]) -> None:
        permitted = {one.casefold() for one in allowed}
        banned = {one.casefold() for one in names if not is_stop_word(one.casefold())} - permitted
        self._banned = banned
        longer = (one for one in permitted if any(name in one for name in banned))
        self._names = Names([*banned, *longer], any_case=True)

    def __contains__(self, text: str) -> bool:
        found = self._names.pattern.findall(text) if self._banned else ()
        return any(name.casefold() in self._banned for name in found)


def with_first_names(names: Iterable[str]) -> list[str]:
    return [
        form
        for name in names
        for form in (name, *(w for w in name.split()[:1] if w.isalpha() and len(w) > 2))
    ]


def erased_names(db: Transaction) -> Callable[[str], bool] | None:
    """Tells whether a name is that of an erased person. None where nobody is erased."""
    if not any(one.kind == "erase" and one.value == "person" for one in decisions.in_order(db)):
        return None
    marks, erased = Marks(tombstones.salt(db)), tombstones.all_marks(db)
    return cache(lambda name: marks.person_named(name) in erased)


class Discretion:
    def __init__(
        self,
        shown: Iterable[Member],
        left_out: Iterable[Member],
        *,
        roast: bool,
        hidden: Iterable[str] = (),
        is_erased: Callable[[str], bool] | None = None,
    ) -> None:
        members = list(shown)
        self._roast, self._is_erased = roast, is_erased
        self._keys = {name: one.key for one in members for name in one.earlier_names}
        self._keys |= {one.name: one.key for one in members}
        self._names = Names(self._keys)
        self._members = members
        self.unnamed = Unnamed(
            [
                *hidden,
                *(name for one in members for name in one.private_names),
                *with_first_names(n for one in left_out for n in (*one.names, *one.private_names)),
            ],
            with_first_names(self._keys),
        )
        self.allows_quote = cache(self._allows_quote)
        self.is_grave = cache(self._is_grave)

    def tokenised(self, text: str) -> str:
        """With tokens for the members' names, outside quotes."""
        pieces: list[str] = []
        end = 0
        for cited in CITED.finditer(text):
            pieces += (self._all_tokens(text[end : cited.start()]), cited[0])
            end = cited.end()
        return "".join((*pieces, self._all_tokens(text[end:])))

    def names_a_member(self, text: str) -> bool:
        return text in self._names

    def _allows_quote(self, words: str, lasting: bool = False) -> bool:
        """Whether someone's own words may be repeated: in a digest or, `lasting`, in a profile."""
        of_others = self.names_a_member(words) or cues.has("other_person", words)
        of_self = cues.has("first_person", words)
        text = self._blanked(self._tokens(words))
        if self.names_the_unnamed(words):
            return False
        is_own = of_self and not of_others
        if lasting or of_others or self._roast:
            return not objections(text, roast=self._roast, is_own_words=is_own)
        found = objections(text)
        if not found:
            return True
        return not any(one.category in _PERSONAL for one in found) and not objections(
            text, use="digest", is_own_words=is_own
        )

    def _is_grave(self, words: str) -> bool:
        """Whether it tells of a setback, a serious illness, or someone else's health or romance."""
        is_personal = cues.has("third_person", words) or self.names_a_member(words)
        if not (is_personal or cues.has("first_person", words)):
            return False
        words = self._blanked(self._tokens(words))
        found = {one.category for one in objections(words)}
        if "private_failure" in found or (is_personal and "health" in found):
            return True
        return not found.isdisjoint(_GRAVE) and any(
            one.category in _GRAVE
            for one in objections(words, use="digest", is_own_words=not is_personal)
        )

    def allows_prose(self, text: str, told: str = "") -> bool:
        """`text` is tokenised. `told` is what the person whom it is about said of themselves."""
        prose = CITED.sub(" ", text)
        if self.names_the_unnamed(TOKEN.sub(" ", prose)):
            return False
        told = told.casefold()
        return not objections(
            self._blanked(prose), roast=self._roast, told_openly=lambda w: w.casefold() in told
        )

    def names_the_unnamed(self, text: str) -> bool:
        if text in self.unnamed:
            return True
        is_erased = self._is_erased
        return bool(is_erased and any(map(is_erased, _spans(self._names.pattern.sub(" ", text)))))

    def _tokens(self, text: str) -> str:
        return self._names.pattern.sub(lambda found: token(self._keys[found[0]]), text)

    @cached_property
    def _short_names(self) -> tuple[dict[str, int], Names]:
        """First names and the like, where they can mean one member only."""
        bearers: defaultdict[str, set[int]] = defaultdict(set)
        for one in self._members:
            forms = with_first_names(one.names)
            forms += [name.lower() for name in one.names if " " in name]
            for form in forms:
                bearers[form].add(one.key)
        keys = {
            form: min(theirs)
            for form, theirs in bearers.items()
            if len(theirs) == 1 and not HAS_HAN.search(form) and not is_stop_word(form.casefold())
            if form != form.lower() or " " in form
        }
        return keys, Names(keys)

    def _all_tokens(self, text: str) -> str:
        keys, names = self._short_names

        def meant(found: re.Match[str]) -> str:
            """A first name may be a word too, so it counts only as the subject of a verb."""
            after = found.string[found.end() : found.end() + 40].lstrip()
            is_name = _PAST.match(after) or cues.phrases("speech").match(fold(after))
            return token(keys[found[0]]) if is_name else found[0]

        return names.pattern.sub(meant, self._tokens(text))

    def _blanked(self, text: str) -> str:
        return TOKEN.sub("某某" if HAS_HAN.search(text) else "someone", text)


def _spans(text: str) -> Iterator[str]:
    """Whatever in a text could be a name."""
    runs = list(_RUNS.finditer(text))
    for place, run in enumerate(runs):
        for last in runs[place : place + _MOST_WORDS_IN_NAME]:
            if last.end() - run.start() > 1:
                yield text[run.start() : last.end()]
        han = run[1] or ""
        for start in range(len(han) - 1):
            for end in range(start + 2, min(len(han), start + _LONGEST_HAN_NAME) + 1):
                yield han[start:end]
