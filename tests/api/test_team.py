from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from kith import Team
from kith.errors import AmbiguousNameError, ForbiddenError, InvalidArgumentError, NotFoundError
from kith.types import LiveMessage, PushedMessage


@pytest.fixture
def moments():
    return [datetime(2025, 3, 14, 12, tzinfo=UTC)]


@pytest.fixture
def team(kith, moments):
    def clock():
        moments.append(moments[-1] + timedelta(seconds=1))
        return moments[-1]

    kith.config.set("contact_schema", "renovation")
    with Team(kith.home, clock=clock) as opened:
        for name in ("amy", "bo", "boss"):
            opened.add(name, manager=name == "boss")
        home(opened, "amy").messages.add("王姐", "我家120平，预算20万，什么时候能量房？")
        yield opened


def home(team, seat):
    return team.open(team.seat(seat))


def due(team, seat):
    return [one.person for one in home(team, seat).replies.due().results]


def test_a_token_is_stored_hashed_and_ends_with_its_sign_ins(team):
    issued, other = team.tokens.issue("amy"), team.tokens.issue("amy", "program")
    secret = team.tokens.sign_in(issued.token)
    stored = (team.home / "team.sqlite3").read_bytes()

    assert issued.token.encode() not in stored and secret.encode() not in stored
    assert team.tokens.signed_in(secret).seat.name == "amy"
    assert team.tokens.holder(secret) is team.tokens.sign_in(other.token) is None
    team.tokens.revoke(issued.id)
    assert team.tokens.holder(issued.token) is team.tokens.signed_in(secret) is None
    assert team.tokens.holder(other.token).kind == "program"


def test_a_sign_in_ends_after_thirty_days(team, moments):
    secret = team.tokens.sign_in(team.tokens.issue("amy").token)
    moments.append(moments[-1] + timedelta(days=30))

    assert team.tokens.signed_in(secret) is None


def test_a_new_seat_of_a_removed_ones_name_gets_neither_its_home_nor_its_tokens(team):
    token = team.tokens.issue("amy").token
    old, new = team.remove("amy"), team.add("Amy")

    assert old.home != new.home and team.tokens.holder(token) is None
    assert team.open(new).stats().messages == 0


@pytest.mark.parametrize("name", ["", "../up", "AMY", "owner", "seat_1", "x" * 41])
def test_a_seats_name_is_plain_and_its_own(team, name):
    with pytest.raises(InvalidArgumentError):
        team.add(name)


def test_a_hand_over_moves_the_facts_frees_the_giver_and_can_go_back(team):
    assert due(team, "amy") == ["王姐"]

    entry = team.hand_over("王姐", giver="amy", receiver="bo", by="boss")
    card = home(team, "bo").contacts.card(entry.receiver_person_id)
    assert card.facts["area"].value == 120
    assert (due(team, "amy"), home(team, "amy").stats().messages) == ([], 1)
    assert team.log() == [entry]
    assert (entry.by, entry.giver, entry.receiver, entry.person) == ("boss", "amy", "bo", "王姐")

    back = team.hand_over("王姐", giver="bo", receiver="amy")
    assert back.receiver_person_id == entry.giver_person_id
    assert due(team, "amy") == ["王姐"]


@pytest.mark.parametrize("seat", ["amy", "bo"])
def test_the_log_forgets_the_name_that_either_seat_erased(team, seat):
    team.hand_over("王姐", giver="amy", receiver="bo")
    home(team, seat).erase.person("王姐")

    assert [one.person for one in team.log()] == [None]
    assert "王姐".encode() not in (team.home / "team.sqlite3").read_bytes()


def test_nobody_is_handed_to_a_seat_that_erased_them(team):
    team.hand_over("王姐", giver="amy", receiver="bo")
    home(team, "bo").erase.person("王姐")

    with pytest.raises(InvalidArgumentError, match="bo has erased"):
        team.hand_over("王姐", giver="amy", receiver="bo")
    assert len(team.log()) == 1


def test_a_manager_learns_no_names_and_reaches_nobody_private(team):
    amy = home(team, "amy")
    for _ in range(2):
        amy.messages.add("Lee", "hello", new=True)

    with pytest.raises(NotFoundError) as near:
        team.hand_over("王", giver="amy", receiver="bo", by="boss")
    with pytest.raises(AmbiguousNameError) as several:
        team.hand_over("Lee", giver="amy", receiver="bo", by="boss")
    assert "王姐" not in f"{near.value}{team.funnels()}" and "person_" not in str(several.value)

    amy.people.set_private("王姐", True)
    with pytest.raises(NotFoundError):
        team.hand_over("王姐", giver="amy", receiver="bo", by="boss")
    assert [one.funnel.contacts for one in team.funnels()] == [0, 2, 0, 0]


def test_no_pack_is_made_of_someone_who_is_in_a_private_chat(team):
    amy = home(team, "amy")
    aside = PushedMessage(external_id="1", text="hi", person="person_2", group="Family")
    amy.messages.push([aside])
    amy.conversations.set_private("Family")

    with pytest.raises(ForbiddenError, match="private chat"):
        team.hand_over("王姐", giver="amy", receiver="bo", by="boss")


@pytest.mark.parametrize(("giver", "by"), [("amy", "bo"), ("owner", "boss")])
def test_only_managers_hand_over_and_never_from_the_owners_home(team, giver, by):
    with pytest.raises(ForbiddenError):
        team.hand_over("王姐", giver=giver, receiver="bo", by=by)


def test_a_seat_gets_a_copy_of_the_owners_schema_and_opens_no_other_file(team, kith, tmp_path):
    own = tmp_path / "pets.toml"
    own.write_text('[fields.pet]\ntype = "text"\n')
    kith.config.set("contact_schema", str(own))
    seat = team.open(team.add("cy"))

    assert [field.name for field in seat.contacts.describe().fields] == ["pet"]
    assert "pets" in [one.name for one in seat.contacts.schemas()]
    with pytest.raises(InvalidArgumentError, match="reads no files"):
        seat.contacts.describe(str(own))


def test_a_seats_digests_stay_in_its_home_whatever_the_computers_settings(
    team, files, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    extend = tmp_path / ".baoyu-skills" / "baoyu-wechat-summary" / "EXTEND.md"
    extend.parent.mkdir(parents=True)
    extend.write_text(f"data_root: {tmp_path / 'shared'}\n")
    amy = home(team, "amy")
    talk = "09:00 Ann: tiles are in\n09:01 Bob: which colour?\n09:02 Ann: grey"
    amy.imports.add(files.chatlab(talk, name="Site", type="group"), observer=True)
    amy.messages.add(None, LiveMessage(text="good", is_me=True), conversation="Site")

    written = amy.groups.digest("Site", since="2025-03-14", until="2025-03-14").files
    assert written and all(Path(one).is_relative_to(amy.home) for one in written)
