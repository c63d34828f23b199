"""Asks a model for drafts, and judges a draft that a model or an agent wrote."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from kith.models.answer_schema import strict
from kith.models.endpoint import Question
from kith.replies.figures import Known
from kith.replies.quoting import Quotable
from kith.style import habits, profile
from kith.style.tally import Tally
from kith.text import unprintable, wordlists

TASK = "reply"
_PROMPTS = wordlists.beside(__file__)
_MOST_DRAFTS = 2
_MOST_TOKENS = 600
_DRAFT_CHARS = 2_000
_REENGAGING_CHARS = 600
_SHOWN_CHARS = 2_000
_FEWEST_CHANCES = 8
_MASK = re.compile(r"\[(?:phone|id number|card|key)\]")


class Objection(NamedTuple):
    #: As the gate's refusals are counted.
    reason: str
    why: str


@dataclass(frozen=True)
class Judge:
    known: Known
    #: For a draft to a silent contact.
    quotable: Quotable | None

    def refusal(self, draft: str) -> Objection | None:
        """What rules out a draft, whoever wrote it."""
        if found := _MASK.search(draft):
            return Objection("masked", f"it has {found[0]} in place of what is hidden")
        if self.quotable and len(draft) > _REENGAGING_CHARS:
            why = f"one to a silent contact may have {_REENGAGING_CHARS} characters at most"
            return Objection("too_long", why)
        if self.quotable and (quote := self.quotable.objection(draft)):
            why = f"it quotes '{quote[:80]}', and may quote only their last line and the user's"
            return Objection("not_quotable", why)
        return None

    def doubt(self, draft: str) -> Objection | None:
        if figures := self.known.lacks(draft):
            why = f"neither the context nor the knowledge base has {', '.join(figures[:5])}"
            return Objection("not_in_quote", why)
        return None

    def of_answer(self, content: dict[str, Any]) -> Iterator[str | Objection]:
        """Each of a model's drafts, or why it is refused."""
        drafts = content.get("drafts")
        for draft in drafts[:_MOST_DRAFTS] if isinstance(drafts, list) and drafts else [None]:
            if not isinstance(draft, str) or not draft.strip() or len(draft) > _DRAFT_CHARS:
                yield Objection("malformed", "it is no text of a message's length")
            else:
                yield self.refusal(draft) or self.doubt(draft) or draft.strip()


def question(purpose: str, sections: Mapping[str, Sequence[str]], context: str = "") -> Question:
    blocks = [f"## {title}\n" + "\n".join(lines) for title, lines in sections.items() if lines]
    drafts = {"type": "array", "items": {"type": "string"}, "maxItems": _MOST_DRAFTS}
    return Question(
        instructions=f"{_PROMPTS[purpose][0]}\n{_PROMPTS['rules'][0]}",
        material="\n\n".join(filter(None, [context, *blocks])),
        answer_schema=strict(drafts=drafts),
        max_tokens=_MOST_TOKENS,
    )


def quoted(text: str) -> str:
    return unprintable.as_json(text[:_SHOWN_CHARS])


def pairs(found: Iterable[tuple[str, str]]) -> list[str]:
    return [f"{quoted(message)} -> {quoted(reply)}" for message, reply in found]


def voice(usual: Tally) -> list[str]:
    """Figures only: the user's words and phrases may have been said to other people."""
    if not usual.messages:
        return []
    shares = (
        f"{usual[habit.phrase] / usual[habit.among]:.0%} of messages {habit.phrase}"
        for habit in habits.ALL
        if usual[habit.among] >= _FEWEST_CHANCES
    )
    return [f"Usual length: {profile.median(usual.word_counts):g} words", *shares]
