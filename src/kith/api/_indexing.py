"""Embeds the messages that have no vector yet, and stores each batch as it is done."""

from collections.abc import Callable
from itertools import chain

from kith.api import _meaning
from kith.api._home import Home
from kith.errors import ModelError
from kith.models.embedding import TextRefusedError
from kith.recall import coverage, passages
from kith.store import vectors
from kith.store.rows import Row
from kith.types import IndexCoverage, Indexed

# A few seconds' work on a CPU, which is all that an interrupted run loses.
_BATCH = 128

Report = Callable[[int, int], None]


class Run:
    def __init__(self, home: Home) -> None:
        self._home, self._settings = home, home.settings()
        self._model = _meaning.Model(home, self._settings, is_awaited=False)
        self._space: vectors.Space | None = None
        self._added = self._refused = 0

    def finish(self, limit: int | None, progress: Report) -> Indexed:
        if self._coverage(for_agent=self._model.is_endpoint).eligible_messages:
            self._prepare_space()
            self._embed_all(limit, progress)
            self._model.restock(wait=True)
        return Indexed(
            model=self._settings.embedding_model,
            added=self._added,
            refused=self._refused,
            **vars(self._coverage(for_agent=False)),
        )

    def _embed_all(self, limit: int | None, progress: Report) -> None:
        before = self._coverage(for_agent=self._model.is_endpoint)
        left = before.eligible_messages - before.indexed_messages
        total = left = left if limit is None else min(left, limit)
        last_id = 0
        while left and (rows := self._due(last_id, min(left, _BATCH))):
            made = self._embedded(rows)
            with self._home.database.writing() as db:
                self._added += vectors.add(db, made)
            last_id, left = rows[-1].id, left - len(rows)
            progress(total - left, total)

    def _coverage(self, *, for_agent: bool) -> IndexCoverage:
        with self._home.reading(for_agent=for_agent) as now:
            tallies = coverage.tallies(now.db, self._model.name)
            return coverage.of(now.directory, now.scope(), tallies)

    def _due(self, after_id: int, limit: int) -> list[Row]:
        """Read afresh for each batch, so that what was hidden meanwhile is not sent."""
        with self._home.reading(for_agent=self._model.is_endpoint) as now:
            is_same = _meaning.space_name(now.settings) == self._model.name
            if not is_same or now.settings.mask != self._settings.mask:
                raise ModelError("the settings changed meanwhile; run `kith index` again")
            return vectors.due(now.db, now.scope(), after_id, limit)

    def _prepare_space(self) -> None:
        """Keeps the stored vectors only if this very model made them."""
        (probe,) = self._model.embed(_meaning.fixed("probe"), as_query=True)
        from kith.recall.meaning import Index
        from kith.recall.quantising import packed

        with self._home.database.reading() as db:
            self._space = old = vectors.space(db)
            if old and old.name == self._model.name and Index(db, old).is_made_by(probe):
                return
        background = self._model.embed(_meaning.fixed("background"))
        self._space = vectors.Space(self._model.name or "", packed(probe), packed(background))
        with self._home.database.writing() as db:
            vectors.start_over(db, self._space)

    def _embedded(self, rows: list[Row]) -> list[tuple[Row, bytes]]:
        from kith.recall.quantising import packed

        texts = [passages.of(row, self._model.veiled(row.text)) for row in rows]
        distinct = list(dict.fromkeys(chain.from_iterable(texts)))
        try:
            made = list(map(packed, self._model.embed(distinct))) if distinct else []
        except TextRefusedError:
            return self._without_the_refused(rows)
        if made and self._space and len(made[0]) != len(self._space.probe):
            raise ModelError("the model changed meanwhile; run `kith index` again")
        by_text = dict(zip(distinct, made, strict=True))
        return [
            (row, b"".join(map(by_text.__getitem__, its)))
            for row, its in zip(rows, texts, strict=True)
        ]

    def _without_the_refused(self, rows: list[Row]) -> list[tuple[Row, bytes]]:
        if len(rows) > 1:
            half = len(rows) // 2
            return self._embedded(rows[:half]) + self._embedded(rows[half:])
        # This raises if the endpoint now refuses everything.
        self._model.embed(_meaning.fixed("probe"))
        self._refused += 1
        return []
