"""The user's name, work and whereabouts, and where they can be reached."""

import re
from collections.abc import Callable, Iterator

from kith.preferences.reading import lexicon
from kith.preferences.reading.clauses import Clause, Finding, Sentence, is_refused
from kith.text.folding import fold

_CAPITALISED = re.compile(
    r"(?:[A-ZÀ-Þ][\w'’.\-]*)(?: (?:(?:of|de|da|del|van|von|la|upon|&) )?[A-ZÀ-Þ][\w'’.\-]*){0,4}"
)
_WORDS = re.compile(r"[\w'’.&\-]+(?: [\w'’.&\-]+){0,3}")
_ROLE_WORDS = 6


def findings(sentences: list[Sentence], *, to_assistant: bool) -> list[Finding]:
    """To a friend, "I'm in Lisbon" is news of the day, so there only the surest cues count."""
    readers: dict[str, Callable[[Clause, bool], Iterator[str]]] = {
        "name": _names,
        "role": _roles,
        "employer": _employers,
        "location": _places,
        "timezone": _zones,
    }
    found: dict[str, Finding] = {}
    for sentence in sentences:
        is_away = lexicon.find("away", sentence.text) is not None
        for clause in (one for one in sentence.clauses if one.holds):
            for key, read in readers.items():
                if key in found or (is_away and key in ("location", "timezone")):
                    continue
                if value := next(filter(None, read(clause, to_assistant)), None):
                    found[key] = Finding("identity", key, value.strip(" .\"'“”"), clause)
            if "timezone" not in found and not is_away and (name := _zone_beside(clause, sentence)):
                found["timezone"] = Finding("identity", "timezone", name, clause)
            if "primary" not in found and (channel := _channel(clause, sentence)):
                found["primary"] = Finding("channel", "primary", channel, clause)
    for finding in _in_few_words(sentences) if to_assistant else _surnames(sentences):
        found.setdefault(finding.key or "", finding)
    place, zone = found.get("location"), found.get("timezone")
    if place and zone and place.value in zone.value:
        del found["location"]
    return list(found.values())


def _in_few_words(sentences: list[Sentence]) -> Iterator[Finding]:
    """As in "About me: illustrator, two cats". A fuller statement outranks these."""
    yield from _surnames(sentences)
    for sentence in sentences:
        is_listing = False
        for clause in (one for one in sentence.clauses if one.holds):
            is_bare = is_listing and not lexicon.find("own_subject", clause.text)
            if is_bare and (role := _job(clause.typed)):
                yield Finding("identity", "role", role, clause)
            is_listing |= lexicon.find("listing_oneself", clause.text) is not None


def _surnames(sentences: list[Sentence]) -> Iterator[Finding]:
    for clause in (one for sentence in sentences for one in sentence.clauses if one.holds):
        for name in _wanted("surnamed", clause):
            yield Finding("identity", "name", name, clause)


def _wanted(cues: str, clause: Clause) -> Iterator[str]:
    return (clause.typed[start:end] for start, end in lexicon.captured(cues, clause.text))


def _proper(typed: str, *, is_sure: bool) -> str:
    """The name that `typed` begins with. After a sure cue it need not have capitals."""
    typed = typed.strip(" \"'“”「」")
    if lexicon.has_han(typed):
        return "" if lexicon.find("no_proper_name", typed) else typed
    if found := _CAPITALISED.match(typed):
        name = re.sub(r" I(?:['’]\w+)?(?: .*)?$", "", found[0])
    else:
        found = _WORDS.match(typed) if is_sure else None
        name = _up_to("name_ends", found[0]) if found else ""
    return "" if lexicon.find("no_proper_name", name.lower()) else name


def _up_to(cues: str, typed: str) -> str:
    end = lexicon.find(cues, typed.lower())
    return typed[: end.start() if end else None].strip()


def _names(clause: Clause, to_assistant: bool) -> Iterator[str]:
    for typed in _wanted("named", clause):
        name = _proper(typed, is_sure=True)
        yield "" if lexicon.find("no_name", name.lower()) else name
    for typed in _wanted("perhaps_named", clause) if to_assistant else ():
        name = _proper(typed, is_sure=False)
        is_other = lexicon.find("no_name", name.lower()) or lexicon.find("job", name.lower())
        is_tool = any(lexicon.find(key, name.lower()) for key in ("os", "editor", "lang", "zone"))
        yield "" if is_other or is_tool or name != typed or name.isupper() else name


