import pytest

from kith.errors import InvalidArgumentError
from tests.replies.support import approved, in_the_home, talk, texts, written

ASKED, TOLD = "鳄梨酱的配方能发我一份吗", "秘方是加两勺紫苏籽油"
WORDS = ("鳄梨酱", "紫苏籽油")


@pytest.fixture
def others(kith):
    """Leaves the words in every place that holds any. Returns a request that is to stay."""
    talk(kith, f"{ASKED} / >{TOLD} / 谢谢")
    talk(kith, "营业时间是几点呢 / >九点开门", "李哥", days_ago=1)
    kith.kb.add([{"input": "你们在哪里", "output": "文一西路"}])
    kith.kb.learn_from_history()
    key = kith.replies.generate("王姐", ASKED).audit_request.id
    kith.replies.audit(key, "approve")
    kith.replies.send(key)
    assert in_the_home(kith, *WORDS) == list(WORDS)
    return approved(kith, "李哥")


@pytest.mark.parametrize(
    "erase",
    [
        lambda erase: erase.person("王姐"),
        lambda erase: erase.conversation("with 王姐"),
        lambda erase: (erase.message("msg_1"), erase.message("msg_2")),
        lambda erase: (erase.message("msg_2"), erase.message("msg_1")),
    ],
)
def test_an_erasure_reaches_every_byte_and_old_files_do_not_undo_it(kith, others, tmp_path, erase):
    kith.kb.learn(f"她问：{ASKED}", "照抄的")
    kith.kb.share(kith.kb.query(TOLD).results[0].id)
    kith.replies.generate("李哥", "配方能发我吗")
    kith.kb.export(tmp_path / "kb.json")
    kith.replies.export(tmp_path / "history.json")

    erase(kith.erase)

    assert in_the_home(kith, *WORDS) == []
    assert kith.kb.import_file(tmp_path / "kb.json").withheld
    assert kith.replies.import_file(tmp_path / "history.json").withheld
    found = kith.replies.generate("李哥", "配方能发我吗", knowledge_base=tmp_path / "kb.json")
    assert TOLD not in texts(found)
    assert in_the_home(kith, *WORDS) == []
    assert kith.replies.get(others).state == "approved"
    assert kith.kb.query("你们在哪里").count == 1


def test_a_history_that_this_home_never_had_brings_no_erased_person_back(kith, tmp_path):
    talk(kith, f"{ASKED} / >{TOLD}")
    kith.erase.person("王姐")
    entries = [{"id": "req_1", "contact": "王姐", "input_message": "鳄梨酱", "candidates": []}]
    samples = {"samples": [{"input": ASKED, "output": "好"}, {"input": "?", "output": TOLD}]}

    assert kith.replies.import_file(written(tmp_path / "h.json", entries)).withheld == 1
    assert kith.kb.import_file(written(tmp_path / "k.json", samples)).withheld == 2
    with pytest.raises(InvalidArgumentError, match="erased"):
        kith.replies.generate("王姐", ASKED)
    assert in_the_home(kith, *WORDS, "王姐") == []
    kith.erase.lift("王姐")
    assert kith.replies.import_file(tmp_path / "h.json").count == 1


def test_someone_known_only_from_replies_can_be_erased(kith, tmp_path):
    kith.replies.send(approved(kith, "Teo Marsh", ASKED, TOLD))
    kith.replies.export(tmp_path / "history.json")

    erased = kith.erase.person("teo marsh")

    assert erased.unreached_files == (str(tmp_path / "history.json"),)
    assert kith.replies.import_file(tmp_path / "history.json").count == 0
    assert in_the_home(kith, *WORDS, "Marsh") == []


def test_my_stock_reply_outlives_a_customer_who_once_got_it(kith, clock):
    clock.advance(days=-20)
    kith.kb.learn("营业时间", "每天九点到十八点，周末不休")
    clock.advance(days=20)
    talk(kith, "几点开门 / >每天九点到十八点，周末不休")

    kith.erase.person("王姐")

    assert kith.kb.query("营业时间").count == 1


def test_reset_leaves_only_the_stock(kith, others):
    kith.replies.send(approved(kith, "Al", "紫苏籽油哪里买", "网上"))

    kith.erase.reset()

    assert in_the_home(kith, *WORDS, "李哥") == []
    assert [one.output for one in kith.kb.list().samples] == ["文一西路"]


def test_retention_takes_old_requests_and_samples_as_time_passes(kith, others, clock, tmp_path):
    kith.replies.export(tmp_path / "history.json")
    kith.kb.export(tmp_path / "kb.json")
    kith.config.set("retention_days", "5")
    assert in_the_home(kith, *WORDS) == []
    assert kith.replies.get(others).state == "approved"

    clock.advance(days=7)

    assert kith.replies.list().total == 0
    assert kith.replies.import_file(tmp_path / "history.json").count == 0
    assert kith.kb.import_file(tmp_path / "kb.json").count == 0
    assert [one.output for one in kith.kb.list().samples] == ["文一西路"]
    assert in_the_home(kith, *WORDS, "九点开门") == []


def test_an_undo_takes_the_learned_samples_and_leaves_the_trail(kith):
    done = talk(kith, f"{ASKED} / >{TOLD}")
    kith.kb.learn_from_history()
    key = approved(kith)

    kith.imports.undo(done.import_id)

    assert (kith.kb.stats().stats.total_samples, kith.replies.get(key).state) == (0, "approved")


def test_an_erasure_counts_the_requests_and_samples_that_went(kith, run):
    for contact in ("王姐", "李哥", "赵总"):
        kith.replies.send(approved(kith, contact, "周六有空吗", "有空"))
    kith.replies.generate("王姐", "在吗")

    erased = kith.erase.person("王姐")

    assert (erased.messages, erased.requests, erased.samples) == (0, 2, 1)
    assert "1 reply request, 1 sample" in run("erase", "--person", "李哥", "--yes").stdout
