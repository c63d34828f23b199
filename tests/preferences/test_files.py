import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kith.errors import InputError, StoreError
from kith.preferences import blocks
from tests.preferences.support import TERSE

BLOCK = """<!-- openhuman:style:start -->
## Style

- **emoji**: skip *(pinned)*
- **verbosity**: terse

<!-- openhuman:style:end -->
"""
TRICKS = st.lists(
    st.sampled_from(
        [
            *(
                "\n",
                "\r\n",
                "\r",
                "\u2028",
                "\x85",
                " ",
                "## ",
                "- ",
                "**",
                "\\",
                "@a",
                "```",
                "中",
            ),
            *("<!-- openhuman:style:end -->", "<!-- openhuman:goals:start -->", "*(pinned)*", ":"),
        ]
    )
    | st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=4),
    max_size=8,
).map("".join)


@pytest.fixture
def kept(user):
    user.says(*TERSE, "Never use emoji.", "I always use pnpm.", "We use pnpm everywhere.")
    user.prefs.pin("style/emoji")
    return user


def test_the_profile_has_five_blocks_and_rendering_twice_changes_nothing(kept):
    text = kept.profile.read_text(encoding="utf-8")
    assert text.startswith(f"# User Profile\n\n{BLOCK}\n<!-- openhuman:identity:start -->")
    assert text.count("*(no entries yet)*") == 3
    counts = [(one.added, one.kept) for one in (kept.prefs.rebuild(), kept.prefs.rebuild())]
    assert counts == [(3, 0), (0, 3)]
    assert kept.profile.read_text(encoding="utf-8") == text
    kept.clock.pass_days(90)
    assert kept.prefs.rebuild().evicted == 2


def test_the_prompt_is_ordered_by_class_and_then_by_stability(kept):
    kept.prefs.update("goal/novel", "Finish the novel", new=True)
    assert kept.prefs.prompt().startswith(
        "## Your standing preferences\n\n- Finish the novel *(pinned)*\n"
        "- **style/emoji**: skip *(pinned)*\n- **style/verbosity**: terse\n"
        "- **tooling/package_manager**: pnpm\n\n## Memory access\n\n"
    )


def test_an_import_writes_no_profile_until_there_is_one(user):
    user.says(*TERSE)
    assert not user.profile.exists()


def test_a_changed_or_added_line_is_pinned_and_a_deleted_one_forgotten(kept):
    kept.edits("**verbosity**: terse", "**verbosity**: detailed\n* **Tone**: dry\nNo jargon")
    kept.edits("- **package_manager**: pnpm\n", "")
    kept.edits("skip *(pinned)*", "skip")
    kept.edits("## Goals\n", "## Goals\n- Ship version 2\n")
    kept.prefs.rebuild()

    assert kept.active() == {
        "style/verbosity": "detailed",
        "style/tone": "dry",
        "style/jargon": "No jargon",
        "goal/ship_version_2": "Ship version 2",
    }
    assert kept.prefs.get("tooling/package_manager").user_state == "forgotten"
    assert "- **tone**: dry *(pinned)*\n" in kept.profile.read_text(encoding="utf-8")


def test_an_edit_is_not_lost_to_an_import_or_an_erasure(kept):
    kept.edits(": terse", ": detailed")
    kept.says("Hello", chat="other")
    kept.edits(": pnpm", ": bun")
    kept.kith.erase.conversation("other")
    assert {"detailed", "bun"} < set(kept.active().values())