def _roles(clause: Clause, to_assistant: bool) -> Iterator[str]:
    for typed in _wanted("works_as", clause):
        role = _up_to("role_ends", typed)
        yield "" if lexicon.find("no_job", role.lower()) else role
    yield from map(_job, _wanted("is_a", clause))


def _job(typed: str) -> str:
    """The job that `typed` begins with, if it does."""
    role = _up_to("role_ends", typed)
    jobs = [job.end() for job in lexicon.every("job", fold(role))]
    is_last = jobs and (jobs[-1] == len(role) or lexicon.find("job_goes_on", role[jobs[-1] :]))
    fits = is_last and len(role.split()) <= _ROLE_WORDS
    return role if fits and not lexicon.find("no_job", fold(role)) else ""


def _employers(clause: Clause, to_assistant: bool) -> Iterator[str]:
    names = [_proper(typed, is_sure=True) for typed in _wanted("works_at", clause)]
    names += (_proper(typed, is_sure=False) for typed in _wanted("perhaps_works_at", clause))
    if any(_roles(clause, to_assistant)):
        names += (_proper(typed, is_sure=False) for typed in _wanted("job_at", clause))
    for name in names:
        is_firm = not lexicon.has_han(name) or lexicon.find("firm", name) or not _is_city(name)
        yield name if is_firm and not lexicon.find("no_employer", name.lower()) else ""


def _places(clause: Clause, to_assistant: bool) -> Iterator[str]:
    names = [_proper(typed, is_sure=True) for typed in _wanted("lives_in", clause)]
    maybe = [*_wanted("perhaps_lives_in", clause)] if to_assistant else []
    if to_assistant and any(_roles(clause, to_assistant)):
        maybe += _wanted("job_in", clause)
    names += (
        name
        for name in (_proper(typed, is_sure=False) for typed in maybe)
        if not lexicon.has_han(name) or (_is_city(name) and not lexicon.find("firm", name))
    )
    for name in names:
        is_other = any(lexicon.find(cues, name.lower()) for cues in ("no_place", "zone", "channel"))
        is_tool = any(
            lexicon.is_all(key, name.lower()) for key in ("os", "editor", "lang", "shell")
        )
        yield "" if is_other or is_tool else name


def _is_city(name: str) -> bool:
    if lexicon.find("abroad", name):
        return True
    from kith.text import places  # Slow to load.

    return any(one.start == 0 and one.end >= len(name) - 1 for one in places.find(name))


def _zones(clause: Clause, to_assistant: bool) -> Iterator[str]:
    if clause.is_for_now:
        return
    is_mine = lexicon.find("my_zone", clause.text)
    if is_mine or (to_assistant and clause.lasts and lexicon.find("giving_times", clause.text)):
        for zone in lexicon.every("zone", clause.text):
            if not is_refused(clause, *zone.span()):
                yield clause.typed[zone.start() : zone.end()]
    yield from (_proper(typed, is_sure=False) for typed in _wanted("zone_named", clause))


def _zone_beside(clause: Clause, sentence: Sentence) -> str | None:
    """As in "I'm in Vancouver, Pacific time"."""
    is_placed = any(c.holds and lexicon.find("my_whereabouts", c.text) for c in sentence.clauses)
    if not is_placed or clause.is_for_now:
        return None
    zone = lexicon.find("zone", clause.text)
    if zone and (zone[0] == clause.text or lexicon.find("giving_times", clause.text)):
        return None if is_refused(clause, *zone.span()) else clause.typed[slice(*zone.span())]
    return None


def _channel(clause: Clause, sentence: Sentence) -> str | None:
    for cue in lexicon.every("channel", clause.text):
        is_way = lexicon.find("best_channel", clause.text) or (
            clause.lasts and lexicon.find("reaching_me", clause.text)
        )
        is_way = is_way or lexicon.find("best_channel_of_sentence", sentence.text)
        if is_way and not clause.is_for_now and not is_refused(clause, *cue.span()):
            return clause.typed[cue.start() : cue.end()]
    return None
