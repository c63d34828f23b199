import pytest

from kith.errors import InputError
from tests.sources.support import read, write

ACCOUNT = {"Basic Information": {"Username": "tess_o", "Name": "Tess"}}
GROUP = "0a1b2c3d-1111-4222-8333-444455556666"


def at(minute):
    return f"2025-03-14 12:{minute:02}:00 UTC"


def row(text="hi", minute=0, **fields):
    return {"From": "ravi.p", "Media Type": "TEXT", "Created": at(minute), "Content": text} | fields


def said(result):
    return [(sender, text) for sender, _, text in result.texts]


def page(body, heading="Chat History with ravi.p"):
    menu = '<div><h4>Menu</h4><a href="chat_history.html">Chat History</a></div>'
    return f"<html><body>{menu}<div><h1>{heading}</h1>{body}</div></body></html>"


def block(sender, text, minute=0):
    return f"<div><h4>{sender}</h4><b>TEXT</b><p>{text}</p><h6>{at(minute)}</h6></div>"


@pytest.mark.parametrize("epoch", [1741953660250, 1741953660250000])
def test_epoch_is_judged_by_its_size(tmp_path, epoch):
    path = write(tmp_path, "a.json", {"ravi.p": [row(**{"Created(microseconds)": epoch})]})
    assert read(path).readings[0].time.ms == 1741953660250


@pytest.mark.parametrize("step", [1, -1])
def test_ties_keep_their_order_whichever_way_the_file_runs(tmp_path, step):
    rows = [row("a"), row("b"), row("c", 1)][::step]
    assert [t for _, t in said(read(write(tmp_path, "a.json", {"ravi.p": rows})))] == list("abc")


def test_only_text_rows_from_people_are_text(tmp_path):
    types = ["TEXT", "SHARE", "STATUSERASEDMESSAGE"]
    rows = [row(minute=n, **{"Media Type": name}) for n, name in enumerate(types)]
    path = write(tmp_path, "a.json", {"ravi.p": rows, "myai": [row(minute=9, From="myai")]})
    assert read(path).kinds == ["text", "media", "notice", "bot"]


@pytest.mark.parametrize(("account", "name"), [(ACCOUNT, "tess_o"), ({}, "Me")])
def test_old_json_joins_sent_and_received_into_one_chat(tmp_path, account, name):
    common = {"Media Type": "TEXT"}
    history = {
        "Received Saved Chat History": [common | {"From": "ravi.p", "Created": at(0), "Text": "a"}],
        "Sent Saved Chat History": [],
        "Sent Unsaved Chat History": [common | {"To": "ravi.p", "Created": at(1), "Text": "b"}],
    }
    write(tmp_path, "json/chat_history.json", history)
    write(tmp_path, "json/account.json", account)
    result = read(tmp_path)
    assert said(result) == [("ravi.p", "a"), (name, "b")]
    assert [r.is_me for r in result.readings] == [False, True]
    assert [(chat.id, chat.is_group) for chat in result.chats] == [("ravi.p", False)]


def test_history_of_snaps_is_not_a_chat(tmp_path):
    snap = {"From": "ravi.p", "Media Type": "IMAGE", "Created": at(0), "IsSender": False}
    write(tmp_path, "a.json", {"ravi.p": [snap], "Received Snap History": [snap]})
    body = block("ravi.p", "").replace("TEXT", "IMAGE")
    write(tmp_path, "b.html", page(body, "Snap History with ravi.p"))
    assert read(tmp_path).formats == set()


@pytest.mark.parametrize(
    "layout",
    [
        "<div><h4>{0}</h4><span>TEXT</span><p>{1}</p><h6>{2}</h6></div>",
        "<div><div><b>TEXT</b><h4>{0}</h4></div><h6>{2}</h6><div><p>\n  {1}\n</p></div></div>",
        "<div><h4>{0} <strong>TEXT</strong></h4><p>{1}</p><h6>{2}</h6></div>",
        "<h4>{0}</h4>\n<p><b>TEXT</b></p>\n<p>{1}</p>\n<h6>{2}</h6>",
    ],
)
def test_blocks_are_read_however_they_nest(tmp_path, layout):
    body = layout.format("tess_o", "OKAY", at(1)) + layout.format("ravi.p", "a<br>&lt;3", at(0))
    result = read(write(tmp_path, "renamed.html", page(body + "<p>Footer</p>")))
    assert said(result) == [("ravi.p", "a\n<3"), ("tess_o", "OKAY")]
    assert result.chats[0].id == "ravi.p"


def test_group_page_has_the_id_that_the_json_has(tmp_path):
    html = page(block("ravi.p", "a"), "Chat History with Rowers")
    (chat,) = read(write(tmp_path, f"subpage_{GROUP}.html", html)).chats
    assert (chat.id, chat.title, chat.is_group) == (GROUP, "Rowers", True)


def test_old_html_tables_take_the_owner_from_the_account_page(tmp_path):
    def table(heading, column, text, minute):
        return (
            f"<h3>{heading} Saved Chat History</h3><table><tr><th>{column}</th><th>Media Type</th>"
            f"<th>Created</th></tr><tr><td>ravi.p</td><td>MEDIA</td><td>{at(9)}</td></tr>"
            f"<tr><td>ravi.p</td><td>TEXT</td><td>{at(minute)}</td></tr>"
            f'<tr><td colspan="3">{text}</td></tr></table>'
        )

    body = table("Received", "From", "a", 0) + table("Sent", "To", "b", 1)
    write(tmp_path, "html/chat_history.html", page(body, "Chat History"))
    write(tmp_path, "html/account.html", "<table><tr><th>Username:</th><td>tess_o</td></tr>")
    result = read(tmp_path)
    assert said(result) == [("ravi.p", "a"), ("tess_o", "b")]
    assert [chat.id for chat in result.chats] == ["ravi.p"]


def test_json_is_read_in_place_of_the_html_beside_it(tmp_path):
    write(tmp_path, "html/chat_history/subpage_ravi.p.html", page(block("ravi.p", "html")))
    write(tmp_path, "json/chat_history.json", {"ravi.p": [row("json")]})
    assert said(read(tmp_path)) == [("ravi.p", "json")]


@pytest.mark.parametrize("fault", [{"Created": None}, {"From": None}, {"Content": 5}])
def test_bad_row_is_named_by_its_path(tmp_path, fault):
    with pytest.raises(InputError, match=r'\$\["ravi.p"\]\[1\]'):
        read(write(tmp_path, "a.json", {"ravi.p": [row(), row() | fault]}))


def test_page_cut_short_is_refused(tmp_path):
    html = page(block("ravi.p", "a") + "<div><h4>tess_o</h4><b>TEXT</b><p>half")
    with pytest.raises(InputError, match="message 2: the time is missing"):
        read(write(tmp_path, "a.html", html))


def test_a_comment_inside_a_block_is_passed_over(tmp_path):
    html = page(block("ravi.p", "a").replace("<b>", "<!-- saved --><b>"))
    assert said(read(write(tmp_path, "subpage_ravi.p.html", html))) == [("ravi.p", "a")]
