"""Inputs that once raised something other than a `KithError`, or took minutes."""

import io
import json
import zipfile
from itertools import islice

import pytest

from kith.errors import InputError, InvalidArgumentError, KithError
from kith.screens import images
from tests.contacts.support import talk, values, yuan
from tests.fuzz import seeds
from tests.fuzz.bench import GROUP, Seed
from tests.fuzz.targets import TARGETS, outcomes
from tests.sources.support import read

DEEP = '{"a": ' + "[" * 5000
LONG_NUMBER = "9" * 5000
FOLDER = f"home/digests/demo01@chatroom-{GROUP}"
PROFILE = f"{FOLDER}/profiles/wxid_demo_kai-阿凯.md"
MAIL = "From: ana@example.org\nTo: bo@example.org\nDate: 1 Mar 2025 09:00 +0000\n"
PAGE = '<html><div class="_a706" role="main"><div class="_a6-o">'
ALIASES = "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
CHAT = '{"sender": "Ana", "text": "tea?", "timestamp": 1742014921}'


def tried(bench, target, name, text):
    return outcomes(bench, TARGETS[target], Seed(name, text.encode()))


REFUSED = {
    "a long integer": ("export", "in/a.json", f'[{{"a": {LONG_NUMBER}}}]', "thousands of digits"),
    "a deep page": ("export", "in/message_1.html", PAGE + "<div>" * 200_000, "nested deeper"),
    "deep settings": ("home-file", "home/config.json", DEEP, "mend or delete"),
    "a deep history": ("group-file", f"{FOLDER}/history.json", DEEP, "mend or delete"),
    "deep members": ("members", "members.json", DEEP, "wx members"),
    "a long cell": ("members", "m.csv", "wxid,name\na," + "x" * 2_000_001, "a cell is longer"),
    "a NUL in a path": ("extend", seeds.EXTEND[0].name, "data_root: ~a\0b", "not a path"),
    "nobody's schema": (
        "home-file",
        "home/config.json",
        '{"contact_schema": "~x y/a.toml"}',
        "read",
    ),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_file_past_reason_is_refused_with_its_cause(bench, case):
    *given, cause = REFUSED[case]

    assert any(isinstance(one, KithError) and cause in str(one) for one in tried(bench, *given))


PASSED_OVER = {
    "a deep log": ("group-file", f"{FOLDER}/history-digests.jsonl", DEEP),
    "a long total": ("group-file", f"{FOLDER}/2025-04-01.md", f"t\n消息统计: {LONG_NUMBER}"),
    "a long count": (
        "group-file",
        f"{FOLDER}/2025-04-01.md",
        f"t\n消息统计: 9\n1. a: {LONG_NUMBER} 条",
    ),
    "aliases": ("group-file", PROFILE, f"---\na0: &a0 x\n{ALIASES}name: *a12\n---\n"),
    "a deep profile": ("group-file", PROFILE, f"---\nname: {'[' * 900}{']' * 900}\n---\n"),
    "deep blocks": ("home-file", "home/profile-blocks.json", DEEP),
    "a NUL in blocks": ("home-file", "home/profile-blocks.json", '{"files": {"a\\u0000": {}}}'),
}


@pytest.mark.parametrize("case", PASSED_OVER)
def test_a_damaged_file_that_is_not_needed_stops_nothing(bench, case):
    assert isinstance(tried(bench, *PASSED_OVER[case])[-1], bytes)


HEADERS = {
    "both kinds of name": 'Content-Type: text/plain; a*0="x"; a*="y"',
    "many parameters": "Content-Type: text/plain; " + "a=b;" * 250_000,
    "an open quotation": 'Content-Type: text/plain; a="' + ";" * 300_000,
    "a codec": "Content-Type: text/plain; charset=punycode",
}


@pytest.mark.parametrize("case", HEADERS)
def test_a_mail_with_an_odd_header_keeps_its_words(files, case):
    result = read(files.write("a.eml", f"{MAIL}{HEADERS[case]}\n\ntea-at-five"))

    assert [reading.text for reading in result.readings] == ["tea-at-five"]


def test_a_type_in_raw_bytes_names_its_attachment(files):
    (reading,) = read(files.write("a.eml", f"{MAIL}Content-Type: 好/x\n\nhi")).readings

    assert reading.parts.attachments == ("好/x",)


def test_a_mail_nested_past_reason_is_left_out_and_reported(files):
    result = read(files.write("a.eml", f"{MAIL}Content-Type: text/html\n\n{'<div>' * 200_000}"))

    assert (result.readings, "too malformed" in result.warnings[0]) == ([], True)


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA])
def test_a_zip_with_any_one_byte_changed_is_read_or_refused(tmp_path, method):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        archive.writestr(zipfile.ZipInfo("é"), f"[{CHAT}]", method)
    whole, refused = packed.getvalue(), 0
    for at in range(len(whole)):
        for byte in (b"\0", b"\xff"):
            (tmp_path / "a.zip").write_bytes(whole[:at] + byte + whole[at + 1 :])
            try:
                read(tmp_path / "a.zip")
            except InputError:
                refused += 1

    assert 0 < refused < 2 * len(whole)


