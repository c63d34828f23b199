"""`kith.kb`: the samples, intents and templates that replies are drawn from."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from kith.api import _outside, _reply_books, _reply_files, _reply_forgetting, _reply_learning
from kith.api._arguments import as_path, checked_limit, checked_text
from kith.api._home import Home
from kith.api._reply_books import File
from kith.api._reply_views import TEXT_CHARS, Desk, for_the_user
from kith.errors import InvalidArgumentError
from kith.replies import book as books
from kith.replies.book import Book
from kith.store import knowledge
from kith.types import (
    Filed,
    Intent,
    KnowledgeCounts,
    KnowledgeList,
    KnowledgeQuery,
    KnowledgeStats,
    SimilarSample,
)

_NAME_CHARS = 200
_CHANGE = "change the knowledge base"


class Knowledge:
    """With `file`, a method works on that kb_data.json, and not on the home's knowledge base.

    A sample is shared, or is for the one contact to whom it was said. Agents can only read.
    """

    def __init__(self, home: Home) -> None:
        self._home = home

    def add(
        self, samples: str | os.PathLike[str] | Sequence[Mapping[str, Any]], *, file: File = None
    ) -> Filed:
        """`samples` are objects with `input` and `output`, or a JSON file of them."""
        for_the_user(self._home, _CHANGE)
        warnings: list[str] = []
        entries = _reply_files.samples(samples)
        with _reply_books.editing(self._home, file, warnings) as (desk, book):
            usual = {"intent": books.GENERAL, "tags": [], "added_at": desk.written(desk.at)}
            filled = [
                one | {k: v for k, v in usual.items() if one.get(k) is None} for one in entries
            ]
            given = books.from_document(
                {"samples": filled}, desk.addressees.named, desk.zone, desk.at
            )
            warnings += _reply_files.undefined_intents(filled, book)
            return _reply_learning.take(self._home, desk, book, given, "add", warnings)

    def learn(
        self, message: str, response: str, *, contact: str | None = None, file: File = None
    ) -> Filed:
        """Adds one sample: for everyone, or with `contact` for them alone."""
        for_the_user(self._home, _CHANGE)
        pair = (
            checked_text(message, "input", TEXT_CHARS),
            checked_text(response, "response", TEXT_CHARS),
        )
        return _reply_learning.from_pair(self._home, *pair, contact, file)

    def learn_from_history(self, *, contact: str | None = None, limit: int = 200) -> Filed:
        """Makes each contact samples of the user's latest `limit` replies in a chat of two."""
        for_the_user(self._home, _CHANGE)
        return _reply_learning.from_history(self._home, contact, checked_limit(limit))

    def add_intent(
        self,
        name: str,
        patterns: Iterable[str],
        responses: Iterable[str] = (),
        *,
        file: File = None,
    ) -> Filed:
        """Creates or replaces it."""
        for_the_user(self._home, _CHANGE)
        name = checked_text(name, "intent's name", _NAME_CHARS).strip()
        intent = {
            "patterns": _texts(patterns, "pattern"),
            "responses": _texts(responses, "response"),
        }
        if not intent["patterns"]:
            raise InvalidArgumentError("an intent needs a pattern, as in --patterns 价格,多少钱")
        warnings: list[str] = []
        with _reply_books.editing(self._home, file, warnings) as (_, book):
            message = f"{'Replaced' if name in book.intents else 'Added'} the intent {name}."
            book.set_intent(name, intent)
        return Filed(action="add_intent", message=message, count=1, warnings=tuple(warnings))

    def add_template(self, template_type: str, content: str, *, file: File = None) -> Filed:
        """`template_type` is the intent for which it is proposed."""
        for_the_user(self._home, _CHANGE)
        name = checked_text(template_type, "template's type", _NAME_CHARS).strip()
        checked_text(content, "content", TEXT_CHARS)
        warnings: list[str] = []
        with _reply_books.editing(self._home, file, warnings) as (desk, book):
            is_new = book.add_template(
                name, {"content": content, "added_at": desk.written(desk.at)}
            )
            if name not in (*book.intents, books.GENERAL):
                warnings.append(
                    f"it is proposed only once there is an intent {name}; see add_intent"
                )
        return Filed(
            action="add_template",
            message=f"Added a template for {name}."
            if is_new
            else "That template is there already.",
            count=int(is_new),
            duplicates=int(not is_new),
            warnings=tuple(warnings),
        )

    def share(self, sample_ids: Iterable[str], *, shared: bool = True) -> Filed:
        """Lets what was said to one contact be proposed to everyone, or takes that back."""
        for_the_user(self._home, _CHANGE)
        with self._home.writing(changes_my_words=False) as now:
            found = _reply_learning.samples_with(now.db, sample_ids)
            if not shared and any(one.to is None for one in found):
                raise InvalidArgumentError("a sample that was said to nobody can only be removed")
            knowledge.set_shared(now.db, (one.id or 0 for one in found), shared)
        message = (
            f"{len(found):,} sample(s) are now {'shared' if shared else 'for their contact alone'}."
        )
        return Filed(action="share", message=message, count=len(found))

    def remove(
        self,
        sample_ids: Iterable[str] = (),
        *,
        intent: str | None = None,
        templates: str | None = None,
    ) -> Filed:
        """Removes samples, an intent, or the templates of a type."""
        for_the_user(self._home, _CHANGE)
        return _reply_learning.remove(self._home, sample_ids, intent, templates)

    def query(
        self, text: str, *, top_k: int = 5, contact: str | None = None, file: File = None
    ) -> KnowledgeQuery:
        """The most similar samples. With `contact`, of those that may be proposed to them."""
        checked_text(text, "text", TEXT_CHARS)
        desk, book, warnings = self._read(file, contact)
        results = tuple(
            SimilarSample(**asdict(desk.sample(one)), similarity=score)
            for one, score in book.similar(text)[: checked_limit(top_k)]
        )
        return KnowledgeQuery(results=results, count=len(results), warnings=warnings)

    def list(
        self, *, contact: str | None = None, limit: int = 50, file: File = None
    ) -> KnowledgeList:
        desk, book, warnings = self._read(file, contact)
        intents = {
            name: Intent(
                patterns=tuple(map(desk.veil, one["patterns"])),
                responses=tuple(map(desk.veil, book.responses(name))),
            )
            for name, one in book.intents.items()
        }
        return KnowledgeList(
            samples=tuple(map(desk.sample, book.samples[-checked_limit(limit) :])),
            total_samples=len(book.samples),
            intents=intents,
            templates={name: tuple(map(desk.veil, book.contents(name))) for name in book.templates},
            warnings=warnings,
        )

    def stats(self, *, file: File = None) -> KnowledgeStats:
        _, book, warnings = self._read(file, None)
        counts = KnowledgeCounts(
            total_samples=len(book.samples),
            shared_samples=sum(one.shared for one in book.samples),
            total_intents=len(book.intents),
            total_templates=sum(map(len, book.templates.values())),
            created_at=book.head.get("created_at"),
            updated_at=book.head.get("updated_at"),
        )
        return KnowledgeStats(stats=counts, warnings=warnings)

    def import_file(self, path: str | os.PathLike[str]) -> Filed:
        """Merges a kb_data.json into the home's. Its intents replace those of the same name."""
        for_the_user(self._home, _CHANGE)
        warnings: list[str] = []
        document = _reply_files.knowledge_base(as_path(path), warnings)
        with _reply_books.editing(self._home, None, warnings) as (desk, book):
            given = books.from_document(document, desk.addressees.named, desk.zone, desk.at)
            return _reply_learning.take(self._home, desk, book, given, "import", warnings)

    def export(
        self,
        destination: _outside.Destination,
        *,
        shared_only: bool = False,
        overwrite: bool = False,
    ) -> Filed:
        """Writes kb_data.json."""
        for_the_user(self._home, "export the knowledge base")
        desk, book, _ = self._read(None, None)
        if shared_only:
            book = Book(book.head, [one._replace(to=None) for one in book.samples if one.shared])
        document = book.document(desk.name, desk.zone)
        content = _reply_files.encoded(document)
        path = _outside.write(self._home, destination, lambda out: out.write(content), overwrite)
        warnings = _reply_files.undefined_intents(document["samples"], book)
        if private := sum(not one.shared for one in book.samples):
            warnings.append(
                f"{private:,} sample(s) are for one contact each, which other tools will not heed; "
                "--shared_only leaves them out"
            )
        return Filed(
            action="export",
            message=f"Wrote {len(book.samples):,} sample(s) to {path or 'the stream'}.",
            count=len(book.samples),
            warnings=tuple(warnings),
        )

    def _read(self, file: File, contact: str | None) -> tuple[Desk, Book, tuple[str, ...]]:
        if file is not None:
            for_the_user(self._home, "have a file opened")
        with _reply_forgetting.reading(self._home) as now:
            desk = Desk(now, self._home.now())
            to, _, warnings = (None, None, []) if contact is None else desk.contact(contact)
            book = _reply_books.whole(desk, file, warnings)
            if to or self._home.is_for_agent:
                book = Book(book.head, [one for one in book.samples if desk.may_use(one, to)])
            return desk, book, tuple(warnings)


def _texts(given: Iterable[str], what: str) -> Sequence[str]:
    texts = (one.strip() for one in ([given] if isinstance(given, str) else given))
    return [checked_text(one, what, TEXT_CHARS) for one in dict.fromkeys(texts) if one]
