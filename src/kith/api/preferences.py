"""`kith.preferences`: what the user wants of assistants, learned from their own words."""

import builtins
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from kith import types
from kith.api import _live, _preference_turns
from kith.api import _preference_upkeep as upkeep
from kith.api._arguments import checked_text
from kith.api._home import Home
from kith.api._snapshot import Snapshot
from kith.errors import NotFoundError
from kith.preferences import deciding, decisions, views
from kith.preferences.decisions import Decision
from kith.preferences.files import Files
from kith.preferences.observation import LONGEST_VALUE, checked_class, checked_facet, digest
from kith.preferences.scoring import Belief
from kith.store import messages
from kith.text import zones

if TYPE_CHECKING:
    from kith.api._preference_profile import Profile
    from kith.api._preference_readers import Readers


class Preferences:
    """A facet is named CLASS/KEY. With `at`, an ISO time, later messages are left out."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._who: deciding.Who = "agent" if home.is_for_agent else "user"

    @cached_property
    def profile(self) -> "Profile":
        from kith.api._preference_profile import Profile

        return Profile(self._home)

    @cached_property
    def readers(self) -> "Readers":
        from kith.api._preference_readers import Readers

        return Readers(self._home)

    def list(
        self, *, facet_class: str | None = None, at: str | None = None, everything: bool = False
    ) -> types.FacetList:
        """The active and provisional facets, or with `everything` the faded and forgotten too."""
        wanted = facet_class and checked_class(facet_class)
        with self._beliefs(at) as (now, beliefs):
            facets = tuple(
                views.facet(now.db, now.views, one)
                for one in beliefs
                if (not wanted or one.facet_class == wanted)
                and (everything or one.state in ("active", "provisional"))
            )
        return types.FacetList(facets=facets, count=len(facets))

    def get(self, facet: str, *, at: str | None = None) -> types.Facet | None:
        with self._beliefs(at) as (now, beliefs):
            belief = _named(beliefs, checked_facet(facet))
            return views.facet(now.db, now.views, belief) if belief else None

    def why(self, facet: str, *, at: str | None = None) -> types.FacetReasons:
        """The words that a facet rests on, its arithmetic, and when it will fade."""
        with self._beliefs(at) as (now, beliefs):
            return views.reasons(now.db, now.views, _required(beliefs, checked_facet(facet)))

    def explained(self) -> builtins.list[types.FacetReasons]:
        """`why` for every facet, the faded and forgotten too, with only the newest observation."""
        with self._beliefs(None) as (now, beliefs):
            return [views.reasons(now.db, now.views, one, 1) for one in beliefs]

    def evidence(self, *, facet_class: str | None = None) -> builtins.list[types.Observation]:
        """Every observation, oldest first, whatever its age or its facet's state."""
        prefix = f"{checked_class(facet_class)}/" if facet_class else ""
        with self._home.reading() as now:
            found = (o for o in upkeep.desk(now).observations() if o.facet.startswith(prefix))
            ordered = sorted(found, key=lambda one: (one.at, one.message_id))
            return views.observations(now.db, now.views, ordered)

    def stats(self, *, at: str | None = None) -> types.FacetCounts:
        with self._beliefs(at) as (_, beliefs):
            states = Counter(one.state for one in beliefs)
            return types.FacetCounts(
                total=len(beliefs),
                active=states["active"],
                provisional=states["provisional"],
                candidate=states["candidate"],
                dropped=states["dropped"],
                by_class=dict(Counter(b.facet_class for b in beliefs if b.state == "active")),
            )

    def prompt(self, *, at: str | None = None, most_seconds: float | None = None) -> str:
        """The standing preferences for an agent's prompt, with the instruction to recall."""
        upkeep.take_edits(self._home, wait=False)
        deadline = None if most_seconds is None else time.monotonic() + most_seconds
        return upkeep.standing(
            self._home, at=_live.instant(self._home, at), deadline=deadline
        ).prompt

    def pin(self, facet: str) -> types.Facet:
        """Holds it active with its present value. This, `unpin` and `update` lift a forget."""
        return self._decide(
            facet, lambda name, all_: deciding.pin(_required(all_, name), self._who)
        )

    def unpin(self, facet: str) -> types.Facet | None:
        """Leaves it to the evidence again. None where there is none."""
        name = checked_facet(facet)
        with self._beliefs(None, for_deciding=True) as (now, beliefs):
            is_decided = upkeep.desk(now).decisions.on([name]) is not None
            belief = _named(beliefs, name) if is_decided else _required(beliefs, name)
        self._record(Decision(action="unpin", origin=self._who, marks=deciding.marks(name, belief)))
        return self.get(name)

    def update(self, facet: str, value: str, *, new: bool = False) -> types.Facet:
        """Pins another value. With `new`, the facet need not exist."""
        value = " ".join(checked_text(value, "value", LONGEST_VALUE).split())

        def decision(name: str, beliefs: Sequence[Belief]) -> Decision:
            belief = (_named if new else _required)(beliefs, name)
            return deciding.update(name, belief, value, self._who)

        return self._decide(facet, decision)

    def add_goal(self, goal: str) -> types.Facet:
        """Pins a goal in the user's own words."""
        words = " ".join(checked_text(goal, "goal", LONGEST_VALUE).split())
        return self.update(f"goal/{digest(words)[:8]}", words, new=True)

    def forget(self, facet: str) -> types.Facet | None:
        """Drops it and blocks its return, whatever its value. One that is absent is blocked too."""
        name = checked_facet(facet)
        with self._beliefs(None, for_deciding=True) as (now, beliefs):
            belief = _named(beliefs, name)
            was = views.facet(now.db, now.views, belief) if belief else None
        self._record(
            Decision(action="forget", origin=self._who, marks=deciding.marks(name, belief))
        )
        return was and replace(was, state="dropped", user_state="forgotten", stability=0.0)

    def reset(self) -> types.FacetsReset:
        """Ignores all evidence up to now. Pins and forgets stay."""
        with self._beliefs(None, for_deciding=True) as (now, beliefs):
            last = messages.last_id(now.db)
        self._record(Decision(action="reset", origin=self._who, last_message_id=last))
        states = Counter(one.user_state for one in beliefs)
        return types.FacetsReset(deleted=states["auto"], pinned_preserved=states["pinned"])

    def rebuild(self) -> types.FacetsRebuilt:
        """Takes in hand edits, and writes PROFILE.md and the other files as of now."""
        found = upkeep.bring_up_to_date(self._home)
        kept, after = Files(self._home.path), set(found.active)
        before = set(kept.memory.active)
        if before != after:
            with self._home.database.writing():
                kept = Files(self._home.path)
                kept.memory.active = found.active
                kept.save()
        return types.FacetsRebuilt(
            added=len(after - before),
            evicted=len(before - after),
            kept=len(after & before),
            total_size=len(after),
            rebuilt_at=zones.iso(self._home.now()),
            files=tuple(map(str, kept.paths)),
            warnings=tuple(dict.fromkeys(found.warnings)),
        )

    def observe(
        self, text: str, *, session: str | None = None, facets: Sequence[types.ProposedFacet] = ()
    ) -> types.ObservedTurn:
        """Keeps a turn of the user's with an assistant. From an agent, it is marked as reported."""
        return _preference_turns.observe(self._home, text, session, facets)

    def hook(self, given: str, *, client: str | None = None) -> types.HookAnswer:
        """For a client's prompt hook: keeps the turn, and gives the prompt. It waits for little."""
        return _preference_turns.hook(self._home, given, client)

    @contextmanager
    def _beliefs(
        self, at: str | None, *, for_deciding: bool = False
    ) -> Iterator[tuple[Snapshot, builtins.list[Belief]]]:
        until = _live.instant(self._home, at)
        upkeep.take_edits(self._home, wait=for_deciding)
        with self._home.reading() as now:
            beliefs = upkeep.desk(now).beliefs(
                self._home.now() if until is None else until, until=until
            )
            if self._home.is_for_agent and not for_deciding:
                beliefs = [one for one in beliefs if one.user_state != "forgotten"]
            yield now, beliefs

    def _decide(
        self, facet: str, decide: Callable[[str, Sequence[Belief]], Decision]
    ) -> types.Facet:
        name = checked_facet(facet)
        with self._beliefs(None, for_deciding=True) as (_, beliefs):
            decision = decide(name, beliefs)
        self._record(decision)
        return self.why(name).facet

    def _record(self, decision: Decision) -> None:
        with self._home.database.writing() as db:
            decisions.record(db, self._home.now(), decision)
        upkeep.bring_up_to_date(self._home)


def _named(beliefs: Sequence[Belief], name: str) -> Belief | None:
    return next((one for one in beliefs if name in one.names), None)


def _required(beliefs: Sequence[Belief], name: str) -> Belief:
    if belief := _named(beliefs, name):
        return belief
    near = get_close_matches(
        name, [b.facet for b in beliefs if b.user_state != "forgotten"], 3, 0.7
    )
    advice = f"Did you mean: {', '.join(near)}?" if near else "See `kith prefs list --all`"
    raise NotFoundError(f"there is no preference '{name}'. {advice}")
