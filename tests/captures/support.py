from dataclasses import replace

from tests.screens.scrolls import Said, Scroll

TALK = (
    ">您好 我是栖木装饰小周 / 你好 想了解一下全屋装修 / >请问房子在哪个城市 / 杭州 / "
    ">我们全包报价是18万 / 我们家预算大概15万左右 / >好的 我明天出一版方案 / 麻烦你了 等你消息"
)


def chat(dialogue=TALK, title="李先生", **more):
    """Turns are parted by ` / `, and ours begin with `>`."""
    said = [Said(one.removeprefix(">"), one[0] == ">") for one in dialogue.split(" / ")]
    return Scroll(said, title, **more)


def stored(kith, **filters):
    messages = kith.messages.list(**filters)
    return " / ".join(">" * one.is_me + one.text for one in messages)


def misread(screen, words, **changes):
    bubbles = [replace(one, **changes) if one.text == words else one for one in screen.bubbles]
    assert bubbles != list(screen.bubbles)
    return replace(screen, bubbles=tuple(bubbles))


def holds(kith, words):
    files = (path for path in kith.home.rglob("*") if path.is_file())
    return any(words.encode() in path.read_bytes() for path in files)
