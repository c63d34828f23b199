"""What code can check of a model's own words: figures, links, and whom they are put down to."""

import re

from kith.claims.gate import Refusal
from kith.groups import excerpts
from kith.groups.draft import CITED, TOKEN
from kith.groups.roster import Member
from kith.groups.stretch import Said, Stretch
from kith.groups.writing import attribution
from kith.text.words import is_stop_word, words

_FIGURE = re.compile(r"\d+(?:\.\d+)?")
# A tally or a price in words.
_TALLY = re.compile(
    r"[两二三四五六七八九十百]+\s*(?:条消息|条发言|次|遍|位群友|个人|人)|[一两二三四五六七八九十百千万]+(?=元)"
    r"|\b(?:two|three|four|five|six|seven|eight|nine|ten|twenty|hundred) (?:messages|times|people)",
    re.IGNORECASE,
)
_OTHERS_WORDS = 3


def check(text: str, sources: list[Said], subject: Member | None, stretch: Stretch) -> None:
    """Raises `Refusal`. `sources` are the messages that the sentence cites."""
    prose, shown = TOKEN.sub(" ", CITED.sub(" ", text)), _shown(sources)
    spelt = [*excerpts.URL.findall(prose), *_TALLY.findall(prose)]
    figures = set(_FIGURE.findall(prose)) - set(_FIGURE.findall(shown))
    if figures or any(one not in shown for one in spelt):
        raise Refusal("not_in_quote")
    speakers = {one.member for one in sources if one.words or one.row.kind != "text"}
    doers = [stretch.roster.get(key) for key in attribution.agents(text)]
    if not speakers.issuperset(doers) or (subject and subject not in speakers):
        raise Refusal("wrong_speaker")
    if any(name not in shown for name in attribution.strangers(text)):
        raise Refusal("wrong_speaker")
    for key, part in attribution.parts(text):
        named = [stretch.roster.get(int(one)) for one in (key, *TOKEN.findall(part))]
        theirs = [one for one in sources if one.member in named]
        is_anothers_link = any(url not in _shown(theirs) for url in excerpts.URL.findall(part))
        if is_anothers_link or _is_anothers(part, theirs, stretch):
            raise Refusal("wrong_speaker")


def _shown(sources: list[Said]) -> str:
    return "\n".join(f"{one.words} {' '.join(one.link or ())}" for one in sources)


def _is_anothers(prose: str, sources: list[Said], stretch: Stretch) -> bool:
    """Whether it is far nearer to someone else's message than to these, or to what they answer."""
    used = {word for word in words(prose) if len(word) > 1 and not is_stop_word(word)}
    if len(used) < _OTHERS_WORDS:
        return False

    def shared(text: str) -> int:
        return sum(map(text.casefold().__contains__, used))

    speakers = {one.member for one in sources}
    asked = {one.answers for one in sources if one.answers and one.answers.asks}
    others = (one for one in stretch.said if one.member not in speakers or not one.words)
    nearest = max((shared(s.row.text) for s in others if not (s.link or s in asked)), default=0)
    return nearest >= max(_OTHERS_WORDS, 2 * shared(" ".join(one.words for one in sources)) + 1)
