import pytest

from kith import Kith
from kith.errors import InputError, KithError
from kith.sources import assistant_files
from tests.replies.support import approved, read, use_command, written

ENTRY = {
    "id": "req_20250301093000",
    "timestamp": "2025-03-01T09:30:00.123456",
    "contact": "张三",
    "input_message": "明天几点开会",
    "candidates": [{"text": "十点", "source": "elsewhere", "confidence": 0.85, "x": 1}],
    "status": "pending_audit",
    "ticket": {"n": 4},
}
RESULT = {
    "request_id": ENTRY["id"],
    "decision": "approve",
    "selected_reply": "十点",
    "ready_to_send": True,
    "by": "林",
}


def test_the_result_outranks_the_status_and_unknown_fields_come_out_again(kith, tmp_path):
    entry = ENTRY | {"audit_result": RESULT | {"sent_at": "2025-03-01T09:31:00"}}
    file = written(tmp_path / "in.json", [entry])

    assert [kith.replies.import_file(file).count for _ in range(2)] == [1, 0]
    with pytest.raises(KithError, match="already sent at 2025-03-01T09:31:00"):
        kith.replies.send(ENTRY["id"])
    kith.replies.export(tmp_path / "out.json")
    assert read(tmp_path / "out.json") == [entry | {"status": "audited_approve"}]


def test_requests_of_one_id_are_both_kept_once(kith, tmp_path):
    file = written(tmp_path / "in.json", [ENTRY, ENTRY | {"contact": "李四"}])

    assert [kith.replies.import_file(file).count for _ in range(2)] == [2, 0]
    kith.replies.export(tmp_path / "out.json")
    assert kith.replies.import_file(tmp_path / "out.json").count == 0
    assert len({one.id for one in kith.replies.list().requests}) == 2


def test_another_home_gets_each_state_and_an_old_file_unsends_nothing(kith, clock, tmp_path):
    keys = [approved(kith, message=f"第{n}条") for n in range(4)]
    kith.replies.export(tmp_path / "old.json")
    kith.replies.send(keys[0])
    kith.replies.audit(keys[1], "reject")
    use_command(kith, "raise SystemExit(1)")
    with pytest.raises(KithError):
        kith.replies.send(keys[2])
    kith.replies.import_file(tmp_path / "old.json")
    kith.replies.export(tmp_path / "new.json")

    assert assistant_files.violations(read(tmp_path / "new.json"), "reply_history") == []
    assert [r.state for r in kith.replies.list().requests] == [
        "approved",
        "failed",
        "rejected",
        "printed",
    ]
    with Kith(tmp_path / "other", clock=clock) as other:
        other.config.set("timezone", "UTC")
        other.replies.import_file(tmp_path / "new.json")
        assert other.replies.list() == kith.replies.list()


def test_what_a_file_says_was_sent_elsewhere_is_not_sent_here(kith, tmp_path):
    kith.replies.import_file(written(tmp_path / "a.json", [ENTRY | {"audit_result": RESULT}]))
    assert kith.replies.get(ENTRY["id"]).state == "approved"

    sent = ENTRY | {"audit_result": RESULT | {"sent_at": "2025-03-02T09:00:00+08:00"}}
    kith.replies.import_file(written(tmp_path / "b.json", [sent]))

    assert kith.replies.get(ENTRY["id"]).audit_result.sent_at == "2025-03-02T01:00:00"


def test_a_faulty_history_is_refused_whole_with_the_place(kith, tmp_path):
    file = written(tmp_path / "in.json", [ENTRY, ENTRY | {"candidates": [{"confidence": 2}]}])

    with pytest.raises(InputError, match=r"\$\[1\]\.candidates\[0\]"):
        kith.replies.import_file(file)
    assert kith.replies.list().total == 0
