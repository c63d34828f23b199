import pytest

from kith.errors import InputError
from kith.sources import detect, walk
from tests.sources.support import read, write

NOON = 1741953600000  # 2025-03-14 12:00 UTC
FOLDER = "your_instagram_activity/messages/inbox/ines_123456789012345"


def garbled(text):
    return text.encode().decode("latin-1")


def row(text="hello", sender="Inès Roy", ms=NOON, **fields):
    return {"sender_name": garbled(sender), "timestamp_ms": ms, "content": garbled(text)} | fields


def thread(*rows, **fields):
    people = [{"name": garbled("Inès Roy")}, {"name": "Abe Lund"}]
    return {"participants": people, "title": garbled("Inès Roy"), "messages": rows} | fields


def read_rows(folder, *rows):
    return read(write(folder, f"{FOLDER}/message_1.json", thread(*rows)))


def block(text, time="Mar 14, 2025 3:34 pm", sender="Abe Lund", extra=""):
    return (
        f'<div class="pam _a6-g"><h2 class="_a6-h">{sender}</h2><div class="_a6-p"><div><div></div>'
        f'<div>{text}</div><div>{extra}</div></div></div><div class="_a6-o">{time}</div></div>'
    )


def page(*blocks, style=""):
    return f"<html><style>{style}</style><title>Inès Roy</title><body>{''.join(blocks)}</html>"


def words(result):
    return [text for _, _, text in result.texts]


@pytest.mark.parametrize(
    ("path", "product"),
    [
        ("your_facebook_activity/messages/archived_threads/a_1/message_1.json", "messenger"),
        ("facebook-abe/messages/inbox/a_1/message_1.json", "messenger"),
        ("facebook/instagram-abe/messages/message_requests/a_1/message_1.json", "instagram"),
        ("old/messages/e2ee_cutover/a_1/message_1.json", "messenger"),
    ],
)
def test_path_tells_the_product(tmp_path, path, product):
    result = read(write(tmp_path, path, thread(row())))
    assert (result.formats, result.warnings) == ({product}, [])


def test_moved_file_is_known_by_the_paths_of_its_photos(tmp_path):
    photo = row(photos=[{"uri": "your_facebook_activity/messages/inbox/a_1/photos/1.jpg"}])
    assert read(write(tmp_path, "a.json", thread(photo))).formats == {"messenger"}


def test_guessed_product_is_reported_and_can_be_overruled(tmp_path):
    path = write(tmp_path, "a.json", thread(row()))
    assert "either app" in read(path).warnings[0]
    with walk.files_of(path) as files:
        assert detect.source_of(files[0], detect.sources_for("messenger"), alone=True)


def test_json_and_html_of_a_renamed_thread_have_one_id(tmp_path):
    write(tmp_path, "a.json", thread(row(), thread_path="inbox/newname_123456789012345"))
    write(tmp_path, f"{FOLDER}/message_1.html", page(block("hello")))
    assert [chat.id for chat in read(tmp_path).chats] == ["123456789012345"] * 2


def test_mojibake_is_repaired_and_sound_text_is_left(tmp_path):
    rows = [row("voilà"), row("好…Å"), row(content="café"), row(content="好")]
    assert words(read_rows(tmp_path, *rows)) == ["好", "café", "好…Å", "voilà"]


@pytest.mark.parametrize("step", [1, -1])
def test_parts_are_one_chat_with_ties_in_order(tmp_path, step):
    rows = [row(str(n), ms=NOON + (n + 1) // 2) for n in range(22)][::-1]
    for number, start in enumerate(range(0, 22, 2)[::step], 1):
        write(tmp_path, f"{FOLDER}/message_{number}.json", thread(*rows[start : start + 2]))
    result = read(tmp_path)
    assert len(result.chats) == 1
    assert words(result) == [str(n) for n in range(22)]


def test_no_part_is_lost_to_a_gap_or_joined_to_another_chat(tmp_path):
    for number, name in ((2, "a"), (3, "b"), (5, "b")):
        write(tmp_path, f"message_{number}.json", thread(row(), thread_path=f"inbox/{name}_1"))
    assert [chat.id for chat, _ in read(tmp_path).pairs] == ["a_1", "b_1", "b_1"]


def test_bad_row_is_named_by_its_part_and_path(tmp_path):
    write(tmp_path, f"{FOLDER}/message_1.json", thread(row()))
    write(tmp_path, f"{FOLDER}/message_2.json", thread(row(), row(ms="noon")))
    with pytest.raises(InputError, match=r"message_2\.json, \$\.messages\[1\]\.timestamp_ms"):
        read(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        "Reacted 😂 to your message ",
        "Abe reacted 👍🏽 to your message",
        "Captain Snack reacted ❤️ to your message ",
        "abe.lund liked a message",
        "Abe Lund created a poll: Lunch?",
        'Abe voted for "Soup" in the poll.',
        "You changed the theme to Ocean.",
        "Abe added Inès Roy to the group.",
        "You called Inès.",
        "Abe sent an attachment.",
        "Hat mit ❤ auf deine Nachricht reagiert",
        "Du hast einen Anhang gesendet.",
        "Abe a quitté le groupe.",
        "Le gustó un mensaje",
        "Abe发送了附件。",
        "你将主题更改为海洋。",
    ],
)
def test_wording_of_the_app_is_not_text(tmp_path, text):
    assert read_rows(tmp_path, row(text, "Abe Lund")).texts == []


@pytest.mark.parametrize(
    "text",
    [
        "I reacted 😂 to your message",
        "Reacted badly to your message",
        "My boss sent an attachment.",
        "Inès left the group.",
        "You left the group",
        "You called it.",
        "she liked a message",
        "Liked a message from my ex, help",
        "他退出了群聊",
    ],
)
def test_words_that_resemble_a_notice_stay_text(tmp_path, text):
    assert words(read_rows(tmp_path, row(text, "Abe Lund"))) == [text]


def test_you_is_never_the_other_person(tmp_path):
    assert read_rows(tmp_path, row("You changed the theme to pink.")).kinds == ["text"]


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({"call_duration": 0}, "notice"),
        ({"type": "Subscribe"}, "notice"),
        ({"is_unsent": True}, "notice"),
        ({"share": {"share_text": "hello"}}, "media"),
        ({"share": {}, "content": "Snack sent an attachment."}, "media"),
        ({"share": {"link": "https://example.com"}, "type": "Share"}, "text"),
        ({"photos": [{"uri": "photos/1.jpg"}]}, "text"),
    ],
)
def test_structure_decides_the_kind(tmp_path, fields, kind):
    assert read_rows(tmp_path, row(**fields)).kinds == [kind]


