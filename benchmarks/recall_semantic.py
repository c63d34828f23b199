"""As recall.py, with the real models. It needs the semantic extra, and downloads them.

python benchmarks/recall_semantic.py [--reranker] SET.json...
"""

import argparse
import tempfile
from pathlib import Path
from unittest.mock import patch

import recall
from harness import print_table

from kith import Kith


def with_models(embedder: str, reranker: str | None) -> type[Kith]:
    class Indexing(Kith):
        """Takes the models from their folders, and indexes before its first question."""

        is_ready = False

        def recall(self, question, **options):
            if not self.is_ready:
                self.semantic.prepare(embedder)
                if reranker:
                    self.semantic.prepare_reranker(reranker)
                self.semantic.index()
                self.is_ready = True
            found = super().recall(question, **options)
            assert found.retrieval_mode == "semantic" and not found.problem, found.problem
            return found

    return Indexing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="+")
    parser.add_argument("--reranker", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, Kith(home) as downloads:
        embedder = downloads.semantic.prepare().path
        reranker = downloads.semantic.prepare_reranker().path if arguments.reranker else None
        with patch.object(recall, "Kith", with_models(embedder, reranker)):
            rows = [recall.measure(path) for path in arguments.sets]
    print_table(["Set", "Questions", "Recall@10", "Median ms"], rows)


if __name__ == "__main__":
    main()
