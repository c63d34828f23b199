"""How messages, results and briefs look to a person."""

from datetime import datetime
from typing import TYPE_CHECKING

from kith.cli.output import counted, line, on_one_line

if TYPE_CHECKING:
    from datetime import tzinfo

    from kith import types

_SECTIONS = {
    "about": "On that subject",
    "awaiting_my_answer": "Awaiting your answer",
    "my_promises": "You promised",
    "open_requests": "They asked for",
    "their_last_words": "Their last words",
    "my_last_words": "Your last words",
    "notes": "Your notes",
    "first_words": "Their first words",
}


class Renderer:
    """Instants are shown in `zone`; other times as they were written."""

    def __init__(self, zone: "tzinfo") -> None:
        self._zone = zone

    def when(self, timestamp: str | None, basis: "types.TimeBasis") -> str:
        if timestamp is None:
            return "(no time)"
        moment = datetime.fromisoformat(timestamp)
        moment = moment.astimezone(self._zone) if basis == "instant" else moment
        return f"{'~' if basis == 'approximate' else ''}{moment:%Y-%m-%d %H:%M}"

    def due(self, due_at: str) -> str:
        """What is due by the end of a day needs no time."""
        return self.when(due_at, "instant").removesuffix(" 23:59")

    def message(self, message: "types.Message") -> None:
        when = self.when(message.timestamp, message.time_basis)
        said = _said(message.sender, message.text, message.kind)
        line(f"{message.id}  {when}  {said}", dim=message.kind == "notice")

    def passage(self, passage: "types.Passage", cited: str) -> None:
        line(passage.conversation, bold=True)
        for one in passage.messages:
            when = self.when(one.timestamp, one.time_basis)
            line(f"{'>' if one.id == cited else ' '} {one.id}  {when}  {_excerpt(one)}")

    def search(self, found: "types.SearchResult") -> None:
        for hit in found.results:
            self._source(hit)
            line(f"  {_excerpt(hit)}")
        shown = (
            f"; showing the best {len(found.results)}" if found.total > len(found.results) else ""
        )
        line(f"{counted(found.total, 'match', 'matches')}{shown}.")

    def recall(self, found: "types.RecallResult") -> None:
        for result in found.results:
            self._source(result)
            before = [one for one in result.context if one.position == "before"]
            after = [one for one in result.context if one.position == "after"]
            for one in before[-1:]:
                line(f"  {_excerpt(one)}", dim=True)
            line(f"> {_excerpt(result)}", bold=True)
            for one in after[:1]:
                line(f"  {_excerpt(one)}", dim=True)
            if result.reasons is not None:
                parts = ", ".join(f"{name} {value:+.1f}" for name, value in result.reasons.items())
                line(f"  Score {result.score:.1f}: {parts}", dim=True)
            line()
        if found.relevance == "weak":
            unsaid = f" Nobody said: {', '.join(found.unsaid)}." * bool(found.unsaid)
            line(f"These match little of the question; the answer may not be here.{unsaid}")
        elif not found.results:
            line("Nothing that was said matches. Try the words that they would have used.")
        elif found.more:
            line("More matched; raise --limit to see them.", dim=True)

    def brief(self, brief: "types.Brief") -> None:
        history = brief.history
        line(f"{brief.person}  ({brief.person_id})", bold=True)
        if brief.other_names:
            line(f"Also known as {', '.join(brief.other_names)}")
        line(f"Accounts: {on_one_line(', '.join(brief.accounts))}")
        if history.first_message_at and history.last_message_at:
            span = f"{history.first_message_at[:10]} to {history.last_message_at[:10]}"
            line(f"In touch for {counted(history.days, 'day')}, {span}")
        theirs = counted(history.their_messages, "message")
        amounts = f"{theirs} from them, {history.my_messages:,} from you"
        if history.groups:
            amounts += (
                f"; {history.their_messages_in_groups:,} in {counted(history.groups, 'group')}"
            )
        line(amounts)
        if brief.verdict:
            self.verdict(brief.verdict)
        if brief.facts:
            line()
            line("Facts", bold=True)
        for name, fact in brief.facts.items():
            line(f"  {name}: {fact.display}  ({fact.reliability})")
            for one in fact.evidence:
                self.evidence(one, indent=4)
        for profile in brief.group_profiles:
            self._profile(profile)
        for key, heading in _SECTIONS.items():
            quotes: tuple[types.Evidence, ...] = getattr(brief, key)
            if quotes:
                line()
                line(heading, bold=True)
            for one in quotes:
                self.evidence(one)
                if due_at := getattr(one, "due_at", None):
                    state = "Overdue since" if getattr(one, "overdue", False) else "Due"
                    line(f"    {state} {self.due(due_at)}", dim=True)
        if brief.omitted:
            parts = (f"{n} of {key.replace('_', ' ')}" for key, n in brief.omitted.items())
            line()
            line(f"Left out: {', '.join(parts)}.", dim=True)

    def evidence(self, one: "types.Evidence", indent: int = 2, lead: str = "") -> None:
        quote = indented(one.quote) + ("…" if one.truncated else "")
        when = self.when(one.timestamp, one.time_basis)
        line(f"{' ' * indent}{when}  {lead}{quote}  [{one.message_id}]", dim=bool(lead))

    def verdict(self, verdict: "types.Verdict") -> None:
        when = self.when(verdict.decided_at, "instant")
        reasons = f": {indented('; '.join(verdict.reasons))}" if verdict.reasons else ""
        line(f"Verdict: {verdict.verdict} ({verdict.author}, {when}){reasons}")
        for one in verdict.evidence:
            self.evidence(one)

    def _profile(self, profile: "types.MemberProfile") -> None:
        line()
        line(f"In {profile.group}, as {profile.name}", bold=True)
        interests = f"Interests: {', '.join(profile.interests)}" if profile.interests else ""
        for text in filter(
            None, (" / ".join(profile.tags), interests, profile.style, *profile.events)
        ):
            line(f"  {text}")
        for one in profile.quotes:
            self.evidence(one)

    def _source(self, hit: "types.Hit") -> None:
        when = self.when(hit.timestamp, hit.time_basis)
        line(f"{hit.conversation} · {when} · {hit.id}", dim=True)


def _excerpt(one: "types.Excerpt") -> str:
    return _said(one.sender, one.historical_quote + ("…" if one.truncated else ""), one.kind)


def _said(sender: str, text: str, kind: "types.Kind") -> str:
    label = "" if kind == "text" else f"({kind}) "
    return f"{sender}: {label}{indented(text)}" if sender else f"{label}{indented(text)}"


def indented(text: str) -> str:
    """So that a line inside a message cannot pass for a message of its own."""
    return text.replace("\n", "\n    | ")
