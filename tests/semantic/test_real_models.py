"""The real models, from Hugging Face. `make test-semantic` runs these."""

import asyncio
import json
import os
import re
import shutil
import socket

import pytest
from mcp import Client, StdioServerParameters

from kith import Kith
from kith.errors import ModelError
from tests.support import Command, Files

pytestmark = pytest.mark.skipif(
    not os.environ.get("KITH_REAL_MODELS"), reason="needs the real models: make test-semantic"
)

MAYA = """
1 09:00 Maya: We finally got a puppy from the shelter
09:01 Nora: send pictures
2 09:00 Maya: are you free on Friday
09:00 Maya: we could grab something to eat
09:02 Nora: gladly
3 09:00 Maya: My car broke down on the motorway
09:05 Nora: oh no
4 09:00 Maya: I can't eat peanuts, they make my throat swell
09:05 Nora: noted
"""
WANG = """
5 10:00 王姐: 我下个月要搬去杭州了
10:01 Nora: 真舍不得你
6 10:00 王姐: 孩子昨晚发烧了
10:01 Nora: 快去医院看看
"""


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    files = Files(folder / "files")
    with Kith(folder / "home") as kith:
        kith.imports.add(files.whatsapp(MAYA), files.whatsapp(WANG, "wang.txt"), me="Nora")
        kith.semantic.prepare()
        kith.semantic.prepare_reranker()
        kith.semantic.index()
        yield kith
    shutil.rmtree(folder)


def test_the_revision_is_pinned_and_only_data_is_downloaded(real):
    settings = real.config.get()
    kept = [path for path in (real.home / "model").rglob("*") if ".cache" not in path.parts]

    assert re.fullmatch("[0-9a-f]{40}", settings.model_revision)
    assert re.fullmatch("[0-9a-f]{40}", settings.reranker_revision)
    assert {path.suffix for path in kept} <= {"", ".json", ".txt", ".model", ".safetensors"}


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("What is Maya allergic to?", "peanuts"),
        ("Does anyone have a dog?", "puppy"),
        ("谁的汽车坏了？", "car broke down"),
        ("Whose child had a fever?", "发烧"),
    ],
)
def test_recall_finds_other_words_and_other_languages(real, question, words):
    found = real.recall(question)

    assert words in found.results[0].historical_quote
    assert (found.retrieval_mode, found.problem) == ("semantic", None)
    assert not found.reranked or question.isascii()


def test_english_results_are_reranked(real):
    assert "reranker" in real.recall("What can't Maya eat?", explain=True).results[0].reasons


def test_the_score_of_similar_is_the_cosine_with_the_whole_incoming_text(real):
    same = real.style.similar("are you free on Friday\nwe could grab something to eat")

    assert same.results[0].score == pytest.approx(1, abs=0.001)
    assert real.style.similar("dinner this week?").results[0].id == same.results[0].id


def test_a_folder_serves_as_the_model_with_no_network(real, kith, files, monkeypatch):
    def refuse(*arguments, **options):
        pytest.fail("the network was used")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    kith.imports.add(files.whatsapp(MAYA), me="Nora")

    assert kith.semantic.prepare(str(real.home / "model")).revision.startswith("local-")
    assert kith.semantic.index().added == 9
    assert "puppy" in kith.recall("狗").results[0].historical_quote


def test_a_model_that_brings_code_is_refused_and_the_code_is_not_run(kith, files, tmp_path):
    folder = files.write("model.safetensors", "").parent
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()\nclass M: ...")
    (folder / "modules.json").write_text(
        json.dumps([{"idx": 0, "name": "0", "path": "", "type": "own.M"}])
    )

    with pytest.raises(ModelError, match="runs no code"):
        kith.semantic.prepare(str(folder))

    assert not (tmp_path / "ran").exists()
    assert kith.config.get().model_revision is None


def test_a_download_that_fails_leaves_the_prepared_model(real):
    before = real.config.get()

    with pytest.raises(ModelError, match="cannot fetch"):
        real.semantic.prepare("not a name")

    assert real.config.get() == before
    assert real.recall("dog").retrieval_mode == "semantic"


def test_a_server_answers_its_first_query_by_meaning(real):
    command, *arguments = Command(real.home).argv("serve")

    async def main():
        async with Client(StdioServerParameters(command=command, args=arguments)) as client:
            return await client.call_tool(
                "find_similar_interactions", {"message": "新养了一只小狗"}
            )

    found = asyncio.run(asyncio.wait_for(main(), 90 + 120)).structured_content

    assert found["retrieval_mode"] == "semantic"
    assert found["results"][0]["historical_quote"]["user_reply"] == "send pictures"
