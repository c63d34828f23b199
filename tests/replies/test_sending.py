import json
import subprocess
import threading

import apsw
import pytest

from kith.errors import InvalidArgumentError, KithError
from tests.models.mock import MockEndpoint, Reply
from tests.replies.support import approved, talk, texts, use_command

APPEND = (
    "import sys; open(sys.argv[1], 'ab').write(sys.stdin.buffer.read() + b'\\n'); print('id 7')"
)


def actions(kith, key):
    return [step.action for step in kith.replies.get(key).trail]


def test_the_three_steps_work_as_the_scripts_spell_them_and_printing_delivers_nothing(run):
    def act(action, *flags):
        done = run("reply", "--action", action, *flags)
        found = json.loads(done.stdout)
        assert done.returncode == (found["status"] == "error")
        return found

    made = act("generate", "--input", "明天几点开会", "--contact", "张三")
    assert (made["candidate_count"], made["audit_request"]["status"]) == (3, "pending_audit")
    request = "--request_id", made["audit_request"]["id"]
    assert "not been audited" in act("send", *request)["error"]
    assert "--modified_text" in act("audit", *request, "--decision", "modify")["error"]
    assert act("list")["requests"][0]["status"] == "pending_audit"
    rejected = act("audit", *request, "--decision", "reject")
    assert (rejected["selected_reply"], rejected["message"]) == (None, "已拒绝发送")
    assert "rejected" in act("send", *request)["error"]
    assert act("audit", *request, "--decision", "modify", "--modified_text", "十点")[
        "ready_to_send"
    ]

    sent = act("send", *request)
    assert (sent["reply"], sent["contact"], sent["delivered"]) == ("十点", "张三", False)
    assert sent["sent_at"]
    assert "already" in act("send", *request)["error"]
    assert "already" in run.error("reply", "audit", *request, "--decision", "approve")


def test_a_person_sees_the_candidates_and_can_pipe_the_reply(kith, run):
    talk(kith, "周六能来量房吗 / >周六上午可以的")

    shown = run(
        "reply", "generate", "--input", "-", "--contact", "王姐", stdin="能来量房吗\n"
    ).stdout
    request = "--request_id", shown.split()[0]
    assert all(part in shown for part in ("past reply", "confidence 0.", "style 0.", "msg_2"))
    assert "周六上午可以的" in run("reply", "audit", *request, "--decision", "approve").stdout
    sent = run("reply", "send", *request)
    assert (sent.stdout, "Nothing was delivered" in sent.stderr) == ("周六上午可以的\n", True)
    assert "printed (user)" in run("reply", "show", *request).stdout
    assert "printed" in run("reply", "list").stdout


def test_approve_takes_the_most_confident_or_the_one_named_and_ignores_no_text(kith):
    kith.kb.add_intent("hi", ["你好"], ["你好呀"])
    kith.kb.add_template("hi", "您好")
    key = kith.replies.generate("Al", "你好").audit_request.id

    assert kith.replies.audit(key, "approve").selected_reply == "你好呀"
    assert kith.replies.audit(key, "approve", candidate=1).selected_reply == "您好"
    for decision, options in (
        ("approve", {"candidate": 3}),
        ("approve", {"modified_text": "x"}),
        ("modify", {"modified_text": " "}),
        ("maybe", {}),
    ):
        with pytest.raises(InvalidArgumentError):
            kith.replies.audit(key, decision, **options)
    assert actions(kith, key) == ["requested", "approve", "approve"]


def test_a_sent_reply_is_learned_for_that_contact_and_a_fallback_is_not(kith, tmp_path):
    assert kith.replies.send(approved(kith, "Al", "门锁密码多少", "8841")).learned
    key = kith.replies.generate("Al", "天气不错").audit_request.id
    kith.replies.audit(key, "approve")
    assert not kith.replies.send(key).learned

    assert texts(kith.replies.generate("al", "门锁密码")) == ["8841"]
    assert "8841" not in texts(kith.replies.generate("Bo", "门锁密码多少"))
    file = tmp_path / "kb.json"
    kith.replies.send(approved(kith, "Al", "车位几号", "B12"), knowledge_base=file)
    assert [kith.kb.stats(file=one).stats.total_samples for one in (None, file)] == [1, 1]
    assert "B12" not in texts(kith.replies.generate("Bo", "车位几号", knowledge_base=file))


def test_the_command_gets_the_text_as_text_and_its_receipt_is_kept(kith, tmp_path):
    text, name = '$(echo a) `b`; "c" 好\n%PATH%', "$(echo Al); x"
    code = APPEND + "; import os; print(os.environ['KITH_CONTACT'])"
    use_command(kith, code, tmp_path / "out")

    sent = kith.replies.send(approved(kith, name, reply=text))

    assert (tmp_path / "out").read_bytes().decode() == text + "\n"
    assert (sent.delivered, sent.receipt) == (True, f"exit 0: id 7 {name}")
    assert kith.replies.get(sent.request_id).trail[-1].detail == sent.receipt