@pytest.mark.parametrize("damage", ["file", "block", "marker", "line ends", "language"])
def test_what_is_missing_or_respelled_forgets_nothing(kept, damage):
    before = kept.prefs.list()
    {
        "file": kept.profile.unlink,
        "block": lambda: kept.edits(BLOCK, ""),
        "marker": lambda: kept.edits("<!-- openhuman:style:end -->\n", "My own words\n"),
        "line ends": lambda: kept.edits("\n", "\r\n"),
        "language": lambda: kept.kith.config.set("profile_language", "zh"),
    }[damage]()
    kept.prefs.rebuild()
    kept.prefs.rebuild()
    text = kept.profile.read_text(encoding="utf-8")
    assert kept.prefs.list() == before
    assert ("- **emoji**: skip *(已固定)*" if damage == "language" else BLOCK) in text
    assert ("My own words" in text) == (damage == "marker")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("*(pinned)*", "_(pinned)_"),
        ("*(no entries yet)*", "_(no entries yet)_"),
        ("- **verbosity**:", "* __verbosity__:"),
        ("the novel by", "the\n  novel by"),
        ("写完小说", "写完\n  小说"),
        ("## Style\n", "\n## Style\n\n---\n<!-- a note\nto myself -->\n"),
    ],
)
def test_a_formatters_changes_are_no_edits(kept, old, new):
    kept.prefs.update("goal/novel", "Finish the novel by May, 写完小说", new=True)
    before = kept.prefs.list()
    kept.edits(old, new)
    assert kept.prefs.list() == before


