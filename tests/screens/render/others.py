"""Images that are not chats."""

from PIL import Image

from tests.screens.render import art
from tests.screens.render.looks import Look
from tests.screens.render.script import WORDS, conversation
from tests.screens.render.scroll import Scroll

_LINES = [clause.format(n=40, d=3) for clause in WORDS["zh_clauses"]]


def blank(look):
    return Image.new("RGB", (look.px(390), look.px(844)), look.colours.ground)


def photo(look):
    return art.photo(look.seed, (look.px(500), look.px(400)))


def document(look):
    canvas = art.Canvas(look, 600, 800, "#ffffff")
    canvas.text(300, 40, "房屋租赁合同", 22, "#000000", "mm")
    for index, line in enumerate(_LINES[:22]):
        canvas.text(60, 90 + 30 * index, f"{line}，{_LINES[-index]}。", 15, "#000000")
    return canvas.image.convert("RGB")


def chat_list_of_window(look):
    window = Look(
        device="desktop4", theme=look.theme, scale=look.scale, window=True, seed=look.seed
    )
    shot = Scroll(conversation(look.seed, 1), window).shot()
    return shot.image.crop((0, 0, shot.pane.left, shot.image.height))


def chat_list_of_phone(look):
    canvas = _page(look, "微信", look.colours.theirs)
    for index, name in enumerate(WORDS["zh_names"][:9]):
        y = 92 + 72 * index
        canvas.paste(art.avatar(look, name, 48), 16, y + 12)
        canvas.text(76, y + 24, name, 17, look.colours.ink)
        canvas.text(76, y + 48, _LINES[index], 14, look.colours.faint)
        canvas.text(376, y + 22, "昨天", 12, look.colours.faint, "rm")
        canvas.rectangle((76, y + 71, 390, y + 72), look.colours.rule)
    return canvas.image.convert("RGB")


def settings_page(look):
    canvas = _page(look, "设置", look.colours.ground)
    for index, line in enumerate(_LINES[:7]):
        y = 104 + 62 * index
        canvas.rectangle((16, y, 374, y + 50), look.colours.theirs, 8)
        canvas.text(30, y + 25, line, 17, look.colours.ink)
        canvas.rectangle((314, y + 11, 362, y + 39), "#07c160", 14)
    canvas.rectangle((150, 600, 240, 640), look.colours.mine, 6)
    canvas.text(195, 620, "退出登录", 17, "#000000", "mm")
    return canvas.image.convert("RGB")


def feed(look):
    canvas = _page(look, "朋友圈", look.colours.theirs)
    for index, name in enumerate(WORDS["zh_names"][:3]):
        y = 104 + 220 * index
        canvas.paste(art.avatar(look, name, 40), 14, y)
        canvas.text(64, y + 10, name, 17, "#576b95")
        canvas.text(64, y + 36, _LINES[index], 17, look.colours.ink)
        canvas.paste(art.picture(look, index, "").resize((look.px(150), look.px(110))), 64, y + 56)
        canvas.text(64, y + 186, "3分钟前", 13, look.colours.faint)
    return canvas.image.convert("RGB")


def table(look):
    canvas = _page(look, "订单", look.colours.ground)
    for row, line in enumerate(_LINES[:3]):
        for column in range(3):
            x, y = 14 + 100 * column, 110 + 48 * row
            canvas.rectangle((x, y, x + 100, y + 48), look.colours.faint)
            canvas.rectangle((x + 0.8, y + 0.8, x + 100, y + 48), look.colours.theirs)
            canvas.text(x + 12, y + 24, line[:3], 15, look.colours.ink)
    return canvas.image.convert("RGB")


def buttons(look):
    canvas = _page(look, "请选择", look.colours.ground)
    for index, line in enumerate(_LINES[:4]):
        y, half = 110 + 56 * index, art.width_of(look, line, 16) / 2 + 14
        canvas.rectangle((195 - half, y, 195 + half, y + 40), look.colours.theirs, 6)
        canvas.text(195, y + 20, line, 16, look.colours.ink, "mm")
    return canvas.image.convert("RGB")


def _page(look, title, fill):
    canvas = art.Canvas(look, 390, 844, fill)
    canvas.rectangle((0, 0, 390, 91), look.colours.bar)
    canvas.rectangle((0, 760, 390, 844), look.colours.bar)
    canvas.text(195, 69, title, 17, look.colours.ink, "mm")
    return canvas


NOT_CHATS = (
    blank,
    photo,
    document,
    chat_list_of_window,
    chat_list_of_phone,
    settings_page,
    feed,
    table,
    buttons,
)
