import pytest

from kith.errors import InputError, InvalidArgumentError
from tests.contacts.support import talk, values, yuan

WEDDINGS = """
description = "Couples who are planning a wedding."
matter = ["婚礼", "办", "wedding"]

[fields.city]
type = "place"
label = "城市"
asks = ["在哪"]
not_with = ["上班"]

[fields.tables]
type = "quantity"
label = "桌数"
unit = "桌"
asks = ["几桌", "多少桌"]
range = [1, 300]

[fields.guests]
type = "quantity"
label = "Guests"
units = ["人", "位", "guests", "people"]
asks = ["多少人", "how many"]

[fields.budget]
type = "money"
label = "预算"
cues = ["预算", "budget"]

[fields.venue]
type = "choice"
asks = ["场地"]
values = { "酒店" = ["宴会厅", "hotel"], "草坪" = ["户外", "lawn"] }

[fields.services]
type = "choices"
wish = true
values = ["摄影", "司仪", "跟妆"]
"""


@pytest.fixture
def weddings(kith):
    (kith.home / "schemas").mkdir()
    (kith.home / "schemas" / "weddings.toml").write_text(WEDDINGS, encoding="utf-8-sig")
    kith.config.set("contact_schema", "Weddings")


def test_another_trade_needs_only_a_file(kith, weddings):
    talk(
        kith,
        "我闺蜜办了三十桌 / >您呢 大概几桌 / 十八 / >婚礼在哪办 / 我在上海上班 婚礼在昆山 / "
        ">宴会厅还是户外 / 后者 / >套餐8万8 / 8万8啊 / >预算多少 / 不超过6w / "
        "摄影和司仪都要 跟妆不用了 / 说错了 是二十桌",
    )
    talk(kith, ">How many? / about 120 guests, budget is $30k max. not a hotel", "Maya")

    assert values(kith.contacts.card("王姐")) == {
        "city": "苏州",
        "tables": 20,
        "budget": yuan(None, 60_000),
        "venue": "草坪",
        "services": ["司仪", "摄影"],
    }
    assert values(kith.contacts.card("Maya")) == {"guests": 120, "budget": yuan(None, 30_000)}
    assert [card.person for card in kith.contacts.cards(where=["桌数>=20"])] == ["王姐"]


def test_a_changed_schema_reads_the_chats_again(kith, weddings):
    talk(kith, "想在海边办")
    assert values(kith.contacts.card("王姐")) == {}

    changed = WEDDINGS.replace('"户外",', '"户外", "海边",')
    (kith.home / "schemas" / "weddings.toml").write_text(changed, encoding="utf-8")

    assert values(kith.contacts.card("王姐")) == {"venue": "草坪"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[fields.a]\ntype = 'colour'", "field 'a'.*colour"),
        ("[fields.a]\ntype = 'choice'", "field 'a'.*values"),
        ("[fields.a]\ntype = 'text'\nque = ['x']", "field 'a'.*que"),
        ("[fields.a]\ntype = 'text'\ncues = ['(x']", "field 'a'.*bracket"),
        ("[fields.a]\ntype = 'money'\nmany = true", "field 'a'.*many"),
        ("[fields.a]\ntype = 'money'\nordered = true", "field 'a'.*ordered"),
        ("[fields.a]\ntype = 'money'\nopposite = 'a'", "field 'a'.*opposite"),
        ("name = 'x'", "fields"),
        ("[fields", "is not a schema"),
    ],
)
def test_a_faulty_schema_is_refused_with_its_cause(kith, files, content, cause):
    with pytest.raises(InputError, match=cause):
        kith.config.set("contact_schema", str(files.write("mine.toml", content)))

    assert kith.config.get().contact_schema == "renovation"


def test_an_unknown_schema_suggests_a_near_one(kith):
    with pytest.raises(InvalidArgumentError, match="Did you mean: renovation"):
        kith.contacts.cards(schema="renovate")
