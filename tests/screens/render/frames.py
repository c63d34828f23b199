"""What surrounds the pane: status bar, title, input box, and a window's sidebar and chat list."""

import random

from PIL import ImageFilter

from tests.screens.render import art
from tests.screens.render.script import WORDS

SIDEBAR, CHAT_LIST = 56, 244


def frame(look, chat, pane_height):
    """The picture with an empty pane, and the pane's left and top in points."""
    sizes, colours = look.sizes, look.colours
    if look.cropped:
        return art.Canvas(look, sizes.width, pane_height, colours.ground), 0, 0
    left = SIDEBAR + CHAT_LIST if look.window else 0
    top, right = sizes.status + sizes.title, left + sizes.width
    bottom = top + pane_height
    canvas = art.Canvas(look, right, bottom + sizes.input, colours.ground)
    canvas.rectangle((left, bottom, right, bottom + sizes.input), colours.bar)
    if look.is_phone:
        _phone(canvas, top, bottom)
    else:
        _desktop(canvas, left, top, bottom)
    if look.window:
        _chat_list(canvas, chat.title, bottom + sizes.input)
    _title(canvas, chat, left, top - sizes.title / 2)
    return canvas, left, top


def _dots(canvas, right, y):
    for x in (right - 34, right - 27, right - 20):
        canvas.ellipse((x, y - 1.7, x + 3.4, y + 1.7), canvas.look.colours.ink)


def _phone(canvas, top, bottom):
    look = canvas.look
    sizes, colours, width = look.sizes, look.colours, look.sizes.width
    y = sizes.status / 2
    canvas.text(24, y, "9:41", 14, colours.ink)
    canvas.text(width - 56, y, "5G", 12, colours.ink, "rm")
    canvas.rectangle((width - 48, y - 5, width - 24, y + 6), colours.ink, 3)
    y = top - sizes.title / 2
    canvas.line([(25, y - 8), (17, y), (25, y + 8)], colours.ink, 1.6)
    _dots(canvas, width, y)
    # Android draws no rule under a dark title.
    if (look.device, look.theme) != ("android", "dark"):
        canvas.rectangle((0, top - 0.6, width, top), colours.rule)
    for x in (10, width - 76, width - 38):
        canvas.ellipse((x, bottom + 14, x + 27, bottom + 41), outline=colours.ink)
    canvas.rectangle((47, bottom + 8, width - 86, bottom + 48), colours.theirs, 4)
    canvas.text(57, bottom + 28, look.draft, sizes.font, colours.ink)


def _desktop(canvas, left, top, bottom):
    look = canvas.look
    colours, right = look.colours, left + look.sizes.width
    canvas.rectangle((left, top - 1, right, top), colours.rule)
    canvas.rectangle((left, bottom, right, bottom + 1.6), colours.rule)
    _dots(canvas, right, top - 22)
    canvas.line([(right - 22, 7), (right - 13, 16)], colours.ink)
    canvas.line([(right - 22, 16), (right - 13, 7)], colours.ink)
    canvas.line([(right - 88, 12), (right - 78, 12)], colours.ink)
    for x in range(left + 24, left + 160, 36):
        canvas.ellipse((x, bottom + 12, x + 18, bottom + 30), outline=colours.faint)
    canvas.text(left + 26, bottom + 54, look.draft, look.sizes.font, colours.ink)
    foot = bottom + look.sizes.input
    canvas.rectangle((right - 120, foot - 44, right - 24, foot - 14), colours.rule, 4)
    canvas.text(right - 72, foot - 29, "发送(S)", 14, "#07c160", "mm")


def _chat_list(canvas, title, height):
    look = canvas.look
    colours, dark, new = look.colours, look.theme == "dark", look.device == "desktop4"
    right = SIDEBAR + CHAT_LIST
    canvas.rectangle((0, 0, SIDEBAR, height), "#e4e4e4" if new and not dark else "#2e2e2e")
    canvas.rectangle((SIDEBAR, 0, right, height), "#272727" if dark else "#eae9e8")
    canvas.rectangle((right - 1, 0, right, height), colours.rule)
    canvas.paste(art.avatar(look, "我", 34), 11, 36)
    for y in range(96, 260, 46):
        canvas.ellipse((17, y, 39, y + 22), outline="#07c160" if y == 96 else "#909090")
    canvas.rectangle((SIDEBAR + 12, 24, right - 44, 50), "#333333" if dark else "#ffffff", 4)
    canvas.text(SIDEBAR + 22, 37, "搜索", 12, colours.faint)
    rng = random.Random(look.seed)
    names = list(look.chat_list or [name for name in WORDS["zh_names"] if name != title])
    if title not in names:
        names.insert(rng.randrange(5), title)
    for y, name in zip(range(64, int(height), 64), names, strict=False):
        ink, faint = colours.ink, colours.faint
        if name == title:
            fill = "#15ac70" if new else "#3a3a3a" if dark else "#c8c7c6"
            canvas.rectangle((SIDEBAR, y, right - 1, y + 64), fill)
            ink, faint = ("#ffffff", "#e0f5ec") if new else (ink, faint)
        canvas.paste(art.avatar(look, name, 40), SIDEBAR + 12, y + 12)
        canvas.text(SIDEBAR + 62, y + 22, name, 14, ink)
        canvas.text(SIDEBAR + 62, y + 43, rng.choice(WORDS["zh_clauses"][2:5]), 12, faint)
        canvas.text(right - 12, y + 21, f"{rng.randrange(8, 23)}:05", 11, faint, "rm")


def _title(canvas, chat, left, y):
    look = canvas.look
    if look.title == "blank":
        return
    text = chat.title + (f" ({chat.members})" if chat.members else "")
    size = look.sizes.font + (0 if look.is_phone else 2)
    width = art.width_of(look, text, size)
    x = (look.sizes.width - width) / 2 if look.is_phone else left + 24
    canvas.text(x, y, text, size, look.colours.ink)
    box = (x - 6, y - 13, x + width + 6, y + 13)
    if look.title == "covered":
        canvas.rectangle(box, "#808080")
    if look.title == "smeared":
        area = tuple(map(look.px, box))
        blur = ImageFilter.GaussianBlur(look.px(3))
        canvas.image.paste(canvas.image.crop(area).filter(blur), area)
