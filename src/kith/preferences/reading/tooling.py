"""The developer tools that the user works with."""

import re

from kith.preferences.reading import lexicon
from kith.preferences.reading.clauses import Clause, Finding, Sentence, is_refused

KEYS = ("package_manager", "editor", "lang", "os", "shell")


def findings(sentences: list[Sentence]) -> list[Finding]:
    found: dict[str, Finding] = {}
    for sentence in sentences:
        is_in_trouble = lexicon.find("trouble", sentence.text) is not None
        is_carried = False
        chosen = [
            sentence.start + at for at, _ in lexicon.captured("one_for_another", sentence.text)
        ]
        for clause in sentence.clauses:
            names = sorted(
                ((cue, key) for key in KEYS for cue in lexicon.every(key, clause.text)),
                key=lambda one: one[0].start(),
            )
            if not clause.holds or clause.is_for_now:
                is_carried = False
                continue
            is_habit = bool(names) and (
                _is_habit(clause)
                or (is_carried and _is_bare(clause, names))
                or any(clause.start <= at < clause.end for at in chosen)
            )
            is_habit &= not is_in_trouble or lexicon.find("usually", clause.text) is not None
            for cue, key in names:
                if is_habit and _is_the_tool(clause, cue, sentence):
                    found.setdefault(key, Finding("tooling", key, cue[0], clause))
            is_carried = is_habit
    return list(found.values())


def _is_habit(clause: Clause) -> bool:
    if lexicon.find("one_use", clause.text):
        return False
    if lexicon.find("own_tool", clause.text):
        return True
    return clause.lasts and lexicon.find("using", clause.text) is not None


def _is_bare(clause: Clause, names: list[tuple[re.Match[str], str]]) -> bool:
    """As the later items of "I use zsh, Neovim, and pnpm"."""
    rest = lexicon.without("listing", clause.text)
    return len(rest.replace(" ", "")) <= sum(len(cue[0]) for cue, _ in names)


def _is_the_tool(clause: Clause, cue: re.Match[str], sentence: Sentence) -> bool:
    before, after = clause.text[: cue.start()], clause.text[cue.end() :]
    if is_refused(clause, *cue.span()) or lexicon.find("field_before", before):
        return False
    if lexicon.find("field_after", after):
        return False
    if not lexicon.is_all("everyday_name", cue[0]) or lexicon.has_han(clause.text):
        return True
    is_capital = clause.typed[cue.start()].isupper() and cue.start() > 0
    has_company = lexicon.find("computing", sentence.text) or lexicon.find("use_before", before)
    return bool(is_capital or (has_company and not lexicon.find("verb_after", after)))
