"""What the gate checks of a claim about the user."""

from collections.abc import Collection, Iterable

from kith.claims.claim import Proposal
from kith.claims.gate import Gate, Refusal
from kith.preferences.observation import CLASSES, KEY, LONGEST_VALUE, Sign
from kith.preferences.reading import own_words
from kith.store.rows import Row
from kith.text.folding import fold
from kith.types import Basis, Origin

#: The facets whose values are Kith's words. Any other value must stand in its quote.
OPTIONS = {
    "style/verbosity": ("terse", "compressed", "balanced", "detailed"),
    "style/format": ("bullets", "prose", "code-only", "table"),
    "style/emoji": ("skip", "use"),
    "style/language": ("zh", "en"),
}
_OF_ASSISTANTS = ("style/", "veto/", "tooling/")


class PreferenceChecks:
    def __init__(self, mine: Collection[int], *, with_assistant: bool) -> None:
        self._mine, self._with_assistant = mine, with_assistant

    def typed(self, proposal: Proposal) -> Sign:
        facet_class, _, key = proposal.field.partition("/")
        if facet_class not in CLASSES or not KEY.fullmatch(key) or key != key.lower():
            raise Refusal("unknown_field")
        sign: Sign = proposal.value
        value = " ".join(sign.value.split())
        if not 0 < len(value) <= LONGEST_VALUE or value not in OPTIONS.get(proposal.field, [value]):
            raise Refusal("wrong_type")
        return sign._replace(value=value)

    def may_speak(self, row: Row) -> bool:
        return row.sender_id in self._mine

    def basis(self, proposal: Proposal, origin: Origin, row: Row, question: Row | None) -> Basis:
        if proposal.field.startswith(_OF_ASSISTANTS) and not self._with_assistant:
            raise Refusal("not_their_own")
        if origin == "rule":
            return proposal.basis
        start = row.text.index(proposal.quote)
        own = own_words.of(row.text)[start : start + len(proposal.quote)]
        if not own.strip(f"\n {own_words.QUOTED}") or own.count("\n") > proposal.quote.count("\n"):
            raise Refusal("not_own_words")
        said = " ".join(fold(proposal.quote).split())
        if proposal.field not in OPTIONS and fold(proposal.value.value) not in said:
            raise Refusal("not_in_quote")
        return proposal.basis

    def is_forbidden(self, proposal: Proposal, origin: Origin) -> bool:
        """A forgotten facet keeps its evidence, since the user may lift the forget."""
        return False

    def is_too_private(self, proposal: Proposal) -> bool:
        """Preferences go into every prompt, so they hold no ID number, card number or key."""
        if proposal.field in OPTIONS or proposal.value.value.isalpha():
            return False
        from kith.text import contact_details  # Slow to load.

        return contact_details.has_secret(proposal.value.value)


def gate(rows: Iterable[Row], mine: Collection[int], *, with_assistant: bool) -> Gate:
    return Gate(PreferenceChecks(mine, with_assistant=with_assistant), {r.id: r for r in rows})
