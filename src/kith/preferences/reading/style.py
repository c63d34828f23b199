"""How the user wants replies written."""

import re
from collections.abc import Iterator

from kith.preferences.reading import lexicon
from kith.preferences.reading.clauses import Clause, Finding, Sentence, is_refused

# The list of cues; the key; the value if the user wants that thing, and if they refuse it.
_TOPICS = (
    ("code_only", "format", "code-only", None),
    ("bullets", "format", "bullets", "prose"),
    ("prose", "format", "prose", None),
    ("tables", "format", "table", None),
    ("emoji", "emoji", "use", "skip"),
    ("in_chinese", "language", "zh", None),
    ("in_english", "language", "en", None),
    ("brevity", "verbosity", "terse", "detailed"),
    ("depth", "verbosity", "detailed", "terse"),
    ("padding", "verbosity", "terse", "terse"),
)


def findings(sentences: list[Sentence]) -> list[Finding]:
    """One value a key. What is asked for outranks what follows from a refusal, or is an aside."""
    found = [one for sentence in sentences for one in _in_sentence(sentence)]
    best: dict[str | None, tuple[bool, Finding]] = {}
    for one in sorted(found, key=lambda o: (not o[0], not _is_marked(o[1].clause))):
        best.setdefault(one[1].key, one)
    form, length = best.get("format"), best.get("verbosity")
    # "Only the code, no explanations" and "bullets, not essays" each say one thing.
    if form and length and not length[0] and form[0] and length[1].value == "terse":
        del best["verbosity"]
    return [finding for _, finding in best.values()]


def _is_marked(clause: Clause) -> bool:
    return lexicon.find("lasting", clause.text) is not None


def _in_sentence(sentence: Sentence) -> Iterator[tuple[bool, Finding]]:
    if not any(clause.lasts for clause in sentence.clauses) or (
        lexicon.find("software", sentence.text) and not lexicon.find("addressed", sentence.text)
    ):
        return
    for number, clause in enumerate(sentence.clauses):
        if not (clause.holds and clause.lasts) or lexicon.find("other_matter", clause.text):
            continue
        following = sentence.clauses[number + 1 : number + 2]
        for cues, key, if_wanted, if_refused in _TOPICS:
            for cue in lexicon.every(cues, clause.text):
                if key == "language" and not lexicon.find("talking", sentence.text):
                    continue
                is_wanted = cues != "padding" and not _is_unwanted(clause, cue, following)
                if value := if_wanted if is_wanted else if_refused:
                    yield is_wanted, Finding("style", key, value, clause)


def _is_unwanted(clause: Clause, cue: re.Match[str], following: list[Clause]) -> bool:
    if is_refused(clause, *cue.span()):
        return True
    if lexicon.find("too_much", clause.text[: cue.start()]):
        return True
    return any(lexicon.is_all("complaint", one.text) for one in following)
