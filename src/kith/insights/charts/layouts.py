"""Each type of chart, as a drawing."""

from collections import Counter
from collections.abc import Mapping

from msgspec import structs

from kith.insights.charts import plots
from kith.insights.charts.drawing import FAINT, Drawing, Label, fitted
from kith.insights.charts.figures import Figures
from kith.insights.charts.plots import BLUE, MARGIN, ROW, TOP, Datum
from kith.insights.wording import Wording
from kith.types import ChartType

#: A dashboard also writes these as pictures of their own.
ON_THEIR_OWN: tuple[ChartType, ...] = ("keywords", "sentiment", "intents")

_WIDTH, _HEIGHT = 800, 480
_MOST_BARS, _MOST_CONTACTS, _MOST_PARTICIPANTS = 20, 12, 8
_ON_A_DASHBOARD = 12
# Blue and orange stay apart for the colour-blind.
_COLOURS = {"positive": BLUE, "neutral": "#b8c0c9", "negative": "#e0782c"}
_PATTERN = ("total_exchanges", "avg_exchange_length", "longest_exchange")


class Layouts:
    def __init__(self, figures: Figures) -> None:
        self._figures = figures
        self._say = Wording(figures.language)

    def draw(self, kind: ChartType) -> Drawing:
        return {
            "keywords": self._keywords,
            "sentiment": self._sentiment,
            "intents": self._intents,
            "frequency": self._frequency,
            "timeline": self._timeline,
            "interaction": self._interaction,
            "dashboard": self._dashboard,
            "relationship": self._relationship,
        }[kind]()

    def _keywords(self, most: int = _MOST_BARS) -> Drawing:
        best = sorted(self._figures.keywords, key=lambda one: -one.score)[:most]
        data = [Datum(one.word, one.score, f"{one.score:.2f}") for one in best]
        height = max(_HEIGHT, TOP + len(data) * ROW + MARGIN // 2)
        drawing = self._sheet("keywords", bool(data), height=height)
        if data:
            plots.bars(drawing, data)
        return drawing

    def _sentiment(self) -> Drawing:
        data = self._shares(structs.asdict(self._figures.sentiment))
        drawing = self._sheet("sentiment", bool(data))
        if data:
            plots.ring(drawing, data)
        return drawing

    def _intents(self) -> Drawing:
        data = self._shares(dict(Counter(self._figures.intents.distribution).most_common()))
        drawing = self._sheet("intents", bool(data))
        if data:
            plots.bars(drawing, data[:_ON_A_DASHBOARD])
        return drawing

    def _frequency(self) -> Drawing:
        data = self._shares(self._figures.parts_of_day())
        drawing = self._sheet("frequency", bool(data))
        if data:
            plots.columns(drawing, data)
        return drawing

    def _timeline(self) -> Drawing:
        """Another program's result has no days, and gives the course of a day instead."""
        if self._figures.timeline:
            step, counts = self._figures.over_time()
            data, note = [Datum(*one, "") for one in counts.items()], self._say(f"per_{step}")
        else:
            data, note = self._shares(self._figures.parts_of_day()), self._say("frequency")
        drawing = self._sheet("timeline", bool(data), note if data else "")
        if len(data) == 1:
            plots.columns(drawing, [data[0]._replace(caption=f"{data[0].value:,}")])
        elif data:
            plots.curve(drawing, data)
        return drawing

    def _interaction(self) -> Drawing:
        pattern, people = self._figures.interaction_pattern, self._figures.participants
        data = [
            Datum(one.name, one.messages, self._say("messages", n=one.messages)) for one in people
        ]
        shown = data[:_MOST_PARTICIPANTS]
        height = max(260, TOP + 140 + 44 * len(shown))
        drawing = self._sheet("interaction", bool(pattern), self._more(data, shown), height)
        for number, key in enumerate(_PATTERN if pattern else ()):
            x = _WIDTH * (number + 0.5) / len(_PATTERN)
            drawing.add(
                Label((x, TOP + 35), f"{pattern.get(key, 0):,}", 40, "middle", BLUE),
                Label((x, TOP + 78), self._say(key), 15, "middle", FAINT),
            )
        if shown:
            plots.bars(drawing, shown, TOP + 120)
        return drawing

    def _relationship(self) -> Drawing:
        counts = Counter(self._figures.frequency.contact_frequency).most_common()
        data = [Datum(name, n, self._say("messages", n=n)) for name, n in counts]
        shown = data[:_MOST_CONTACTS]
        height = 720 if len(shown) > 2 else 560
        drawing = self._sheet("relationship", bool(data), self._more(data, shown), height)
        if shown:
            plots.star(drawing, self._say("me"), shown)
        return drawing

    def _dashboard(self) -> Drawing:
        drawing = Drawing(2 * _WIDTH, 2 * _HEIGHT, self._say("dashboard"))
        panels = (
            self._keywords(_ON_A_DASHBOARD),
            self._sentiment(),
            self._intents(),
            self._timeline(),
        )
        for number, panel in enumerate(panels):
            drawing.include(panel, number % 2 * _WIDTH, number // 2 * _HEIGHT)
        return drawing

    def _sheet(self, key: str, has_data: bool, note: str = "", height: int = _HEIGHT) -> Drawing:
        drawing, total = Drawing(_WIDTH, height, self._say(key)), self._figures.total_messages
        subject = fitted(self._figures.subject, 14, _WIDTH / 2)
        about = (subject, "" if total is None else self._say("messages", n=total), note)
        drawing.add(
            Label((MARGIN, 40), drawing.title, 24),
            Label((MARGIN, 72), " · ".join(filter(None, about)), 14, colour=FAINT),
        )
        if not has_data:
            drawing.add(Label((_WIDTH / 2, height / 2), self._say("none"), 20, "middle", FAINT))
        return drawing

    def _shares(self, counts: Mapping[str, int]) -> list[Datum]:
        total = sum(counts.values())
        return [
            Datum(self._say.label(key), n, f"{n:,} ({n / total:.0%})", _COLOURS.get(key, BLUE))
            for key, n in counts.items()
            if total
        ]

    def _more(self, data: list[Datum], shown: list[Datum]) -> str:
        return self._say("others", n=len(data) - len(shown)) if len(shown) < len(data) else ""
