"""`kith.preferences.profile`: PROFILE.md, and the other files that hold its blocks."""

import os

from kith.api._arguments import as_destination, as_path, checked_text
from kith.api._home import Home
from kith.api._preference_upkeep import bring_up_to_date, take_edits
from kith.errors import InputError, InvalidArgumentError, ModelError, NotFoundError, StoreError
from kith.preferences import blocks, linkedin
from kith.preferences.files import Files
from kith.types import LinkedInProfile, LinkedInStage, LinkedInStep, SavedProfile

_LONGEST_TEXT = 100_000


class Profile:
    def __init__(self, home: Home) -> None:
        self._home = home

    def files(self) -> list[str]:
        """The profile comes first."""
        return list(map(str, Files(self._home.path).paths))

    def keep_in(self, path: str | os.PathLike[str]) -> list[str]:
        """Keeps the blocks in that file too, such as AGENTS.md, from now on."""
        target = as_destination(path, self._home.path).resolve()
        if not target.parent.is_dir() or not os.access(target.parent, os.W_OK):
            raise StoreError(f"cannot write {target}: its folder is missing or not writable")
        bring_up_to_date(self._home)
        with self._home.database.writing():
            kept = Files(self._home.path)
            kept.add(target)
            kept.save()
        bring_up_to_date(self._home)
        return self.files()

    def stop_keeping_in(self, path: str | os.PathLike[str]) -> list[str]:
        """Takes the blocks out of that file. It forgets nothing."""
        target = as_path(path).resolve()
        if str(target) not in self.files()[1:]:
            raise NotFoundError(f"no blocks are kept in {target}. See `kith prefs files`")
        take_edits(self._home, wait=True)
        with self._home.database.writing():
            kept = Files(self._home.path)
            kept.remove(target)
            kept.save()
        return self.files()

    def save(self, markdown: str, *, summarize: bool = False) -> SavedProfile:
        """Replaces the profile's block of free text, and nothing else in the file."""
        checked_text(markdown, "profile", _LONGEST_TEXT)
        text = self._condensed(markdown) if summarize else markdown
        return self._put("about", [*blocks.defused(text), ""])

    def linkedin(
        self, export: str | os.PathLike[str] | None = None, *, url: str | None = None
    ) -> LinkedInProfile:
        """Writes what the user's own mail and LinkedIn's data export tell. Nothing is fetched."""
        from kith.sources import linkedin as export_files

        address, mail = url and linkedin.address_in(url), None
        if url and not address:
            raise InvalidArgumentError(
                f"'{url}' is no address like https://www.linkedin.com/in/NAME"
            )
        if export is not None and self._home.is_for_agent:
            raise InputError("only the user can name a file, with `kith prefs linkedin PATH`")
        facts = {} if export is None else export_files.read(as_path(export))
        with self._home.reading(for_agent=True) as now:
            if not address and (found := linkedin.from_mail(now.db, now.directory)):
                address, mail = found
            lines = list(map(now.views.veil, linkedin.summary(address or None, facts)))
        if not facts:  # What an earlier export told stays.
            earlier = Files(self._home.path).text("linkedin")[2:-1]
            lines[-1:-1] = [one for one in earlier if not one.startswith(linkedin.ADDRESS_LINE)]
        saved = self._put("linkedin", lines, mail) if address or facts else None
        unfound = "the address was given" if url else "no imported mail from LinkedIn names you"
        stages = (
            _stage("mail-search", mail and f"found {address}", unfound),
            _stage("read-export", facts and f"read {', '.join(facts)}", "no export was given"),
            _stage("build-profile", saved and f"saved in {saved.path}", "there is nothing to save"),
        )
        return LinkedInProfile(
            profile_url=address or None,
            profile_data=facts or None,
            stages=stages,
            log=tuple(f"{one.id}: {one.status} ({one.detail})" for one in stages),
        )

    def _put(self, block: str, lines: list[str], mail: int | None = None) -> SavedProfile:
        bring_up_to_date(self._home)
        with self._home.database.writing():
            kept = Files(self._home.path)
            kept.put_text(block, lines)
            if block == "linkedin":
                kept.memory.linkedin_mail = mail
                kept.save()
        return SavedProfile(path=str(kept.profile), bytes=kept.profile.stat().st_size)

    def _condensed(self, markdown: str) -> str:
        from kith.api import _model_calls
        from kith.preferences import reflection

        endpoint = _model_calls.required_endpoint(self._home.settings())
        with self._home.reading(for_agent=True) as now:
            question = reflection.condensing(now.views.veil(markdown))
        with _model_calls.Asker(self._home, endpoint, 3, _model_calls.Tally()) as asker:
            answer = asker.ask_once("profile", question).get("markdown")
        if not isinstance(answer, str) or not answer.strip():
            raise ModelError("the model gave no summary; save the profile as it is, or try again")
        return answer


def _stage(name: LinkedInStep, done: object, why_not: str) -> LinkedInStage:
    if done:
        return LinkedInStage(id=name, status="success", detail=str(done))
    return LinkedInStage(id=name, status="skipped", detail=why_not)
