import json

import jsonschema
import msgspec
import pytest

from kith.store import database
from tests.web.support import serving

WANG = "王姐/杭州"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as running:
        running.kith().config.set("contact_schema", "renovation")
        yield running


@pytest.fixture(scope="module")
def bot(site):
    client = site.program(site.token_for("amy", "program"))
    assert push(client, WANG, "我家120平，预算20万，电话13800138000，多少钱？").json()["added"] == 1
    return client


def push(client, person, text, **more):
    message = {"external_id": text[:8], "person": person, "text": text, **more}
    return client.post("/api/v1/messages", json={"messages": [message]})


def error_of(answer):
    return answer.status_code, answer.json()["error"]["code"]


def test_every_operation_answers_as_the_openapi_document_says(site, bot):
    document = bot.get("/api/v1/openapi.json").json()
    giver = site.program(site.token_for("giver", "program", manager=True))
    push(giver, WANG, "我家120平，预算20万，多少钱？")
    bodies = {
        "push_messages": {"messages": [{"external_id": "9", "person": WANG, "text": "在吗"}]},
        "get_reply_context_with_seen": {"seen": [{"text": "在吗"}]},
        "request_reply": {"contact": WANG},
        "hand_over": {"person": WANG, "giver": "giver", "receiver": "owner"},
    }
    operations = [(p, m, one) for p, ones in document["paths"].items() for m, one in ones.items()]
    for path, method, operation in sorted(operations, key=lambda one: one[1] != "post"):
        answer = giver.request(
            method,
            path.format(person=WANG, message_id="msg_1"),
            params={"query": "预算", "question": "预算多少"},
            json=bodies.get(operation["operationId"]),
        )
        assert answer.status_code == 200, (path, answer.text)
        assert path.startswith("/api/v1/") and operation["security"] == [{"HTTPBearer": []}]
        schema = operation["responses"]["200"]["content"]["application/json"]["schema"]
        closed = {
            name: {"additionalProperties": "properties" not in one} | one
            for name, one in document["components"]["schemas"].items()
        }
        jsonschema.validate(answer.json(), schema | {"components": {"schemas": closed}})
    assert len(operations) > len(bodies)


def test_a_card_is_the_same_json_as_the_commands(site, bot):
    card = json.loads(msgspec.json.encode(site.kith("amy").contacts.card(WANG)))

    assert bot.get(f"/api/v1/contacts/{WANG}/card").json() == card
    assert card["facts"]["area"]["value"] == 120


def test_a_program_has_the_agents_view_even_with_the_owners_token(site):
    owner, kith = site.program(), site.kith()
    push(owner, "Ann", "call me on 13800138000")
    push(owner, "Bob", "call me tonight")
    kith.config.set("mask", "on")
    kith.people.set_private("Bob", True)

    found = owner.get("/api/v1/search", params={"query": "call"})
    assert found.json()["total"] == 1 and "13800138000" not in found.text
    assert error_of(owner.get("/api/v1/contacts/Bob/brief")) == (404, "not_found")


def test_errors_have_fitting_statuses(site, bot):
    for account in "ab":
        push(bot, "Lee", "hello", account_id=account)
    as_json = {"Content-Type": "application/json"}

    assert error_of(bot.get("/api/v1/contacts/Lee/card")) == (409, "ambiguous")
    assert error_of(bot.get("/api/v1/search?query=a&since=never")) == (422, "invalid")
    assert error_of(bot.get("/api/v1/team/funnels")) == (403, "forbidden")
    assert error_of(bot.get("/api/v1/nowhere")) == (404, "not_found")
    assert "isMe" in push(bot, "Ann", "mine", isMe=True).json()["error"]["message"]
    for body in (b"{", b"[" * 100_000, b"\xff", b'{"messages": [{"\\ud800": 1}]}', b"{}"):
        answer = bot.post("/api/v1/messages", content=body, headers=as_json)
        assert error_of(answer) in ((400, "invalid"), (422, "invalid"))


def test_a_busy_home_says_when_to_retry_and_is_read_meanwhile(site, bot, monkeypatch):
    monkeypatch.setattr(database, "WRITE_WAIT_SECONDS", 0)
    with database.Database(site.kith("amy").home).writing():
        refused = push(bot, WANG, "还在吗")
        assert bot.get(f"/api/v1/contacts/{WANG}/context").is_success

    assert (error_of(refused), refused.headers["retry-after"]) == ((503, "busy"), "2")
    assert push(bot, WANG, "还在吗").json()["added"] == 1


def test_no_argument_names_a_file_of_the_servers(site, tmp_path):
    schema = tmp_path / "pets.toml"
    schema.write_text('[fields.pet]\ntype = "text"\n')
    owner = site.program()
    wanted = {"contact": "Ann", "message": "hi", "knowledge_base": str(schema)}

    assert owner.get("/api/v1/funnel", params={"schema": str(schema)}).status_code == 422
    assert owner.get("/api/v1/funnel", params={"schema": "personal"}).status_code == 200
    assert owner.post("/api/v1/replies", json=wanted).status_code == 422