def test_a_damaged_avif_is_refused():
    (seed,) = (one for one in seeds.images() if one.name.endswith("avif"))

    with pytest.raises(InputError, match="damaged"):
        images.load(seed.content.replace(b"iloc", b"free"))


@pytest.mark.parametrize(
    ("edge", "found"), [(2**31 - 1, "在的"), (LONG_NUMBER, "null")], ids=["int", "long"]
)
def test_a_view_larger_than_any_screen_is_cut_to_size_or_left_to_the_pixels(bench, edge, found):
    views = seeds.views()[0].text.replace("[61,134][330,173]", f"[61,134][330,{edge}]")

    assert found.encode() in tried(bench, "views", "views", views)[0]


def test_half_an_emoji_in_a_saved_analysis_is_charted(bench):
    analysis = json.loads(bench.seeds("analysis.json")[0].content)
    analysis["keywords"][0] |= {"word": "\ud83d"}
    analysis["intents"]["distribution"]["\ud83d"] = 0

    assert all(
        isinstance(one, bytes) for one in tried(bench, "analysis", "a.json", json.dumps(analysis))
    )


def test_a_nul_in_a_linkedin_file_does_not_spoil_the_profile(kith, files):
    kith.preferences.profile.linkedin(
        files.write("Positions.csv", "Company Name,Title\nFern\0,CTO")
    )

    assert b"CTO, Fern\n" in (kith.home / "PROFILE.md").read_bytes()


def test_a_path_with_a_nul_is_refused(kith):
    with pytest.raises(InvalidArgumentError, match="NUL"):
        kith.imports.add("a\0b")


MEMBERS = "wxid,name\nwxid_zhang,张三丰\nwxid_li,李四光\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (f"群成员名单\n\n{MEMBERS}", "utf-8"),
        ("sep=;\n" + MEMBERS.replace(",", ";"), "utf-8"),
        (MEMBERS.replace("name", "Group Nickname"), "gbk"),
    ],
)
def test_members_are_read_as_a_spreadsheet_saves_them(bench, text, encoding):
    digest = "t\n消息统计: 9\n1. 张三丰: 9 条\n\n群友画像\n张三丰（观望者）\n• 问了地暖\n"
    days = tuple(Seed(f"{FOLDER}/2025-04-0{day}.md", digest.encode()) for day in (1, 2, 3))
    with bench.trying(Seed("members.csv", text.encode(encoding), days)):
        bench.kith.groups.backfill(GROUP, out=bench.out, members=bench.file())

        assert list(bench.out.glob("*/profiles/wxid_zhang-张三丰.md"))


LONG = 200_000
# A pattern whose time grew with the square or the cube of these would not end in a test run.
LONG_LINES = {
    "a condition": ("condition", "typed", "a" + " " * LONG + "!"),
    "a preference": ("extend", seeds.EXTEND[0].name, "a:" + "\t" * LONG + "x"),
    "a name": ("group-file", f"{FOLDER}/memory.md", "昵称映射:= (a" * (LONG // 20)),
    "a rank": ("group-file", f"{FOLDER}/2025-04-01.md", "t\n消息统计: 9\n1. " + "—" * LONG),
    "a facet": (
        "home-file",
        "home/PROFILE.md",
        f"<!-- openhuman:vetoes:start -->\n- {'_' * LONG}x\n<!-- openhuman:vetoes:end -->\n",
    ),
}


@pytest.mark.parametrize("case", LONG_LINES)
def test_a_very_long_line_gets_an_answer(bench, case):
    target, name, text = LONG_LINES[case]
    first_call = TARGETS[target]._replace(
        calls=lambda *both: islice(TARGETS[target].calls(*both), 1)
    )

    (answer,) = outcomes(bench, first_call, Seed(name, text.encode()))

    assert isinstance(answer, KithError if target == "condition" else bytes)


def test_a_fact_is_read_before_a_table_of_figures(kith):
    kith.config.set("contact_schema", "renovation")
    talk(kith, "预算20万。" + "1 " * 1000)

    assert values(kith.contacts.card("王姐"))["budget"] == yuan(200_000)
