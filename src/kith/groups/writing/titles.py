"""Makes a topic's title out of the clause that says most of what its thread is about."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from kith.groups import cues
from kith.groups.stretch import Said
from kith.groups.threads.cues import stem_of
from kith.text.folding import fold
from kith.text.tokens import width
from kith.text.words import EMOJI, EMOJI_CODE, HAS_HAN, is_stop_word, word_edges, words

_CLAUSES = re.compile(r"[，。！？；：…~～（）()“”\"《》]|[,;!?:](?= |$)|[!?]|\.{2,}|\.(?= |$)| -+ ")
_HAN_GAP = re.compile(r"(?<=[^\x00-\x7f]) (?=[^\x00-\x7f])")
_INVERTED = re.compile(r"(?:(?:How|Wh\w+) )?(?:is|are|can|do|does|should) ", re.IGNORECASE)
_SHELL = re.compile(r"^(?:sudo|chmod|chown|cat|apt-get) |[|$][a-z (]|\$$", re.IGNORECASE)
_NICK = re.compile(r"^\S*_ ")
_EDGES = " `,.:;-_*#>•'/|"
_SHORTEST, _LONGEST_HAN, _LONGEST = 6, 40, 64
_ENOUGH_HAN = 8
_LINES_READ = 6
_PLAIN_EMOJI = "💬"


def title_of(
    lines: Sequence[Said], weights: Mapping[str, float], themes: Collection[str]
) -> tuple[str, Said] | None:
    """From the first of these lines that says enough, else from the one that says most.

    Where there are `themes`, words that the talk comes back to, an English title needs one.
    """
    scored = []
    for said in lines[:_LINES_READ]:
        text = (said.link.title if said.link else "") or (
            said.excerpt.words if said.excerpt else ""
        )
        for name in (name for one in said.addressed for name in one.names):
            text = text.removeprefix(name).removesuffix(name)
        clauses = [] if text.startswith(("!", "/")) else list(_clauses(text))
        for order, clause in enumerate(clauses):
            stems = {stem_of(word) for word in words(clause) if word not in cues.listed("vague")}
            worth = sorted((weights.get(stem, 1) for stem in stems if stem), reverse=True)
            is_chinese = HAS_HAN.search(clause) is not None
            is_enough = (
                width(clause) >= _ENOUGH_HAN
                if is_chinese
                else len(worth) > 1 or (bool(worth) and said.asks)
            )
            is_enough = is_enough and not cues.phrases("leaning").match(fold(clause))
            if themes and not is_chinese:
                is_enough = is_enough and not stems.isdisjoint(themes)
            merit = sum(worth[:4]) * 0.6**order
            if (worth or is_enough) and not _SHELL.search(clause):
                whole = _with_next(clauses[order:]) if is_chinese else clause
                scored.append(
                    (is_enough, -order if is_chinese and is_enough else merit, whole, said)
                )
        if any(one[0] for one in scored):
            break
    if not scored:
        return None
    _, _, title, said = max(scored, key=lambda one: one[:2])
    if not HAS_HAN.search(title):
        first = title.split()[0]
        title = (
            title[0].upper() + title[1:]
            if first.replace("'", "").isalpha() and first.islower()
            else title
        )
        title += "?" * bool(_INVERTED.match(title) and not title.endswith("…"))
    return title, said


def key_word(title: str, weights: Mapping[str, float]) -> str:
    """The one word for what it is about, if a word stands out."""
    if HAS_HAN.search(title):
        import rjieba

        nouns = [word for word, tag in rjieba.tag(title) if tag[0] == "n" or tag == "eng"]
    else:
        nouns = [word for word in re.findall(r"[^\W_][\w+#\-]{2,}", title) if word[-3:] != "ing"]
    worth = {
        noun: weights.get(stem_of(next(iter(words(noun)), "")), 0)
        for noun in nouns
        if noun.casefold() not in cues.listed("vague")
    }
    best = max(worth, key=worth.__getitem__, default="")
    return best if best and worth[best] > (0.6 if HAS_HAN.search(title) else 1) else ""


def emoji_for(title: str, talk: str) -> str:
    def fit(entry: str) -> float:
        cue_words = entry.split()[1:]
        return sum(2 * _holds(title.casefold(), one) + _holds(talk, one) / 2 for one in cue_words)

    best = max(cues.listed("emoji"), key=fit)
    return best.split()[0] if fit(best) >= 1.5 else _PLAIN_EMOJI


def _holds(text: str, word: str) -> bool:
    return word in text and bool(
        not word.isascii() or re.search(rf"\b{word}(?:s|ed|ing)?\b", text, re.ASCII)
    )


def _clauses(text: str) -> Iterator[str]:
    for clause in map(_trimmed, _CLAUSES.split(EMOJI.sub(" ", EMOJI_CODE.sub(" ", text)))):
        longest = _LONGEST_HAN if HAS_HAN.search(clause) else _LONGEST
        parts = [clause] if width(clause) <= longest else map(_trimmed, _parts(clause))
        fitted = (part if width(part) <= longest else _start(part, longest) for part in parts)
        yield from (part for part in fitted if width(part) >= _SHORTEST)


def _with_next(clauses: list[str]) -> str:
    """A short Chinese clause seldom says it all."""
    longer = "，".join(clauses[:2])
    return longer if width(clauses[0]) < 18 and width(longer) <= _LONGEST_HAN - 6 else clauses[0]


def _parts(clause: str) -> list[str]:
    if HAS_HAN.search(clause):
        return _HAN_GAP.split(clause)
    joints = [found.span() for found in cues.phrases("joints").finditer(fold(clause))]
    starts, ends = [0, *(end for _, end in joints)], [*(start for start, _ in joints), len(clause)]
    return [clause[start:end] for start, end in zip(starts, ends, strict=True)]


def _trimmed(clause: str) -> str:
    clause = _NICK.sub("", " ".join(clause.split())).strip(_EDGES)
    is_chinese = HAS_HAN.search(clause)
    while lead := cues.phrases("lead_in").match(fold(clause)):
        rest = clause[lead.end() :]
        if rest[:1] in ("'", "-", "/", "的") or (
            is_chinese and lead.end() not in word_edges(clause)
        ):
            break
        clause = rest.strip(_EDGES)
    while tail := cues.phrases("lead_out").ending_at(fold(clause), 0, len(clause)):
        # Without its particle a question would turn into a statement.
        if tail[0] in ("吗", "呢", "了") or (is_chinese and tail.start() not in word_edges(clause)):
            break
        clause = clause[: tail.start()].strip(_EDGES)
    return clause


def _start(clause: str, longest: int) -> str:
    if HAS_HAN.search(clause):
        return clause[: max(n for n in word_edges(clause) if width(clause[:n]) <= longest)] + "…"
    kept = clause[: longest + 1].split()[:-1]
    while kept and is_stop_word(kept[-1].casefold()):
        kept.pop()
    return " ".join(kept) + "…"
