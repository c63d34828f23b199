"""All that one message of the user's states."""

from collections.abc import Iterator

from kith.claims.claim import Proposal
from kith.preferences import wordings
from kith.preferences.observation import LONGEST_VALUE, Sign, proposal
from kith.preferences.reading import clauses, identity, intentions, lexicon, style, tooling
from kith.store.rows import Row
from kith.text.folding import fold

_MOST_SENTENCES = 5
_CONFIDENCE = 0.9
# To people, the user introduces themselves in a line or two. What is longer is a document.
_LONGEST_TO_PEOPLE = 600


def read(row: Row, *, to_assistant: bool) -> Iterator[Proposal]:
    message = row.text
    if not to_assistant and (
        len(message) > _LONGEST_TO_PEOPLE or not lexicon.find("introducing", fold(message))
    ):
        return
    sentences = clauses.sentences(message)
    found = identity.findings(sentences, to_assistant=to_assistant)
    if to_assistant:
        found += style.findings(sentences) + tooling.findings(sentences)
        found += list(intentions.vetoes(message, sentences, found))
    found += intentions.goals(message, sentences)
    reflections = (
        [*intentions.instructions(message, sentences)] if to_assistant and not found else []
    )
    telling = [s for s in sentences if any(one.clause in s.clauses for one in found + reflections)]
    for sentence in telling[:_MOST_SENTENCES]:
        quote = message[sentence.start : sentence.start + len(sentence.text)].strip()
        for one in (one for one in found + reflections if one.clause in sentence.clauses):
            key = one.key or wordings.key_for(one.value)
            if key and len(one.value) <= LONGEST_VALUE:
                producer = "reflection" if reflections else "statement"
                sign = Sign(one.value, "explicit", _CONFIDENCE, producer, is_free=not one.key)
                yield proposal(one.facet_class, key, sign, row, quote)
