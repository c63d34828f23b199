"""What every sentence of a digest or a profile must pass, whoever wrote it."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import structs

from kith.claims.claim import Proposal
from kith.claims.gate import Gate, Refusal
from kith.groups import cues, excerpts
from kith.groups.discretion import Discretion
from kith.groups.draft import (
    CITED,
    TOKEN,
    BotRequest,
    Draft,
    Portrait,
    Problem,
    Sentence,
    Topic,
    token,
)
from kith.groups.files import saved
from kith.groups.roster import Member
from kith.groups.stretch import Said, Stretch
from kith.groups.wording import Wording
from kith.groups.writing import attribution, paraphrase
from kith.groups.writing.attribution import Citation
from kith.store.rows import Row
from kith.types import Attribution, Basis, Origin

_STRAY_MARK = re.compile("[「」《》]")


class _Quotes:
    """The gate's destination for the quotes of one speaker."""

    def __init__(self, checks: "Checks", speaker: Member | None, lasting: bool) -> None:
        self._checks, self._speaker, self._lasting = checks, speaker, lasting

    def typed(self, proposal: Proposal) -> Any:
        return proposal.value

    def may_speak(self, row: Row) -> bool:
        return self._speaker is self._checks.stretch.by_id[row.id].member is not None

    def basis(self, proposal: Proposal, origin: Origin, row: Row, question: Row | None) -> Basis:
        own = self._checks.stretch.by_id[row.id].words
        if proposal.quote not in own:
            raise Refusal("not_own_words")
        if origin != "rule" and attribution.is_twisted(proposal.quote, own):
            raise Refusal("not_verbatim")
        return "stated"

    def is_forbidden(self, proposal: Proposal, origin: Origin) -> bool:
        return self._checks.discretion.names_the_unnamed(proposal.quote)

    def is_too_private(self, proposal: Proposal) -> bool:
        said = self._checks.stretch.by_id[proposal.message_id]
        return not (
            self._checks.may_quote(said, lasting=self._lasting)
            and self._checks.discretion.allows_quote(proposal.quote, self._lasting)
        )