@pytest.mark.parametrize("lost", ["start", "end"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_block_that_lost_a_marker_is_mended_and_still_emptied(kept, tmp_path, lost, newline):
    kept.prefs.profile.keep_in(named := tmp_path / "AGENTS.md")
    for path in (named, kept.profile):
        kept.edits(f"<!-- openhuman:tooling:{lost} -->\n", "- My own words\n", path)
        kept.edits("\n", newline, path)
    kept.kith.erase.conversation("c")
    for text in (path.read_text(encoding="utf-8") for path in (named, kept.profile)):
        assert [text.count(one) for one in ("pnpm", "## Tooling", "My own words")] == [0, 1, 1]
    assert list(kept.active()) == ["style/emoji"]


def test_blocks_saved_in_another_encoding_are_left_with_a_warning(kept):
    kept.prefs.update("goal/novel", "写完小说", new=True)
    before, saved = kept.prefs.list(), kept.profile.read_text(encoding="utf-8").encode("gbk")
    kept.profile.write_bytes(saved)
    assert "save it as UTF-8" in kept.prefs.rebuild().warnings[0]
    assert (kept.prefs.list(), kept.profile.read_bytes()) == (before, saved)
    assert "PROFILE.md" in repr(kept.kith.erase.conversation("c"))


def test_a_linkedin_address_may_be_in_any_script(user):
    address = "https://www.linkedin.com/in/小明-王-12ab"
    assert user.prefs.profile.linkedin(url=f"{address}/").profile_url == address


def test_a_profile_from_elsewhere_is_adopted_but_lifts_no_forget(user):
    user.prefs.forget("style/verbosity")
    (user.kith.home / "profile-blocks.json").unlink()
    user.profile.write_text(BLOCK, encoding="utf-8")
    user.prefs.rebuild()
    assert user.active() == {"style/emoji": "skip"}


def test_a_named_file_follows_takes_edits_and_is_given_back_as_it_was(kept, tmp_path):
    named, own = tmp_path / "AGENTS.md", b"\xef\xbb\xbf# Rules\r\nCaf\xe9\r\n"
    named.write_bytes(own)
    kept.prefs.profile.keep_in(named)
    kept.edits(": pnpm", ": bun", named)
    kept.prefs.rebuild()
    assert "bun *(pinned)*" in kept.profile.read_text(encoding="utf-8")
    assert kept.prefs.profile.stop_keeping_in(named) == [str(kept.profile)]
    assert named.read_bytes() == own
    assert len(kept.active()) == 3


def test_an_older_copy_of_a_named_file_is_no_edit(kept, tmp_path):
    kept.prefs.profile.keep_in(named := tmp_path / "AGENTS.md")
    older = named.read_bytes()
    kept.prefs.forget("style/verbosity")
    kept.prefs.update("goal/novel", "Finish the novel", new=True)
    newer = named.read_bytes()
    named.write_bytes(older)
    kept.prefs.rebuild()
    assert named.read_bytes() == newer


@pytest.mark.skipif(os.name == "nt", reason="links and modes are POSIX's")
def test_a_link_stays_a_link_and_a_mode_stays(kept, tmp_path):
    (real := tmp_path / "AGENTS.md").write_text("# Rules\n")
    real.chmod(0o644)
    (link := tmp_path / "CLAUDE.md").symlink_to(real)
    kept.prefs.profile.keep_in(link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o644)
    assert "pnpm" in link.read_text(encoding="utf-8")


def test_a_file_that_is_not_text_is_refused_and_one_that_is_gone_is_a_warning(kept, tmp_path):
    (tmp_path / "a.md").write_text("x", encoding="utf-16")
    with pytest.raises(StoreError, match="UTF-8"):
        kept.prefs.profile.keep_in(tmp_path / "a.md")
    (folder := tmp_path / "project").mkdir()
    kept.prefs.profile.keep_in(folder / "AGENTS.md")
    folder.rename(tmp_path / "moved")
    assert "cannot write" in kept.prefs.rebuild().warnings[0]


@given(TRICKS, TRICKS, st.lists(st.sampled_from(["- a", "", "## b"]), max_size=3))
def test_text_outside_the_blocks_never_changes(before, after, lines):
    document = blocks.Document(f"{before}\n{BLOCK}{after}")
    document.put("openhuman:style", lines)
    document.put("openhuman:tooling", lines)
    assert document.text.startswith(f"{before}\n<!-- openhuman:style:start -->\n")
    assert f"\n<!-- openhuman:style:end -->\n{after}" in document.text


@settings(max_examples=40)
@given(value=TRICKS)
def test_no_value_breaks_out_of_its_block_or_passes_for_an_edit(user, value):
    for facet in ("style/tone", "goal/aim"):
        user.prefs.update(facet, f"{value}x"[-300:], new=True)
    revision = user.kith.revision()
    user.prefs.rebuild()

    text, prompt = user.profile.read_bytes().decode(), user.prefs.prompt()
    assert len(re.findall(r"(?<!\\)<!--", text)) == 10
    assert [len(one.splitlines()) for one in (text, prompt)] == [36, 8]
    assert sum(line.lstrip("- ").startswith("#") for line in prompt.splitlines()) == 2
    assert user.kith.revision() == revision


def test_a_saved_text_replaces_only_its_own_block(kept):
    before = kept.profile.read_text(encoding="utf-8")
    kept.prefs.profile.save("Old text")
    saved = kept.prefs.profile.save(f"# About\nNew text\n{BLOCK.replace('terse', 'planted')}")
    text = kept.profile.read_text(encoding="utf-8")
    assert text.startswith(before)
    assert ("Old text" in text, "# About\nNew text" in text) == (False, True)
    assert saved.bytes == kept.profile.stat().st_size
    assert "planted" not in kept.prefs.prompt()


def test_linkedin_comes_from_my_mail_and_my_export(user, files):
    links = "https://www.linkedin.com/in/teo-marsh https://www.linkedin.com/comm/in/nora-vale?x=1"
    head = "From: messages-noreply@linkedin.com\nTo: me@example.org\nDate: 1 Mar 2025 09:00 +0000"
    assert {one.status for one in user.prefs.profile.linkedin().stages} == {"skipped"}
    user.kith.imports.add(files.write("a.eml", f"{head}\n\n{links}\n"), me="me@example.org")
    export = files.write(
        "Profile.csv",
        "First Name,Last Name,Address,Birth Date,Headline,Summary\n"
        f'Nora,Vale,12 Secret St,Apr 1,Engineer,"# I build\n{"tools " * 600}"\n',
    ).parent
    (export / "Positions.csv").write_text(
        "Company Name,Title,Description,Location,Started On,Finished On\n"
        "Fernworks,CTO,,,Jan 2021,\n"
    )

    done = user.prefs.profile.linkedin(export)

    text = user.profile.read_text(encoding="utf-8")
    assert done.profile_url == "https://www.linkedin.com/in/nora-vale"
    assert "- **Position**: CTO, Fernworks (Jan 2021 to now)" in text
    assert "Secret" not in text
    assert len(text.partition("## LinkedIn")[2].split()) < 400
    user.kith.erase.message("msg_1")
    assert "nora-vale" not in user.profile.read_text(encoding="utf-8")
    assert "Fernworks" in user.profile.read_text(encoding="utf-8")
    user.kith.erase.reset()
    assert "Fernworks" not in user.profile.read_text(encoding="utf-8")
    with pytest.raises(InputError, match="holds no Profile"):
        user.prefs.profile.linkedin(files.write("Skills.csv", "Name\nSQL\n"))
