"""The rules' topics: each thread told in its own lines, those that drew replies first."""

from collections.abc import Callable, Iterator
from itertools import islice

from kith.groups import cues, excerpts
from kith.groups.draft import Sentence, Topic, token
from kith.groups.stretch import Said
from kith.groups.writing import titles
from kith.groups.writing.checks import Checks
from kith.groups.writing.strands import LONG, MOST_WEIGHED, Strand
from kith.text.folding import fold
from kith.text.tokens import width

# Widths: a line that says next to nothing, one that says something, and one that needs its sequel.
_SLIGHT, _TELLING, _SHORT_TURN = 5, 8, 50
# For the one reply that a minor topic is given: how many are weighed, and the least worth.
_REPLIES_WEIGHED, _APT = 6, 3


class Teller:
    """`describe` gives the user's description of a picture, if there is one."""

    def __init__(self, checks: Checks, roast: bool, describe: Callable[[Said], str]) -> None:
        self._checks, self._say, self._roast = checks, checks.wording, roast
        self._describe = describe
        self._turns: dict[str, int] = {}

    def topic(self, strand: Strand) -> Topic | None:
        if strand.title is None:
            return None
        talk = " ".join(one.words for one in strand.lines[:30]).casefold()
        emoji = "📰" if strand.first.link else titles.emoji_for(strand.title.text, talk)
        if emoji == "💬" and sum(cues.has("laughs", one.words) for one in strand.lines[:30]) > 1:
            emoji = "😄"
        body = list(self._told(strand))
        weight = strand.weight if len(body) > 1 else strand.weight / 4
        return Topic(emoji, strand.title, body, weight, self._in_short(strand))

    def _told(self, strand: Strand) -> Iterator[Sentence]:
        first = strand.first
        copies = [one for one in strand.lines if excerpts.SIGN_UP.match(one.words)]
        used = set(copies)
        if (picture := strand.lines[0]).member and (description := self._describe(picture)):
            yield self._sentence("opens_showing", [picture], description=description)
        if first in copies:
            yield self._sentence("opens_sign_up", [first], quote=first.excerpt)
            if joined := len({one.member for one in copies} - {first.member}):
                yield Sentence(self._say("signed_up", n=joined))
        elif first.link and first.link.title:
            yield self._sentence("opens_sharing", [first], title=first.link.title)
        elif first.excerpt:
            yield self._turn("opens_asking" if first.asks else "opens_telling", first, used)
        used.add(first)
        later = strand.lines[strand.lines.index(first) + 1 :]
        ending = self._ending(first, later)
        later = later[: later.index(ending) + 1] if ending else later
        spoken = {first.member}
        told: list[Sentence] = []
        speaker = None
        for said in self._chosen(strand, [one for one in later if one not in used], ending):
            if said not in used:
                key = "closes" if said is ending else self._verb(said, said.member in spoken, used)
                is_run = said.member is speaker and key in ("goes_on", "answers")
                told.append(self._turn("runs_on" if is_run else key, said, used))
                if is_run:
                    before, after = told[-2:]
                    told[-2:] = [
                        Sentence(before.text[:-1] + after.text, before.sources + after.sources)
                    ]
                spoken.add(said.member)
                speaker = None if is_run or said.asks else said.member
        yield from told
        echoes = {one.member for one in later if cues.has("agrees", one.words)} - spoken
        if len(echoes) > 1:
            yield Sentence(self._say("echoed", n=len(echoes)))
        yield from self._summing_up(strand, bool(ending), len(echoes) > 1)

    def _summing_up(self, strand: Strand, is_solved: bool, is_echoed: bool) -> Iterator[Sentence]:
        size = {"people": len(strand.people), "n": len(strand.lines)}
        if len(strand.lines) >= LONG:
            yield self._sentence("tease_long" if self._roast else "size", [], **size)
        elif self._roast and (is_echoed or (is_solved and strand.first.asks)):
            yield self._sentence("tease_echo" if is_echoed else "tease_solved", [])

    def _ending(self, first: Said, later: list[Said]) -> Said | None:
        theirs = [one for one in later[2:] if one.member is first.member and one.words]
        theirs = [one for one in theirs if one.excerpt and width(one.excerpt.words) > _SLIGHT]
        for said in reversed(theirs[-3:]):
            if cues.has("stuck", said.words):
                return None
            if cues.has("solved", said.words) and not said.asks and self._checks.may_quote(said):
                return said
        return None

    def _chosen(self, strand: Strand, later: list[Said], ending: Said | None) -> list[Said]:
        """The best few lines, in as many voices as may be, each with the question it answers."""
        room = 3 if len(later) < 8 else 4 if len(later) < 25 else 5
        worth = {
            one: merit
            for one in later[:MOST_WEIGHED]
            if one.cues.subject and one.excerpt and width(one.excerpt.words) >= _TELLING
            if one.is_remark and not one.is_laughter and (merit := strand.worth(one))
        }
        worthy = set(worth)
        chosen, heard = {ending} if ending else set(), {fold(strand.first.words)}
        while worth and len(chosen) < room + bool(ending):
            best = max(worth, key=worth.__getitem__)
            del worth[best]
            if fold(best.words) in heard or not self._checks.may_quote(best):
                continue
            heard.add(fold(best.words))
            replies = [one for one in best.replies if one.is_remark and not one.asks]
            replies = [one for one in replies if one.surely_answers and one.cues.subject]
            reply = max(replies[:3], key=lambda one: len(one.cues.subject), default=None)
            asked = best.surely_answers
            question = asked if asked and asked in worthy and asked.asks else None
            partner = reply if best.asks else question
            before = best.parent if best.parent and best.parent.sequel is best else None
            is_second = before in worth and before is not None and width(before.words) < _SHORT_TURN
            chosen.add(before if before and is_second and self._checks.may_quote(before) else best)
            if partner and partner in later and self._checks.may_quote(partner):
                chosen.add(partner)
            for one in worth:
                worth[one] *= 0.7 if one.member is best.member else 1
        return [one for one in later if one in chosen]

    def _verb(self, said: Said, has_spoken: bool, told: set[Said]) -> str:
        if said.asks:
            return "asks_again" if has_spoken else "asks_on"
        if cues.has("objects", said.words):
            return "objects"
        if said.answers and said.answers.asks and said.answers in told:
            return "answers"
        return "goes_on" if has_spoken else "adds"

    def _turn(self, key: str, said: Said, used: set[Said]) -> Sentence:
        """A short line comes with its sequel, since people write one thought in several."""
        turn, sequel = [said], said.sequel
        if (
            sequel
            and sequel not in used
            and sequel.cues.subject
            and width(said.words) < _SHORT_TURN
            and sequel.words != said.words
            and sequel.is_remark
            and not sequel.is_laughter
            and self._checks.may_quote(sequel)
        ):
            turn.append(sequel)
        used.update(turn)
        return self._sentence(
            key, turn, quote=self._say("space").join(str(s.excerpt) for s in turn)
        )

    def _in_short(self, strand: Strand) -> Sentence | None:
        first = strand.first
        if first.link and first.link.title:
            return self._sentence("shared", [first], title=first.link.title, url="")
        if not first.excerpt:
            return None
        replies = (one for one in strand.lines if one.member is not first.member)
        telling = [
            one
            for one in islice(replies, _REPLIES_WEIGHED)
            if len(one.cues.subject) > 1 and one.is_remark and not one.asks
        ]
        best = max((s for s in telling if strand.worth(s) > _APT), key=strand.worth, default=None)
        if best and best.member and self._checks.may_quote(best):
            other = token(best.member.key)
            return self._sentence(
                "aside_answered",
                [first, best],
                quote=first.excerpt,
                other=other,
                answer=best.excerpt,
            )
        return self._sentence("aside", [first], quote=first.excerpt)

    def _sentence(self, key: str, sources: list[Said], **values: object) -> Sentence:
        turn = self._turns[key] = self._turns.get(key, -1) + 1
        who = token(sources[0].member.key) if sources and sources[0].member else ""
        text = self._say(key, turn, who=who, **values)
        return Sentence(text, tuple(one.row.id for one in sources))
