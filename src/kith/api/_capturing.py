"""One run of a capture command: its reader, its limits, and the filing of what it reads."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from kith import config
from kith.api import _capture_log, _filing, _screenshots, _whose_chat
from kith.api._home import Home
from kith.api._screenshots import Picture, Shots
from kith.api._snapshot import Snapshot
from kith.api._whose_chat import PLATFORM, Chosen
from kith.errors import InputError, InvalidArgumentError
from kith.ledger import enrolment, ids
from kith.ledger.marks import Marks
from kith.screens import joining
from kith.screens.capture import Capture, Reader
from kith.screens.limits import Limits
from kith.store import captures, job_log, tombstones
from kith.store.captures import CaptureRow
from kith.text import slips
from kith.types import CaptureReport, CaptureSource, ChatListing, ImportResult, ListedChat

if TYPE_CHECKING:
    from PIL.Image import Image

    from kith.screens.android import ChatList
    from kith.screens.screen import Screen


@dataclass(slots=True)
class Capturing:
    home: Home
    limits: Limits
    contact: str | None = None
    group: str | None = None
    is_new: bool = False
    title: str | None = None
    vision: bool | str = False
    progress: Callable[[int], None] = lambda screens: None
    #: The titles that this run has filed under.
    _filed: set[str] = field(default_factory=set)

    def chosen(self) -> Chosen:
        with self.home.reading() as now:
            return _whose_chat.named(now, self.contact, self.group, new=self.is_new)

    def names(self, chosen: Chosen) -> tuple[str, ...]:
        return (*chosen.names, *filter(None, [self.title]))

    def admitted(self, images: Iterable[Picture]) -> list[Path | bytes]:
        sources = _screenshots.listed(images)
        if not sources:
            raise InvalidArgumentError("name at least one screenshot")
        self.limits.admit(len(sources))
        return sources

    def shots(
        self,
        sources: list[Path | bytes],
        taken: datetime | str | None,
        chosen: Chosen | None,
        on_screen: Callable[[int, "Image", "Screen"], None] = lambda number, image, screen: None,
        not_a_chat: Callable[[InputError], None] | None = None,
    ) -> Shots:
        def seen(number: int, image: "Image", screen: "Screen") -> None:
            on_screen(number, image, screen)
            self.progress(number + 1)

        zone, when = config.zone(self.home.settings().timezone), _screenshots.typed_moment(taken)
        if self.vision and len(sources) > self.limits.calls:
            raise InputError(
                f"{len(sources)} images need more than {self.limits.calls} calls; raise --calls"
            )
        with self.reader(chosen) as reader:
            return _screenshots.read(
                sources, reader, zone, when, on_screen=seen, not_a_chat=not_a_chat
            )

    @contextmanager
    def reader(self, chosen: Chosen | None) -> Iterator[Reader]:
        from kith.screens import pixels

        if not self.vision:
            yield pixels.read
            return
        from kith.api import _model_calls
        from kith.screens.vision import VisionReader

        self._check_may_be_shown(chosen)
        endpoint = _model_calls.required_endpoint(self.home.settings())
        endpoint = (
            replace(endpoint, model=self.vision) if isinstance(self.vision, str) else endpoint
        )
        with VisionReader(endpoint, self.limits) as reader:
            try:
                yield reader
            finally:
                used = reader.usage.calls, reader.usage.input_tokens, reader.usage.output_tokens
                with self.home.database.writing() as db:
                    about = self.home.now(), endpoint.model, "vision", None, None
                    job_log.record(db, job_log.Entry(*about, *used, 0, {}))

    def file(
        self, capture: Capture, source: CaptureSource, shots: Shots | None = None
    ) -> CaptureReport:
        filing = self._filing(capture, source, shots)
        with self._writing() as now:
            chosen = _whose_chat.named(now, self.contact, self.group, new=self.is_new)
            return _report(now, _filing.store(now, filing, chosen, self._cutoff(now)))

    def file_by_title(
        self,
        capture: Capture,
        source: CaptureSource,
        shots: Shots | None = None,
        *,
        accept_new: bool,
    ) -> CaptureReport:
        filing = self._filing(capture, source, shots)
        with self._writing() as now:
            chosen, doubt = self._by_title(now, capture, filing, accept_new)
            if chosen and not doubt:
                self._filed.add(slips.key(capture.title))
                return _report(now, _filing.store(now, filing, chosen, self._cutoff(now)))
            if filing.readings:
                return _report(now, _filing.hold(now, filing, doubt, self._cutoff(now)))
            row = filing.row._replace(
                counts=filing.tally.encoded(), name="", title="", discards="[]"
            )
            return _report(now, row._replace(id=captures.record(now.db, row)))

    def imported(self, inputs: Iterable[Picture], taken: str | None) -> ImportResult:
        """For `kith import`: screenshots of any number of chats, each filed under its title."""
        passed_over: list[InputError] = []
        found = self.shots(self.admitted(inputs), taken, None, not_a_chat=passed_over.append)
        if not found.shots:
            raise passed_over[0]
        chats = [(joining.join(chat.shots), chat) for chat in _screenshots.by_chat(found)]
        if not any(capture.title for capture, _ in chats):
            raise InputError(
                "no screenshot shows whose chat it is; use `kith capture images --contact NAME`"
            )
        reports = [self.file_by_title(one, "images", chat, accept_new=True) for one, chat in chats]
        return ImportResult(
            import_id=next((one.import_id for one in reversed(reports) if one.import_id), None),
            format="screens",
            added=sum(one.added for one in reports),
            duplicates=sum(one.duplicates for one in reports),
            updated=sum(one.healed for one in reports),
            withheld=sum(one.withheld for one in reports),
            conversations=len({one.conversation_id for one in reports} - {None}),
            files_read=len(found.shots),
            duplicate_files=0,
            owner_messages_matched=sum(one.read.me for one in reports),
            warnings=(*map(str, passed_over), *(w for one in reports for w in _warnings(one))),
        )

    def enrol(self, listed: "ChatList", wanted: bool) -> ChatListing:
        with self._writing() if wanted else self.home.reading() as now:
            erased = tombstones.all_marks(now.db)
            marks = Marks(tombstones.salt(now.db) if erased else b"")

            def listed_as(name: str, is_duplicate: bool) -> ListedChat:
                if _whose_chat.with_title(now, name) and not is_duplicate:
                    return ListedChat(name=name, status="known")
                if marks.person_named(name) in erased or marks.title(PLATFORM, name) in erased:
                    return ListedChat(name=name, status="erased")
                if is_duplicate:
                    return ListedChat(name=name, status="duplicate")
                return ListedChat(name=name, status="enrolled" if wanted else "new")

            chats = tuple(listed_as(one.name, one.is_duplicate) for one in listed.chats)
            if new := [(one.name, None) for one in chats if one.status == "enrolled"]:
                enrolment.enrol(now.db, self.home.now(), PLATFORM, new)
        return ChatListing(
            chats=chats,
            is_whole=listed.is_whole,
            cause=listed.cause or None,
            from_pixels=listed.from_pixels,
        )

    def _by_title(
        self, now: Snapshot, capture: Capture, filing: _filing.Filing, accept_new: bool
    ) -> tuple[Chosen | None, str]:
        """The chat, or else why the user must say which it is."""
        title = capture.title
        if not title:
            return None, "no title could be read"
        bearers = _whose_chat.by_title(now, title, is_group=capture.is_group)
        sharing = _whose_chat.sharing_words(now, filing.readings)
        continued = [one for one in bearers if one.conversation in sharing]
        if len(continued) == 1:
            return continued[0], ""
        if len(bearers) > 1:
            return None, "several chats have this title"
        if renamed := [one for one in sharing if one.is_group == capture.is_group]:
            named = f"{renamed[0].title} ({ids.public('conv', renamed[0].id)})"
            return None, f"the title is another, but the messages are those of {named}"
        if bearers and filing.readings and slips.key(title) in self._filed:
            if _whose_chat.has_all(now, bearers[0], filing.readings):
                return bearers[0], ""
            return None, "a chat of this title was just read, with other messages"
        if bearers or accept_new:
            return bearers[0] if bearers else Chosen(title, capture.is_group), ""
        return None, _whose_chat.NEW_TITLE

    def _filing(
        self, capture: Capture, source: CaptureSource, shots: Shots | None
    ) -> _filing.Filing:
        if shots is None:
            return _filing.of_capture(capture, source, self.home.now())
        zone = config.zone(self.home.settings().timezone)
        taken = int(shots.taken.replace(tzinfo=zone).timestamp() * 1000) if shots.taken else None
        filing = _filing.of_capture(capture, source, self.home.now(), taken=taken, crop=shots.crop)
        filing.paths = shots.paths
        return filing

    def _check_may_be_shown(self, chosen: Chosen | None) -> None:
        """A picture cannot be masked, and its title is known only once the model has seen it."""
        with self.home.reading() as now:
            everywhere = list(now.directory.conversations.values())
            chats = list(filter(None, [chosen.conversation])) if chosen else everywhere
            people = [person for chat in chats for person in chat.others]
            people += filter(None, [chosen.person] if chosen else [])
            is_private = any(one.private for one in chats) or any(one.private for one in people)
            if now.settings.mask or is_private:
                raise InvalidArgumentError(
                    "a vision model would see what is masked or private; read the screens without "
                    "--vision, or name a chat that is not private"
                )

    @contextmanager
    def _writing(self) -> Iterator[Snapshot]:
        self.home.apply_retention(self.home.settings().retention_days, wait=True)
        with self.home.writing() as now:
            yield now

    def _cutoff(self, now: Snapshot) -> int | None:
        days = now.settings.retention_days
        return self.home.cutoff(days) if days else None


def _report(now: Snapshot, row: CaptureRow) -> CaptureReport:
    return _capture_log.reports(now, [row])[0]


def _warnings(report: CaptureReport) -> Iterator[str]:
    name = report.name or "a chat with no title"
    if report.outcome in ("failed", "wrong_contact", "held"):
        yield f"{name}: {report.outcome.replace('_', ' ')}, since {report.cause}"
    elif report.cause:
        yield f"{name}: {report.cause}"
    if report.gaps:
        yield f"{name}: {report.gaps} gap(s) where the screenshots do not overlap"
    if report.held:
        yield f"{name}: {len(report.held)} held for review; see `kith capture log`"