class Checks:
    def __init__(self, stretch: Stretch, discretion: Discretion, wording: Wording) -> None:
        self.stretch, self.discretion, self.wording = stretch, discretion, wording
        self.refusals: Counter[str] = Counter()
        self.accepted = self._checked = self._passed = 0
        self._origin: Origin = "rule"

    @property
    def attribution(self) -> Attribution:
        fixed = self._checked - self._passed
        return Attribution(checked=self._checked, passed=self._passed, fixed=fixed)

    def take_over(self, refused: Mapping[str, int], fixed: int) -> None:
        """The tally of an answer that went through the gate when it came."""
        self.refusals.update(refused)
        self._checked += fixed

    def may_quote(self, said: Said, *, lasting: bool = False) -> bool:
        """The whole message is judged, since a harmless part of it may point at the rest."""
        rest = excerpts.without_mentions(said.words)
        is_allowed = bool(said.excerpt) and self.discretion.allows_quote(rest, lasting)
        return is_allowed and not self.is_hushed(said)

    def is_hushed(self, said: Said) -> bool:
        """The question that led to a grave private matter, and the sympathy after it, betray it."""
        return any(self.discretion.is_grave(one.words) for one in self.stretch.around(said))

    def may_share(self, said: Said) -> bool:
        return said.link is not None and self.discretion.allows_quote(" ".join(said.link))

    def draft(self, draft: Draft, origin: Origin) -> Draft:
        self._origin = origin
        return Draft(
            self._all(draft.opening),
            list(filter(None, map(self._topic, draft.topics))),
            self._all(draft.links),
            list(filter(None, map(self._problem, draft.problems))),
            [
                BotRequest(request, self._one(one.answer, is_answer=True))
                for one in draft.requests
                if (request := self._one(one.request))
            ],
            list(filter(None, map(self._portrait, draft.portraits))),
        )

    def _topic(self, topic: Topic) -> Topic | None:
        title, body = self._one(topic.title), self._all(topic.body)
        if not (title and body):
            return None
        in_short = body[0] if topic.in_short in topic.body else self._one(topic.in_short)
        return structs.replace(topic, title=title, body=body, in_short=in_short)

    def _problem(self, one: Problem) -> Problem | None:
        asker = self._member(one.asker)
        question = self._one(one.question, asker) if asker else None
        if not (asker and question):
            return None
        background, remedy = self._one(one.background, asker), self._one(one.remedy)
        return Problem(asker.key, question, background, one.status, remedy)

    def _portrait(self, one: Portrait) -> Portrait | None:
        if (member := self._member(one.member)) is None:
            return None
        notes = {key: self._all(some, member, lasting=True) for key, some in one.notes.items()}
        role, jab = self._one(one.role, member), self._one(one.jab, member)
        return Portrait(member.key, role, self._all(one.lines, member), jab, notes)

    def _member(self, key: int) -> Member | None:
        member = self.stretch.roster.get(key)
        return None if member in self.stretch.left_out else member

    def _all(
        self, some: Iterable[Sentence], subject: Member | None = None, *, lasting: bool = False
    ) -> list[Sentence]:
        checked = (self._one(one, subject, lasting=lasting) for one in some)
        return list(dict.fromkeys(filter(None, checked)))

    def _one(
        self,
        sentence: Sentence | None,
        subject: Member | None = None,
        *,
        lasting: bool = False,
        is_answer: bool = False,
    ) -> Sentence | None:
        if sentence is None or not sentence.text:
            return None
        cited = list(attribution.citations(sentence.text, subject.key if subject else None))
        claims = len(cited) or bool(TOKEN.search(sentence.text))
        self._checked += claims
        try:
            sources = [self.stretch.by_id[k] for k in sentence.sources if k in self.stretch.by_id]
            if len(sources) < len(sentence.sources):
                raise Refusal("no_such_message")
            for citation in cited:
                self._citation(citation, sources, lasting)
            self._prose(sentence.text, sources, subject, is_answer)
        except Refusal as refusal:
            self.refusals[refusal.reason] += 1
            is_mendable = refusal.reason == "wrong_speaker" and subject is None and not is_answer
            return self._mended(cited, sources) if is_mendable else None
        self._passed += claims
        self.accepted += 1
        return sentence

    def _citation(self, citation: Citation, sources: list[Said], lasting: bool) -> None:
        speaker = self._member(citation.speaker or 0)
        if citation.is_title:
            holders = [
                one
                for one in sources
                if citation.words in one.row.text or (one.link and citation.words == one.link.title)
            ]
            if not any(one.words or one.link for one in holders):
                raise Refusal("not_verbatim")
            if citation.speaker and not any(one.member is speaker for one in holders):
                raise Refusal("wrong_speaker")
            if not self.discretion.allows_quote(citation.words, lasting):
                raise Refusal("privacy")
            return
        holders = [one for one in sources if citation.words in one.row.text]
        if not holders:
            raise Refusal("not_verbatim")
        said = next((one for one in holders if one.member is speaker), holders[0])
        gate = Gate(_Quotes(self, speaker, lasting), {said.row.id: said.row})
        proposal = Proposal(field="quote", value=None, message_id=said.row.id, quote=citation.words)
        if not gate.admit([proposal], self._origin):
            raise Refusal(*gate.refusals)  # type: ignore[arg-type]

    def _prose(
        self, text: str, sources: list[Said], subject: Member | None, is_answer: bool
    ) -> None:
        prose = CITED.sub(" ", text)
        named = [self._member(int(key)) for key in TOKEN.findall(prose)]
        if None in named:
            raise Refusal("decision")
        about = {subject} if subject else set(named)
        theirs = (one.words for one in sources if len(about) < 2 and one.member in about)
        told = "\n".join(one for one in theirs if cues.has("first_person", one))
        if self._origin == "rule":
            # Its prose is Kith's own wording around titles, whose messages were judged whole.
            if self.discretion.names_the_unnamed(TOKEN.sub(" ", prose)):
                raise Refusal("decision")
            if not all(self.may_quote(one) or self.may_share(one) for one in sources if one.words):
                raise Refusal("privacy")
            return
        if _STRAY_MARK.search(prose) or excerpts.is_digest(text) or saved.is_structure(text):
            raise Refusal("malformed")
        if not self.discretion.allows_prose(text, told):
            raise Refusal("privacy")
        if is_answer and not named:
            return
        if not sources:
            raise Refusal("no_such_message")
        if not all(self.may_quote(one) for one in sources if one.excerpt):
            raise Refusal("privacy")
        paraphrase.check(text, sources, subject, self.stretch)

    def _mended(self, cited: list[Citation], sources: list[Said]) -> Sentence | None:
        """Real words under the wrong name are put under the right one, and the prose goes."""
        for citation in (one for one in cited if one.words.strip() and not one.is_title):
            for said in sources:
                is_there = not attribution.is_twisted(citation.words, said.words)
                if said.member and is_there and self.may_quote(said):
                    who, quote = token(said.member.key), f"「{citation.words}」"
                    return Sentence(self.wording("said", who=who, quote=quote), (said.row.id,))
        return None
