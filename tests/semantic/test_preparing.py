"""What holds with no model at hand. `test_real_models.py` has the rest."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from kith.errors import InvalidArgumentError


@pytest.fixture
def library(files):
    """Puts a module of that source in the place of sentence-transformers."""

    def environment(source):
        folder = files.write("sentence_transformers.py", source).parent
        return {"PYTHONPATH": str(folder)}

    return environment


def pin(kith):
    path = kith.home / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"model_revision": "abc"}))


def test_without_the_extra_commands_say_how_to_install_it(kith, chats, run, library):
    absent = library("raise ModuleNotFoundError(name='torch')")

    assert "kith model prepare" in run.error("index", env=absent)
    pin(kith)
    for command in (["model", "prepare"], ["model", "prepare", "--reranker"], ["index"]):
        assert 'pip install ".[semantic]"' in run.error(*command, env=absent)
    assert run.json("similar", "supper", env=absent)["retrieval_mode"] == "lexical"


def test_with_nothing_to_embed_index_needs_no_model(run):
    assert run.json("index")["added"] == 0
    assert not run.home.exists()


def test_serve_loads_the_library_before_any_thread_and_only_with_a_model(kith, run, library):
    telling = library("import sys, threading; print(threading.active_count(), file=sys.stderr)")

    assert run("serve", env=telling).stderr == ""
    pin(kith)
    assert run("serve", env=telling).stderr == "1\n"


def test_finding_by_words_loads_no_numeric_library(kith, chats):
    script = (
        "import sys; from kith import Kith; k = Kith(); k.recall('puppy'); k.stats(); "
        "k.style.similar('puppy'); k.ask('puppy'); sys.exit('numpy' in sys.modules)"
    )

    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_a_missing_folder_is_not_taken_for_a_name_to_download(kith, tmp_path):
    with pytest.raises(InvalidArgumentError, match="is no folder"):
        kith.semantic.prepare(str(tmp_path / "nothing"))


def test_with_an_endpoint_there_is_nothing_to_prepare(kith, server):
    with pytest.raises(InvalidArgumentError, match="nothing to download"):
        kith.semantic.prepare()


def test_another_model_or_off_takes_the_pin_away(kith):
    for key, value in (("embedding_model", "another"), ("model_revision", "off")):
        pin(kith)

        assert kith.config.set(key, value).model_revision is None


def test_a_key_given_for_its_variable_is_refused_and_not_repeated(kith):
    with pytest.raises(InvalidArgumentError) as refusal:
        kith.config.set("embedding_key_variable", "sk-secret")

    assert "sk-secret" not in str(refusal.value)


def test_a_home_that_came_from_personamcp_uses_the_model_that_lies_there(run, files, library):
    for folder in ("model", "kith"):
        (run.home / folder).mkdir(parents=True)
    (run.home / "persona.sqlite3").touch()
    (run.home / "kith" / "config.json").write_text('{"model_revision": "abc"}')
    run.json("import", files.whatsapp("09:00 Bo: hi\n09:01 Nora: hi"), "--me", "Nora")
    telling = library("def SentenceTransformer(folder, **options): raise OSError(folder)")
    logging = Path(telling["PYTHONPATH"], "transformers", "utils", "logging.py")
    logging.parent.mkdir(parents=True)
    logging.write_text("def disable_progress_bar(): ...")

    assert f"({run.home / 'model'})" in run.error("index", env=telling)