@pytest.mark.parametrize(
    ("code", "state"),
    [
        ("import sys; sys.exit('no such user')", "failed"),
        ("import time; time.sleep(30)", "unknown"),
    ],
)
def test_a_failure_is_recorded_and_tried_again_only_on_request(kith, tmp_path, code, state):
    key = approved(kith)
    kith.config.set("send_timeout", "1" if state == "unknown" else "30")
    use_command(kith, code)
    with pytest.raises(KithError, match="--retry"):
        kith.replies.send(key)
    assert (kith.replies.get(key).state, kith.kb.stats().stats.total_samples) == (state, 0)

    kith.config.set("send_timeout", "30")
    use_command(kith, APPEND, tmp_path / "out")
    with pytest.raises(KithError, match="--retry"):
        kith.replies.send(key)
    assert kith.replies.send(key, retry=True).delivered
    with pytest.raises(KithError, match="already"):
        kith.replies.send(key, retry=True)
    assert actions(kith, key)[2:] == ["sending", state, "sending", "delivered"]


@pytest.mark.parametrize(
    ("reply", "state"),
    [
        (Reply(body=b'{"id": 7}'), "delivered"),
        (Reply(body=b"x" * 10**6), "delivered"),
        (Reply(status=403), "failed"),
        (Reply(status=502), "unknown"),
        (Reply(status=307, headers={"Location": "/again"}), "unknown"),
        (Reply(drop="head"), "unknown"),
        (Reply(trickle="head"), "unknown"),
    ],
)
def test_a_webhook_is_asked_once_and_its_answer_decides(kith, monkeypatch, reply, state):
    monkeypatch.setenv("KITH_WEBHOOK_KEY", "k")
    key = approved(kith)
    kith.config.set("send_timeout", "2" if reply.trickle else "30")

    with MockEndpoint(lambda request: reply) as hook:
        kith.config.set("send_webhook", hook.url)
        if state == "delivered":
            kith.replies.send(key)
        else:
            with pytest.raises(KithError):
                kith.replies.send(key)

    assert [(one["text"], one["contact"]) for one in hook.requests] == [("在的", "王姐")]
    assert (hook.headers[0]["idempotency-key"], hook.headers[0]["authorization"]) == (
        key,
        "Bearer k",
    )
    assert kith.replies.get(key).state == state


def test_of_racing_processes_one_sends(kith, run):
    key = approved(kith)

    with MockEndpoint(lambda request: Reply(body=b"ok", delay=0.3)) as hook:
        kith.config.set("send_webhook", hook.url)
        argv = run.argv("reply", "send", "--request_id", key, "--retry")
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        codes = [one.wait(60) for one in [subprocess.Popen(argv, **quiet) for _ in range(5)]]

    assert (sorted(codes), len(hook.requests)) == ([0, 1, 1, 1, 1], 1)


def test_a_process_killed_while_sending_leaves_an_outcome_that_only_the_user_settles(
    kith, run, clock
):
    key, arrived = approved(kith), threading.Event()

    with MockEndpoint(lambda request: arrived.set() or Reply(delay=60)) as hook:
        kith.config.set("send_webhook", hook.url)
        with subprocess.Popen(run.argv("reply", "send", "--request_id", key)) as process:
            assert arrived.wait(60)
            process.kill()
        assert "another process" in run.error("reply", "send", "--request_id", key, "--retry")
        clock.advance(days=36_500)
        kith.replies.audit(key, "reject")
        kith.replies.audit(key, "approve")
        with pytest.raises(KithError, match="not known"):
            kith.replies.send(key)
        assert not kith.replies.send(key, mark_sent=True).delivered

    assert (len(hook.requests), kith.replies.get(key).state) == (1, "marked_sent")


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE trail SET text = 'x'",
        "DELETE FROM trail",
        "REPLACE INTO trail SELECT * FROM trail",
        "UPDATE requests SET contact = 'x'",
        "DELETE FROM requests",
        "REPLACE INTO requests SELECT * FROM requests",
        "UPDATE candidates SET document = '{}'",
        "DELETE FROM candidates",
    ],
)
def test_the_store_itself_refuses_to_change_the_record(kith, statement):
    approved(kith)
    kith.erase.older_than(1000)
    db = apsw.Connection(str(kith.home / "kith.sqlite3"))

    with pytest.raises(apsw.ConstraintError, match="append-only"):
        db.execute(statement)
    db.close()


@pytest.mark.parametrize(
    ("key", "value"),
    [("send_command", "'open"), ("send_webhook", "file:///a"), ("send_timeout", "0")],
)
def test_a_channel_that_cannot_work_is_refused_when_it_is_set(kith, key, value):
    with pytest.raises(InvalidArgumentError, match=key):
        kith.config.set(key, value)
