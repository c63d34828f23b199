import json
from datetime import UTC, datetime
from functools import partial

import apsw
import pytest

from kith import Kith
from kith.errors import BusyError, ModelError
from tests.models.mock import Reply, in_turn
from tests.semantic.conftest import MAYA
from tests.semantic.mock import embeddings


def stored(kith, query):
    db = apsw.Connection(str(kith.home / "kith.sqlite3"))
    try:
        return [one for (one,) in db.execute(query)]
    finally:
        db.close()


def vector_of(kith, text):
    (content,) = stored(
        kith, f"SELECT content FROM vectors JOIN messages ON id = message_id WHERE text = '{text}'"
    )
    return content


def assert_tallies_are_right(kith):
    assert stored(kith, "SELECT total(indexed) FROM vector_tallies") == stored(
        kith, "SELECT count(*) FROM vectors WHERE length(content)"
    )


def many(files, count):
    return files.jsonl(
        "\n".join(
            f"{n // 60:02}:{n % 60:02} {'Bo' if n % 2 else 'Nora'}: n{n}" for n in range(count)
        )
    )


def test_each_message_with_words_is_embedded_once(kith, server, chats):
    first = kith.semantic.index()
    sent = server.texts
    again = kith.semantic.index()

    assert (first.added, first.indexed_messages, first.eligible_messages) == (11, 11, 11)
    assert set(server.paths) == {"/v1/embeddings"}
    assert sent.count("We adopted a puppy") == server.texts.count("We adopted a puppy") == 1
    assert not any("Media omitted" in text for text in sent)
    assert (again.added, again.partial_index) == (0, False)


def test_a_run_that_fails_keeps_its_work_and_the_next_goes_on(kith, server, files):
    kith.imports.add(many(files, 300), me="Nora")
    server.behave = lambda r: Reply(status=503) if "n200" in r["input"] else embeddings(r)
    with pytest.raises(ModelError, match="is down or loading"):
        kith.semantic.index()
    server.behave = embeddings

    done = kith.semantic.index()

    assert (done.added, done.indexed_messages) == (172, 300)
    assert server.texts.count("n5") == 1


def test_a_limit_stops_a_run_and_progress_counts_up_to_it(kith, server, files):
    kith.imports.add(many(files, 300), me="Nora")
    steps = []

    done = kith.semantic.index(limit=130, progress=lambda *step: steps.append(step))

    assert (done.added, done.partial_index, steps) == (130, True, [(128, 130), (130, 130)])


@pytest.mark.parametrize(
    "remove",
    [
        lambda kith: kith.erase.message(kith.search("puppy").results[0].id),
        lambda kith: kith.erase.person("Maya"),
        lambda kith: kith.erase.conversation("Maya"),
        lambda kith: kith.erase.reset(),
        lambda kith: kith.config.set("retention_days", "20"),
    ],
)
def test_an_erased_message_leaves_no_vector_in_any_byte(kith, indexed, remove):
    traces = (
        vector_of(kith, "We adopted a puppy"),
        stored(kith, "SELECT signs FROM vector_shelves")[0],
    )

    with Kith(kith.home, clock=lambda: datetime(2025, 3, 22, tzinfo=UTC)) as later:
        remove(later)

    whole = b"".join(path.read_bytes() for path in kith.home.glob("kith.sqlite3*"))
    assert not any(trace[:64] in whole for trace in traces)
    assert "puppy" not in str(kith.style.similar("dog"))
    assert_tallies_are_right(kith)


def test_undo_takes_the_vectors_of_its_import(kith, indexed):
    kith.imports.undo("import_1")

    assert len(stored(kith, "SELECT message_id FROM vectors")) == 4
    assert [one.person for one in kith.style.similar("dog").results] == ["Teo"]
    assert_tallies_are_right(kith)


def test_a_changed_reading_loses_its_vector_and_gets_a_new_one(kith, indexed, files):
    edited = MAYA.replace("adopted a puppy", "adopted a vehicle <This message was edited>")
    kith.imports.add(files.whatsapp(edited, "WhatsApp Chat with Maya.txt"))

    assert [one.person for one in kith.style.similar("dog").results] == ["Teo"]
    assert kith.semantic.index().added == 1
    assert kith.style.similar("car").results[0].historical_quote.user_reply == "send pictures"
    assert_tallies_are_right(kith)


