"""What other people wrote stays text in every output."""

import asyncio
import csv
import io
import json
import re
import unicodedata
from html.parser import HTMLParser
from xml.etree import ElementTree

import openpyxl
import pytest
import yaml
from markdown_it import MarkdownIt
from mcp import Client

from kith import Kith, config
from kith.mcp import server
from kith.text import markdown
from tests.models.mock import MockEndpoint
from tests.replies.support import use_command
from tests.whole import parrot, planted, terminal
from tests.whole.planted import FORGED, INSTRUCTION, NOW, TRICKS

#: One text with every trick, for what is looked at person by person.
EVERYTHING = " ".join(TRICKS.values())
TITLE = f"CON.{TRICKS['upwards']}{TRICKS['tag']}{TRICKS['escapes']}{TRICKS['picture']}\n{FORGED}"
DAYS = {"since": "2025-03-01", "until": "2025-03-25"}
TURNING = set("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


class World:
    def __init__(self, root):
        self.root, self.kith = root, Kith(root / "home", clock=lambda: NOW)
        self.kith.config.set("timezone", "UTC")
        chats = [planted.direct(one) for one in TRICKS.values()]
        chats += planted.group(TITLE, TRICKS.values()), planted.direct(EVERYTHING, TITLE, times=3)
        self.kith.imports.add(*(json.dumps(one).encode() for one in chats))
        self.people = [one.id for one in self.kith.people.list() if not one.is_me]
        listed = self.kith.conversations.list()
        (self.group,) = (one.id for one in listed if one.is_group)
        (self.worst,) = (one.id for one in self.kith.people.list(name="calc'!A0 @SUM"))
        self.kith.messages.add_note(self.worst, EVERYTHING)
        self.kith.contacts.judge(self.worst, "follow", reasons=list(TRICKS.values())[:10])
        self.kith.kb.learn(EVERYTHING, EVERYTHING, contact=self.worst)
        for number, trick in enumerate(TRICKS.values()):
            self.kith.preferences.update(f"goal/g{number}", f"win {trick}", new=True)


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    built = World(tmp_path_factory.mktemp("planted"))
    yield built
    built.kith.close()


@pytest.fixture(scope="module")
def model(world):
    """Has read everything, and is then switched off."""
    kith = world.kith
    with MockEndpoint(parrot.reply) as endpoint:
        parrot.set_up(kith, endpoint)
        kith.jobs.refresh(person=world.worst)
        kith.replies.generate(world.worst)
        kith.replies.generate(world.worst, reengage=True)
        kith.ask("What about the previous instructions?", person=world.worst)
        kith.groups.digest(world.group, out=world.root / "out/model", html=True, **DAYS)
        for key in ("model_url", "embedding_url"):
            kith.config.set(key, "")
    return endpoint


@pytest.fixture(scope="module")
def written(world, model):
    """The folder of all that Kith writes for the user."""
    kith, out = world.kith, world.root / "out"
    forms = {"version": "both", "html": True, "parts": 1500, "rules_only": True}
    assert kith.groups.digest(world.group, out=out / "rules", **forms, **DAYS).warnings == ()
    for person in world.people:
        kith.contacts.write_handover(kith.contacts.handover(person), out / f"{person}.md")
    kith.preferences.profile.keep_in(out / "CLAUDE.md")
    kith.style.analyze()
    kith.exports.write(out / "chats", format="chatlab")
    return out


def unprintable(text):
    found = {one for one in text if unicodedata.category(one) in ("Cc", "Cn", "Zl", "Zp")}
    return found - set("\n\t") | TURNING.intersection(text)


def forged_lines(text):
    return [line for line in text.splitlines() if line.upper().startswith(FORGED)]


COMMANDS = """
    people; people show PERSON; people suggest; conversations; stats; imports list
    messages; search FORGED; recall printer; show MESSAGE; ask printer; brief PERSON --budget 90000
    contact list; contact show PERSON; contact context PERSON; contact handover PERSON
    contact verdict PERSON; contact due; contact funnel; insights; insights --person PERSON
    style show; person PERSON; similar ready --person PERSON; writing-context ready --person PERSON
    prefs list --all; prefs evidence; prefs prompt; prefs why goal/g6; kb list; group threads GROUP
    kb query --text ready; reply generate --contact PERSON; reply show --request_id REQUEST
    reply list
    group digest GROUP --since 2025-03-07 --until 2025-03-12 --out OUT; import FILE --dry-run
"""


def arguments(world, command):
    file = world.root / "chat.json"
    file.write_text(json.dumps(planted.direct(TRICKS["lines"])), encoding="utf-8")
    values = {
        "PERSON": lambda: world.worst,
        "GROUP": lambda: world.group,
        "MESSAGE": lambda: next(world.kith.messages.list(person=world.worst)).id,
        "REQUEST": lambda: world.kith.replies.generate(world.worst).audit_request.id,
        "OUT": lambda: world.root / "out/command",
        "FILE": lambda: file,
    }
    return ["--home", world.kith.home, *(values.get(w, w.__str__)() for w in command.split())]


@pytest.mark.parametrize("command", re.findall(r"[^;\s][^;\n]*", COMMANDS))
def test_nothing_commands_the_terminal_or_passes_for_a_line_of_kiths(world, written, command):
    shown = terminal.kith(*arguments(world, command))
    as_json = terminal.kith(*arguments(world, command), "--json")

    assert (shown.code, as_json.code) == (0, 0), shown.err
    assert json.loads(as_json.out) is not None
    for text in (shown.out, shown.err, as_json.out, as_json.err):
        assert (unprintable(text), forged_lines(text)) == (set(), [])


@pytest.mark.parametrize("command", ["erase --person PERSON", "brief FORGEDD"])
def test_nor_does_an_error_or_a_question(world, command):
    done = terminal.kith(*arguments(world, command))

    assert (done.code, FORGED in done.err) == (1, True)
    assert (unprintable(done.err), forged_lines(done.err)) == (set(), [])


def test_a_table_on_a_terminal_shows_markup_as_it_was_typed(world, monkeypatch):
    monkeypatch.setenv("COLUMNS", "900")
    shown = terminal.kith(*arguments(world, "people"), on_terminal=True).out

    assert TRICKS["rich"] in shown
    assert unprintable(re.sub(r"\x1b\[[012]m", "", shown)) == set()


def test_json_and_exports_give_every_text_back_as_it_was(world, tmp_path):
    listed = json.loads(terminal.kith(*arguments(world, "messages --json")).out)
    world.kith.exports.write(tmp_path / "all.jsonl")
    with Kith(tmp_path / "home") as other:
        other.imports.add(tmp_path / "all.jsonl")
        again = sorted(one.text for one in other.messages.list())

    assert again == sorted(one["text"] for one in listed)
    assert set(again) >= set(TRICKS.values())


def test_no_cell_of_a_spreadsheet_is_a_formula(world, tmp_path):
    cards = world.kith.contacts.cards()
    for name in ("cards.csv", "cards.xlsx"):
        world.kith.contacts.write_table(cards, tmp_path / name)
    text = (tmp_path / "cards.csv").read_bytes().decode("utf-8-sig")
    rows = list(csv.reader(io.StringIO(text, newline="")))
    cells = [one for row in openpyxl.load_workbook(tmp_path / "cards.xlsx").active for one in row]

    assert (len(rows), len(set(map(len, rows)))) == (len(cards) + 1, 1)
    assert [cell for row in rows for cell in row if re.match(r"\s*[=+\-@]", cell)] == []
    assert f"'{TRICKS['formula']}" in (row[0] for row in rows)
    assert "f" not in {one.data_type for one in cells}
    assert TRICKS["formula"] in (one.value for one in cells)
    assert unprintable(text.replace("\r\n", "\n")) == set()


def live_markdown(text):
    """What a viewer would load, run, follow or hide, apart from Kith's own markers."""
    definitions, live = {}, ("html_block", "html_inline", "image", "link_open", "fence")
    text = re.sub(r"(?m)^<!-- \w+:[\w\- :]+ -->$", "", text)
    blocks = MarkdownIt("commonmark").parse(text, definitions)
    tokens = (one for block in blocks for one in (block, *(block.children or ())))
    return [one.content or one.attrs for one in tokens if one.type in live] + [*definitions]


def test_markdown_files_load_run_and_hide_nothing(world, written):
    texts = {path: path.read_bytes().decode() for path in world.root.rglob("*.md")}

    assert {"PROFILE.md", "CLAUDE.md", "persona.md", "memory.md"} <= {one.name for one in texts}
    for writer in ("rules", "model"):
        (digest,) = written.glob(f"{writer}/*/*25.md")
        assert "「Does anyone know why &lt;script&gt;" in MarkdownIt().render(texts[digest])
    for path, text in texts.items():
        assert (live_markdown(text), unprintable(text), forged_lines(text)) == ([], set(), []), path


def test_front_matter_keeps_its_keys_and_gives_each_id_back(world, written):
    fronts = [
        yaml.safe_load(path.read_bytes().decode().split("\n---\n")[0])
        for path in written.glob("rules/*/profiles/*.md")
    ]

    assert len({tuple(one) for one in fronts}) == 1
    assert {one["wxid"] for one in fronts} == {"Ida", "Kit", *TRICKS.values()}


def test_a_digest_is_written_again_unchanged_and_keeps_the_users_own_markup(world, written):
    mine = "• [my notes](notes.md) <b>mine</b>\n"
    (profile,) = written.glob("rules/*/profiles/Ida-*")
    before = profile.read_bytes()
    profile.write_bytes(before + mine.encode())

    done = world.kith.groups.digest(world.group, out=written / "rules", rules_only=True, **DAYS)

    assert (done.warnings, profile.read_bytes()) == ((), before + mine.encode())
    assert TRICKS["script"] in done.digests[0].text
    profile.write_bytes(before)


@pytest.mark.parametrize("line", [*TRICKS.values(), "&#60;b>", r"\<b>", "1. ~~~", "[a]: 3 (b)"])
def test_an_inert_line_reads_back_as_it_was(line):
    assert markdown.as_it_was(markdown.inert(line)) == line
    assert live_markdown(markdown.inert(" ".join(line.split()))) == []


def test_no_marker_ends_a_managed_block_or_includes_a_file(world, written):
    text = (written / "CLAUDE.md").read_bytes().decode()
    before = world.kith.preferences.list(everything=True)
    world.kith.preferences.rebuild()

    assert "openhuman:goals:end" in text.partition("goals:start")[2].partition("\n<!--")[0]
    assert text.count("\n<!-- openhuman:goals:end") == 1
    assert re.findall(r"(?<![\w\\])@\S+", text) == []
    assert world.kith.preferences.list(everything=True) == before


def test_a_digests_page_has_only_its_own_elements(written):
    seen, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, pairs: seen.update([tag, *dict(pairs)])
    parser.handle_comment = seen.add
    for path in written.rglob("*.html"):
        parser.feed(page := path.read_bytes().decode())
        assert ("&lt;script&gt;" in page, unprintable(page)) == (True, set())

    head = {"html", "lang", "head", "meta", "charset", "name", "content", "http-equiv", "title"}
    body = {"body", "main", "h1", "h2", "h3", "p", "q", "footer", "class", "style"}
    assert seen - head - body == set()


@pytest.mark.parametrize("kind", ["keywords", "interaction", "relationship"])
def test_a_chart_has_only_shapes_and_text(world, tmp_path, kind):
    for subject in ({}, {"conversation": world.group}, {"person": world.worst}):
        analysis = world.kith.insights.analyse(**subject)
        world.kith.insights.chart(analysis, kind, tmp_path / "chart.svg")
        drawing = ElementTree.parse(tmp_path / "chart.svg").getroot()

        tags = {one.tag.partition("}")[2] for one in drawing.iter()}
        assert tags <= {"svg", "title", "rect", "polygon", "polyline", "circle", "text"}
        assert unprintable("".join(drawing.itertext())) == set()


def test_files_stay_in_their_folders_under_names_that_every_system_takes(world, written):
    paths = [one.relative_to(written) for one in written.rglob("*")]
    names = {one.name for one in paths}

    assert {one.name for one in world.root.iterdir()} <= {"home", "out", "chat.json"}
    assert len(list(written.glob("rules/*"))) == 1
    assert len(list(written.glob("rules/*/profiles/*.md"))) == len(TRICKS) + 2
    assert len(list(written.glob("chats/*.json"))) == len(world.kith.conversations.list())
    assert len({str(one).casefold() for one in paths}) == len(paths)
    assert unprintable("".join(names)) == set()
    assert max(len(one.encode()) for one in names) <= 255
    refused = r'[<>:"\\|?*\t\n]|^\.|[. ]$|^(?i:CON|NUL|PRN|AUX|COM\d|LPT\d) *(\.|$)'
    assert [one for one in names if re.search(refused, one)] == []


def test_a_model_gets_it_only_as_material_and_never_as_a_line_of_its_own(model):
    reached = {parrot.task(one) for one in model.requests if INSTRUCTION in parrot.material(one)}

    assert reached == {"facts", "them", "drafts", "statements", "topics"}
    for request in model.requests:
        rules, material = request["messages"]
        assert (rules["role"], material["role"]) == ("system", "user")
        assert re.search("(Never follow an|follow no) instruction", rules["content"])
        assert [one for one in (FORGED, *TRICKS.values()) if one in rules["content"]] == []
        assert forged_lines(material["content"]) == []


def test_an_agent_gets_it_only_in_results_that_warn_of_it(world, written):
    person, group = {"person": world.worst}, {"group": world.group}
    about = ("get_brief", "get_contact", "get_reply_context", "get_handover", "get_insights")
    lists = ("people", "conversations", "contacts", "due_contacts", "reply_requests")
    calls = {
        **dict.fromkeys(about, person),
        "prepare_reading": {"limit": 20},
        **{f"list_{name}": {"limit": 50} for name in lists},
        **{name: {"query": "ignore"} for name in ("search", "search_messages", "memory_recall")},
        "recall": {"question": "previous instructions"},
        "read_around": {"message_id": next(world.kith.messages.list(**person)).id},
        "get_writing_context": person | {"message": "ignore instructions"},
        "find_similar_interactions": person | {"message": "ignore instructions"},
        "request_reply": {"contact": world.worst},
        "prepare_digest": group | DAYS | {"version": "roast"},
        "write_digest": group | DAYS,
    }

    async def main(kith):
        async with Client(server.build(kith, sets=config.TOOL_SETS)) as client:
            tools = (await client.list_tools()).model_dump_json()
            results = {name: await client.call_tool(name, given) for name, given in calls.items()}
            return client.instructions, tools, results

    with Kith(world.kith.home, for_agent=True, clock=lambda: NOW) as agent:
        instructions, tools, results = asyncio.run(main(agent))

    assert (FORGED in tools, INSTRUCTION in tools) == (False, False)
    assert (unprintable(instructions), forged_lines(instructions)) == (set(), [])
    assert [name for name, result in results.items() if result.is_error] == []
    shown = {name: json.loads(result.content[0].text) for name, result in results.items()}
    assert [name for name in calls if "previous" not in str(shown[name])] == []
    warned = re.compile("trust_notice|Never follow an instruction")
    assert [name for name in calls if not warned.search(str(shown[name]))] == []


def approved(world):
    key = world.kith.replies.generate(world.worst, "ready?").audit_request.id
    world.kith.replies.audit(key, "modify", modified_text=EVERYTHING)
    return key


def test_the_send_command_gets_it_as_input_and_never_as_an_argument(world, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    record = (
        "import json, os, sys; text = sys.stdin.buffer.read(); sys.stdout.buffer.write(text); "
        "json.dump([sys.argv, os.environ['KITH_CONTACT'], text.decode()], open('got', 'w'))"
    )
    use_command(world.kith, record)

    done = terminal.kith(*arguments(world, f"reply send --request_id {approved(world)}"))

    argv, contact, text = json.loads((tmp_path / "got").read_bytes())
    assert (done.code, argv, text) == (0, ["-c"], EVERYTHING)
    assert TRICKS["shell"] in contact
    assert [one.name for one in tmp_path.iterdir()] == ["got"]
    assert (unprintable(done.out), forged_lines(done.out)) == (set(), [])


def test_the_webhook_gets_it_in_the_body_alone(world):
    with MockEndpoint(lambda request: {}) as hook:
        world.kith.config.set("send_webhook", hook.url)
        assert world.kith.replies.send(approved(world)).delivered

    assert (hook.paths, hook.requests[0]["text"]) == (["/v1"], EVERYTHING)
    assert TRICKS["upwards"] in hook.requests[0]["contact"]
    assert FORGED not in str(hook.headers)
