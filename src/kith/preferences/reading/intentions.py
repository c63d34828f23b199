"""What has no fixed key: standing refusals, current aims, and other standing instructions."""

from collections.abc import Iterator

from kith.preferences import wordings
from kith.preferences.reading import lexicon, tooling
from kith.preferences.reading.clauses import Clause, Finding, Sentence


def vetoes(message: str, sentences: list[Sentence], known: list[Finding]) -> Iterator[Finding]:
    """`known` is what was found already. "No bullets" is a style, and no veto besides."""
    styled = [one.clause for one in known if one.facet_class == "style"]
    refused: list[Clause] = []
    earlier: Clause | None = None
    for sentence in sentences:
        is_taken = any(one.clause in sentence.clauses for one in known)
        for clause in sentence.clauses:
            before, earlier = earlier, clause
            if not clause.holds or clause.is_for_now or clause in styled or _is_title(clause):
                continue
            text = lexicon.without("no_refusal", clause.text)
            is_outright = lexicon.find("refusing_for_good", text)
            is_plain = clause.lasts and not is_taken and lexicon.find("refusing", text)
            is_own = lexicon.find("lasting", text) and lexicon.find("refusing", text)
            if not (is_outright or is_plain or is_own) or _repeats(clause, known):
                continue
            first = clause
            if before and before.holds and _leans_back(clause, before):
                if before in styled or before in refused:
                    continue
                first = before
            yield Finding("veto", None, _stretch(message, first, clause, sentence), clause)
            refused.append(clause)
            is_taken = True


def _is_title(clause: Clause) -> bool:
    """As "Never Let Me Go"."""
    return clause.typed.istitle() and clause.typed.isascii() and len(clause.typed.split()) > 2


def _repeats(clause: Clause, known: list[Finding]) -> bool:
    """Whether it refuses only the opposite of something that the message asks for."""
    keys = {one.key for one in known}
    rivals = [key for key in tooling.KEYS if key in keys]
    rivals += (
        ["padding", "depth", "brevity", "explaining"] if keys & {"verbosity", "format"} else []
    )
    rivals += ["bullets", "prose"] if "format" in keys else []
    rivals += ["emoji"] if "emoji" in keys else []
    rivals += ["in_chinese", "in_english"] if "language" in keys else []
    rivals += ["channel"] if "primary" in keys else []
    return any(lexicon.find(cues, clause.text) for cues in rivals)


def _leans_back(clause: Clause, before: Clause) -> bool:
    return bool(lexicon.find("pointing_back", clause.text) or lexicon.find("dislike", before.text))


def goals(message: str, sentences: list[Sentence]) -> Iterator[Finding]:
    """One a message, since the rest of it is mostly the same aim again."""
    for sentence in sentences:
        if lexicon.find("given_up", sentence.text):
            continue
        has_horizon = lexicon.find("horizon", sentence.text)
        for clause in sentence.clauses:
            text = clause.text
            if not clause.holds or lexicon.find("no_aim", text):
                continue
            is_large = has_horizon or lexicon.find("undertaking", text)
            if lexicon.find("aiming", text) or (
                lexicon.find("resolving", text)
                or (is_large and lexicon.find("busy_with", text))
                or (has_horizon and lexicon.find("meaning_to", text))
                or (lexicon.find("undertaking", text) and lexicon.find("resolved_to", text))
            ):
                first, last = _around_aim(clause, sentence)
                yield Finding("goal", None, _stretch(message, first, last, sentence), clause)
                return


def _around_aim(clause: Clause, sentence: Sentence) -> tuple[Clause, Clause]:
    """With the clause before, if it names what this one leaves out, and the next, if it adds."""
    place = sentence.clauses.index(clause)
    before, after = sentence.clauses[:place][-1:], sentence.clauses[place + 1 :][:1]
    is_bare = len(wordings.key_for(clause.text)) < 2
    first = next((one for one in before if one.holds and is_bare), clause)
    adds = (one for one in after if one.holds and lexicon.find("aiming", one.text))
    return first, next(adds, clause)


def instructions(message: str, sentences: list[Sentence]) -> Iterator[Finding]:
    """Such as "From now on, cite your sources" and "I prefer tabs over spaces"."""
    for sentence in sentences:
        clauses = sentence.clauses
        text = " ".join(one.text for one in clauses)
        if all(one.holds and not one.is_for_now for one in clauses) and (
            lexicon.find("instructing", text)
            or (lexicon.find("wishing", text) and not lexicon.find("no_wish", text))
        ):
            yield Finding("style", None, message[clauses[0].start : clauses[-1].end], clauses[0])


def _stretch(message: str, first: Clause, last: Clause, sentence: Sentence) -> str:
    """With the next clause too, where this one only announces it."""
    later = [one for one in sentence.clauses if one.start > last.start]
    if later and lexicon.find("announcing", last.text):
        last = later[0]
    return message[first.start : last.end]
