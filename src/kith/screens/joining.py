"""Screens to one capture: their titles checked, their overlaps joined, the outcome settled."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Literal

from kith.screens import stretches, titles
from kith.screens.capture import Capture, Discarded, Outcome, Shot, TitleCheck
from kith.screens.evidence import SURE
from kith.screens.overlaps import at_offset, overlaps
from kith.screens.strips import Overlap, Strip, merged

#: `live` screens come in the order in which the user scrolled past them, either way.
Order = Literal["any", "live", "upward", "downward"]
Ending = Literal["complete", "limit", "stopped"]

SMALL_TEXT = "the text is too small to be read surely; use the original screenshots"
_UNCONFIRMED = {
    "unreadable": "could not be read",
    "blank": "has no text in it",
    "typing": "only says that they are typing",
}


def join(
    shots: Iterable[Shot],
    names: Sequence[str] = (),
    *,
    is_group: bool | None = None,
    order: Order = "any",
) -> Capture:
    joiner = Joiner(names, is_group=is_group, order=order)
    for shot in shots:
        joiner.add(shot)
        if joiner.refused:
            break
    return joiner.finish()


class Joiner:
    """Takes the screens of one chat, one at a time.

    `names` are those that the chat's title may have. Without any, every title must agree with
    the first. The other person's messages are sent by the first name, or else by the title.
    """

    def __init__(
        self, names: Sequence[str] = (), *, is_group: bool | None = None, order: Order = "any"
    ) -> None:
        self._names, self._is_group, self._order = tuple(names), is_group, order
        self._strips: list[Strip] = []
        self._titles: Counter[str] = Counter()
        self._discards: dict[tuple[str, str], Discarded] = {}
        self._unconfirmed: dict[int, tuple[TitleCheck, str]] = {}
        self._refusal: tuple[TitleCheck, str] | None = None
        self._taken: datetime | None = None
        self._failure = self._miss = ""
        self._looks_like_a_group = self._at_beginning = self._has_small_text = False
        # Where the latest screen lies in the last strip, and how far all have moved down.
        self._position = self._travel = 0
        self.screens = 0

    @property
    def refused(self) -> bool:
        """A screen had another chat's title, so nothing will be kept."""
        return self._refusal is not None

    @property
    def title(self) -> str:
        return max(self._titles, key=self._titles.__getitem__, default="")

    @property
    def messages(self) -> int:
        """So far. In any order but a live one, overlaps are not yet allowed for."""
        return sum(len(strip.items) for strip in self._strips)

    def continues(self, shot: Shot) -> bool:
        """Whether the screen surely overlaps what has been read."""
        strip = Strip.of(shot, self.screens)
        if self._measured(strip, shot.moved):
            return True
        return any(o.score >= SURE for old in self._strips for o in overlaps(old, strip))

    def add(self, shot: Shot) -> bool:
        """Returns whether a live screen showed anything new."""
        number, screen = self.screens, shot.screen
        self.screens += 1
        self._check_title(shot, number)
        self._taken = self._taken or shot.taken
        self._at_beginning |= screen.shows_beginning
        self._has_small_text |= screen.has_small_text
        self._looks_like_a_group |= screen.title.members is not None
        self._looks_like_a_group |= any(bubble.sender for bubble in screen.bubbles)
        for discard in screen.discards:
            self._discards.setdefault((discard.text, discard.reason), Discarded(number, discard))
        return bool(screen.bubbles) and self._place(Strip.of(shot, number), shot.moved)

    def fail(self, cause: str) -> None:
        """Something could not be read. What was read is kept, and the capture has failed."""
        self._failure = self._failure or cause

    def miss(self, cause: str) -> None:
        """A frame showed no chat. That is harmless only if the others leave nothing out."""
        self._miss = cause

    def finish(self, ending: Ending = "stopped", cause: str = "") -> Capture:
        """`ending` is why the source has no more; `complete` if it knows that it saw the top."""
        if self._refusal:
            check, cause = self._refusal
            return Capture(
                outcome="wrong_contact",
                cause=cause,
                screens=self.screens,
                title=check.seen,
                title_check=check,
            )
        strips = self._in_order(stretches.joined(self._strips))
        # One confirmed title vouches for the screens that overlap its own.
        refused = [s for s in strips if all(number in self._unconfirmed for number in s.screens)]
        doubtful = refused[0].screens if refused else () if strips else tuple(self._unconfirmed)
        title_check, failure = self._unconfirmed[doubtful[0]] if doubtful else (None, "")
        is_group = self._looks_like_a_group if self._is_group is None else self._is_group
        contact = self._names[0] if self._names else self.title
        every = (stretches.stretch_of(s, contact, is_group) for s in strips if s not in refused)
        kept = tuple(stretch for stretch in every if stretch.messages)
        outcome, cause = self._outcome(len(kept), self._failure or failure, ending, cause)
        return Capture(
            outcome=outcome,
            cause=cause or (SMALL_TEXT if self._has_small_text else ""),
            stretches=kept,
            discards=tuple(self._discards.values()),
            screens=self.screens,
            title=self.title,
            is_group=is_group,
            title_check=title_check,
            has_small_text=self._has_small_text,
        )

    def _outcome(self, kept: int, failure: str, ending: Ending, cause: str) -> tuple[Outcome, str]:
        if failure := failure or (self._miss if kept != 1 else ""):
            return "failed", failure
        if not self.screens:
            return "failed", cause if ending == "limit" else "no screen was read"
        if not kept:
            return ("failed", "no bubble could be read") if self._strips else ("empty", "")
        return ("complete", "") if self._at_beginning or ending == "complete" else (ending, cause)

    def _check_title(self, shot: Shot, number: int) -> None:
        title, where = shot.screen.title, shot.name or f"screen {number + 1}"
        name = titles.name_in(title)
        wanted = self._names or tuple(self._titles)[:1] or (name,)
        verdict = titles.check(title, wanted)
        check = TitleCheck(verdict=verdict, seen=title.text, screen=number, png=shot.title_png)
        if verdict == "another":
            cause = f'the title of {where} is "{name}", not "{wanted[0]}"'
            self._refusal = self._refusal or (check, cause)
        elif name:
            self._titles[name] += 1
        elif verdict in _UNCONFIRMED and _can_be_read(self._names):
            self._unconfirmed[number] = check, f"the title of {where} {_UNCONFIRMED[verdict]}"

    def _place(self, strip: Strip, moved: int | None) -> bool:
        if self._order != "any" and self._strips:
            last = self._strips[-1]
            found = self._measured(strip, moved) or [
                overlap for overlap in overlaps(last, strip) if self._is_plausible(overlap, strip)
            ]
            if found:
                self._strips[-1] = both = merged(last, strip, found[0])
                self._travel += found[0].offset - self._position
                self._position = found[0].offset
                grown = (both.bottom - both.top) - (last.bottom - last.top)
                return grown > last.tolerance or len(both.items) > len(last.items)
        self._strips.append(strip)
        self._position = 0
        return True

    def _measured(self, strip: Strip, moved: int | None) -> list[Overlap]:
        """The overlap that the pixels showed, unless the words go against it."""
        follows = self._strips and self._strips[-1].screens[-1] == strip.screens[0] - 1
        if moved is None or not follows or not strip.items:
            return []
        overlap = at_offset(self._strips[-1], strip, self._position + moved)
        return [overlap] if overlap.score >= 0 else []

    def _is_plausible(self, overlap: Overlap, strip: Strip) -> bool:
        """A hint is enough between one screen and the next, if it moves the right way."""
        step = overlap.offset - self._position
        backwards = {"upward": step, "downward": -step}.get(self._order, 0) > strip.tolerance
        return not backwards and (overlap.score >= SURE or abs(step) < strip.bottom)

    def _in_order(self, strips: list[Strip]) -> list[Strip]:
        if self._order == "upward" or (self._order == "live" and self._travel < 0):
            strips = strips[::-1]
        if self._order in ("upward", "downward"):
            return strips
        return stretches.by_labels(strips, self._taken)


def _can_be_read(names: Sequence[str]) -> bool:
    """A name of emoji alone leaves nothing to check a title against."""
    return bool(names) and all(any(map(str.isalnum, name)) for name in names[:1])