def test_edit_loses_its_suffix(tmp_path):
    (reading,) = read_rows(tmp_path, row("at nine (edited)")).readings
    assert (reading.text, reading.edited) == ("at nine", 1)


def test_message_without_a_sender_is_kept_and_reported(tmp_path):
    result = read_rows(tmp_path, row(), row(sender_name=None))
    assert result.readings[0].sender == "Unknown sender"
    assert "no sender" in result.warnings[0]


@pytest.mark.parametrize("spell", [str, garbled])
def test_encrypted_download_is_repaired_only_as_a_whole(tmp_path, spell):
    rows = [
        {"senderName": spell("Inès"), "text": spell(text), "timestamp": NOON, "type": "text"}
        for text in ("it shows Ã©", "好")
    ]
    document = {"participants": ["Abe"], "threadName": spell("Inès_12"), "messages": rows}
    result = read(write(tmp_path, "a.json", document))
    assert (result.formats, result.chats[0].title) == ({"messenger"}, "Inès")
    assert words(result) == ["it shows Ã©", "好"]


@pytest.mark.parametrize(
    "time",
    [
        "Mar 14, 2025 3:34:10\u202fpm",
        "14.03.2025, 15:34",
        "14 mars 2025 à 15:34",
        "14 de marzo de 2025 15:34",
        "2025年3月14日 下午3:34",
        "3月 14, 2025 3:34 下午",
    ],
)
def test_translated_times_are_wall_clock(tmp_path, time):
    result = read(write(tmp_path, "renamed.html", page(block("hello", time))))
    assert result.texts == [["Abe Lund", "2025-03-14T15:34", "hello"]]
    assert result.readings[0].time.basis == "wall_clock"


def test_html_keeps_only_what_was_typed(tmp_path):
    post = '<div><div>a stranger</div><a href="https://example.com">link</a></div>'
    video = '<video src="videos/1.mp4"><a href="videos/1.mp4">Click for video:</a></video>'
    html = page(
        '<div class="_a6-g"><h2 class="_a6-h">Participants: Abe Lund, Inès Roy and Jo</h2></div>',
        block('see <a href="https://example.com">this</a><br />\n<br /> ok<ul><li>👍Jo</li></ul>'),
        block("Snack sent an attachment.", extra=post),
        block("", extra=post),
        block(video),
        style="a{}" * 100_000,
    )
    result = read(write(tmp_path, "renamed.html", html))
    assert result.kinds == ["media", "media", "media", "text"]
    assert words(result) == ["see this\n\n ok"]
    assert result.readings[0].parts.attachments == ("1.mp4",)
    assert result.chats[0].is_group


def test_silent_other_person_is_a_member(tmp_path):
    (chat,) = read(write(tmp_path, "a.html", page(block("hello")))).chats
    assert [member.name for member in chat.members] == ["Abe Lund", "Inès Roy"]


def test_other_pages_of_the_export_are_not_chats(tmp_path):
    write(tmp_path, "your_instagram_activity/likes/liked_posts.html", page(block("👍")))
    write(tmp_path, "moved.html", page(block("a search").replace("<div></div>", "")))
    assert read(tmp_path).formats == set()


@pytest.mark.parametrize("time", ["", "yesterday"])
def test_bad_time_in_a_page_is_named_by_its_message(tmp_path, time):
    with pytest.raises(InputError, match="message 2"):
        read(write(tmp_path, "a.html", page(block("a"), block("b", time))))
