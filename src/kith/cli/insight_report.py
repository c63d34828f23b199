"""How an analysis looks to a person: what to act on first, then the figures."""

from collections.abc import Callable, Mapping

from kith.cli.output import line
from kith.cli.render import Renderer, indented
from kith.types import AnalysisMode, ChatAnalysis, Obligation, Requirement

_MOST_LINES = 10
_MOST_REQUIREMENTS = 15


class Report:
    def __init__(self, found: ChatAnalysis, renderer: Renderer, say: Callable[..., str]) -> None:
        self._found, self._renderer, self._say = found, renderer, say
        self._is_of_several = len(found.frequency.contact_frequency) > 1

    def show(self, mode: AnalysisMode, saved: str | None) -> None:
        found, say = self._found, self._say
        days = list(found.timeline)
        span = say("span", first=days[0], last=days[-1]) if days[1:] else "".join(days)
        heading = (indented(found.subject), say("messages", n=found.total_messages), span)
        line(" · ".join(filter(None, heading)), bold=True)
        if not found.insights:
            line(say("nothing"))
        elif mode == "analyze":
            self._everything()
        elif mode == "requirements":
            self._requirements(len(found.requirements))
        else:
            line(self._figures()[mode])
        if saved:
            line(say("saved", path=saved))

    def _everything(self) -> None:
        found, say = self._found, self._say
        self._heading("findings", bool(found.findings))
        for finding in found.findings:
            line(f"  - {indented(finding)}")
        self._owed("my_promises", found.my_promises)
        self._owed("open_requests", found.open_requests)
        self._owed("open_questions", found.open_questions)
        if unread := found.omitted.get("chats_for_open_items"):
            line(f"  {say('unread_chats', n=unread)}", dim=True)
        self._heading("concerns", bool(found.concerns))
        for one in found.concerns:
            self._renderer.evidence(one)
        if found.requirements:
            self._requirements(_MOST_REQUIREMENTS)
        line()
        for text in self._figures().values():
            line(text)

    def _heading(self, key: str, is_wanted: bool = True) -> None:
        if is_wanted:
            line()
            line(self._say(key), bold=True)

    def _owed(self, key: str, items: tuple[Obligation, ...]) -> None:
        self._heading(key, bool(items))
        for one in items[-_MOST_LINES:]:
            when = self._renderer.when(one.timestamp, one.time_basis)
            who = f"({indented(one.contact)}) " if self._is_of_several else ""
            due = ""
            # A time in a question is what it asks about, and no term for the answer.
            if one.due_at and key != "open_questions":
                state = "was_due" if one.overdue else "due"
                due = f"  → {self._say(state, when=self._renderer.due(one.due_at))}"
            line(f"  {when}  {who}{indented(one.quote)}{due}  [{one.message_id}]")
        self._earlier(len(items) - _MOST_LINES)

    def _requirements(self, most: int) -> None:
        """One line a message, with all that it holds."""
        by_message: dict[tuple[str, str], list[Requirement]] = {}
        for one in self._found.requirements:
            key = one.evidence.conversation_id, one.evidence.message_id
            by_message.setdefault(key, []).append(one)
        self._heading("requirements")
        for held in list(by_message.values())[-most:]:
            cited = held[0].evidence
            when = self._renderer.when(cited.timestamp, cited.time_basis)
            said = " ".join(f"{cited.sender}: {held[0].source}".split())
            line(f"  {when}  {said}  [{cited.message_id}]")
            values = (f"{self._say(one.type)} {_value(one)}".strip() for one in held)
            line(f"      → {' · '.join(dict.fromkeys(values))}")
        self._earlier(len(by_message) - most)
        if not by_message:
            line(f"  {self._say('none')}")

    def _earlier(self, count: int) -> None:
        if count > 0:
            line(f"  {self._say('earlier', n=count)}", dim=True)

    def _figures(self) -> dict[str, str]:
        found, say = self._found, self._say
        moods = {name: getattr(found.sentiment, name) for name in found.sentiment.percentages}
        texts = {
            "keywords": say("comma").join(one.word for one in found.keywords),
            "intents": self._shares(found.intents.distribution),
            "sentiment": self._shares(moods),
            "frequency": self._shares(found.frequency.time_distribution),
            "interaction": " · ".join(
                f"{say(key)} {value:,}" for key, value in vars(found.interaction_pattern).items()
            ),
        }
        return {key: f"{say(key)}: {text or say('none')}" for key, text in texts.items()}

    def _shares(self, counts: Mapping[str, int]) -> str:
        total = sum(counts.values())
        return " · ".join(f"{self._say(k)} {n:,} ({n / total:.0%})" for k, n in counts.items() if n)


def _value(one: Requirement) -> str:
    ends = [
        end[:16].replace("T", " ") if isinstance(end, str) else f"{end:,}"
        for end in (one.value, one.value_to)
        if end is not None
    ]
    return f"{'~' if one.approximate else ''}{' – '.join(ends)} {one.unit or ''}".strip()