def test_a_message_that_is_erased_while_it_is_embedded_gets_no_vector(kith, server, chats):
    def erase_meanwhile(request):
        if "Our hound ran off" in request["input"]:
            assert not kith.erase.person("Teo").pending
        return embeddings(request)

    server.behave = erase_meanwhile

    assert kith.semantic.index().added == 7


def test_an_endpoint_is_sent_nothing_private_and_nothing_unmasked(kith, server, chats):
    kith.people.set_private("Maya")
    kith.config.set("mask", "on")

    done = kith.semantic.index()
    kith.style.similar("who has 13800138000?")

    assert (done.indexed_messages, done.partial_index) == (4, True)
    assert "The physician says rest, call [phone]" in server.texts
    assert not any("puppy" in text or "13800138000" in text for text in server.texts)


def test_what_is_hidden_during_a_run_is_not_sent_afterwards(kith, server, files):
    kith.imports.add(many(files, 300), me="Nora")

    kith.semantic.index(progress=lambda done, total: kith.people.set_private("Bo"))

    assert "n127" in server.texts
    assert "n129" not in server.texts


def test_the_chat_models_key_is_not_sent_to_the_embedding_endpoint(
    kith, server, chats, monkeypatch
):
    monkeypatch.setenv("KITH_API_KEY", "for-chat")
    monkeypatch.setenv("KITH_EMBEDDING_KEY", "for-vectors")

    kith.semantic.index()

    assert {headers["authorization"] for headers in server.headers} == {"Bearer for-vectors"}


@pytest.mark.parametrize("other", [{"seed": 1}, {"dimensions": 64}])
def test_a_model_that_changes_under_one_name_is_noticed(kith, server, indexed, other):
    server.behave = partial(embeddings, **other)

    stale = kith.style.similar("puppy")

    assert (stale.retrieval_mode, len(stale.results)) == ("lexical", 1)
    assert "kith index" in stale.problem
    assert kith.semantic.index().added == 11
    assert kith.style.similar("dog").retrieval_mode == "semantic"


def test_the_vectors_of_another_model_count_for_nothing(kith, server, indexed):
    kith.config.set("embedding_model", "another")

    assert (kith.stats().embeddings, kith.style.similar("dog").results) == (0, ())
    assert server.requests == []
    assert kith.semantic.index().added == 11


def test_a_server_that_takes_few_texts_at_once_is_sent_few(kith, server, files):
    kith.imports.add(many(files, 100), me="Nora")
    server.behave = lambda r: Reply(status=400) if len(r["input"]) > 10 else embeddings(r)

    assert kith.semantic.index().added == 100
    assert sum(len(request["input"]) > 10 for request in server.requests) <= 3


def test_one_refused_message_does_not_hold_up_the_others(kith, server, chats):
    refusal = Reply(status=400, error="content_filter")
    server.behave = lambda r: refusal if "My car broke down" in r["input"] else embeddings(r)

    done = kith.semantic.index()

    assert (done.added, done.refused, done.partial_index) == (10, 1, True)


def test_a_busy_server_is_tried_again(kith, server, chats):
    replies = in_turn(Reply(status=429), None)
    server.behave = lambda request: replies(request) or embeddings(request)

    assert kith.semantic.index().added == 11


@pytest.mark.parametrize(
    "body",
    [
        "<html>",
        {"data": []},
        {"data": [{"embedding": []}]},
        {"data": [{"embedding": "AAAA"}]},
        {"data": [{"embedding": [1e300, 1]}]},
        {"data": [{"embedding": [1]}, {"embedding": [1]}]},
    ],
)
def test_an_answer_without_proper_vectors_is_an_error(kith, server, chats, body):
    server.behave = lambda request: Reply(body=json.dumps(body).encode())

    with pytest.raises(ModelError, match="sent no vector for each text"):
        kith.semantic.index()


def test_only_one_run_goes_on_at_a_time(kith, server, chats):
    with pytest.raises(BusyError, match="another process is indexing"):
        kith.semantic.index(progress=lambda done, total: kith.semantic.index())


def test_the_command_reports_progress_on_stderr_and_stats_count_interactions(server, chats, run):
    assert run.json("stats")["semantic_index"] == {"indexed": 0, "total": 5, "ready": False}

    done = run("index")

    assert done.stdout == "Added 11; 11 of 11 messages have vectors.\n"
    assert done.stderr == "Indexed 12 of 12 messages\n"
    stats = run.json("stats")
    assert (stats["embeddings"], stats["semantic_index"]["ready"]) == (5, True)
