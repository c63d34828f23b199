"""What the stand-in phone shows: views as uiautomator writes them, and the pixels beside them."""

import io
from xml.sax.saxutils import quoteattr

from PIL import Image, ImageDraw, ImageFont

from kith.screens.screen import Box
from tests.screens.render import Look, Scroll
from tests.screens.render.looks import NOTO

WIDTH, HEIGHT = 393, 852
SCREEN = Box(0, 0, WIDTH, HEIGHT)


def node(
    widget,
    box,
    *children,
    text="",
    about="",
    pressable=False,
    within=SCREEN,
    package="com.tencent.mm",
):
    """Bounds are cut to what shows, and a view that does not show is left out."""
    top, bottom = max(box[1], within.top), min(box[3], within.bottom)
    if top >= bottom:
        return ""
    return (
        f'<node text={quoteattr(text)} resource-id="com.tencent.mm:id/obfuscated" '
        f'class="android.widget.{widget}" package="{package}" content-desc={quoteattr(about)} '
        f'long-clickable="{str(pressable).lower()}" bounds="[{box[0]},{top}][{box[2]},{bottom}]">'
        f"{''.join(children)}</node>"
    )


def png_of(image):
    png = io.BytesIO()
    image.save(png, "PNG", compress_level=1)
    return png.getvalue()


class OpenChat:
    """A rendered chat, standing at its newest message. A swipe carries it `coast` times as far."""

    def __init__(self, chat, *, hides_words=False, coast=1.1, theme="light"):
        self.scroll = Scroll(chat, Look(device="android", scale=1, theme=theme))
        self.offset = self.scroll.last_offset
        self.title = chat.title + (f"({chat.members})" if chat.members else "")
        self.hides_words, self.coast = hides_words, coast
        self.package, self.is_loading = "com.tencent.mm", False
        whole = self.scroll.long()
        self._boxes = [seen.box for seen in whole.visible]
        self.pane = self.scroll.shot().pane

    def drag(self, pixels):
        self.offset = min(max(self.offset + round(pixels * self.coast), 0), self.scroll.last_offset)

    def png(self):
        return png_of(self.scroll.shot(self.offset).image)

    def views(self):
        rows = map(self._row, self.scroll.chat.messages, self._boxes)
        top = self.pane.top
        spinner = node("ProgressBar", (186, top, 206, top + 8)) if self.is_loading else ""
        return node(
            "FrameLayout",
            SCREEN,
            node("TextView", (40, 45, 60, 67), text="12"),
            node("TextView", (150, 44, 243, 68), text=self.title),
            node("RecyclerView", self.pane, spinner, *rows),
            node("EditText", (47, self.pane.bottom + 8, 300, HEIGHT - 8), text="还没发的话"),
            package=self.package,
        )

    def _row(self, message, box):
        left, top, right, bottom = box._replace(
            top=box.top - self.offset, bottom=box.bottom - self.offset
        )

        def part(widget, box, *children, **more):
            return node(widget, box, *children, within=self.pane, **more)

        head = top - 18 * bool(message.sender)
        x = WIDTH - 51 if message.is_me else 12
        parts = [part("ImageView", (x, head, x + 39, head + 39), about="某人头像", pressable=True)]
        if message.time_label:
            parts.append(
                part("TextView", (150, head - 34, 243, head - 14), text=message.time_label)
            )
        if message.sender:
            parts.append(part("TextView", (61, head, 120, top - 2), text=message.sender))
        bubble = left, top, right, bottom
        if message.kind == "picture":
            parts.append(
                part("FrameLayout", bubble, part("ImageView", bubble, about="图片"), pressable=True)
            )
        elif message.kind == "text":
            words = "" if self.hides_words else message.words
            parts.append(part("TextView", bubble, text=words, pressable=True))
        else:
            lines = [part("TextView", bubble, text=line) for line in message.words.split("|")]
            parts.append(
                part("LinearLayout", bubble, part("ImageView", bubble), *lines, pressable=True)
            )
        if quote := message.quote:
            bottom += 30
            parts.append(
                part(
                    "TextView",
                    (left, bottom - 24, right, bottom),
                    text=f"{quote.sender}：{quote.text}",
                )
            )
        return part(
            "RelativeLayout", (0, head - 37 * bool(message.time_label), WIDTH, bottom), *parts
        )


class Chats:
    """WeChat's first page. Pulled past its top, it uncovers the mini programs."""

    ROW, PANE = 72, Box(0, 80, WIDTH, HEIGHT - 56)

    def __init__(self, names, offset=0, hides_words=False):
        self.names, self.offset, self.hides_words = names, offset, hides_words
        self.shows_drawer = False

    def drag(self, pixels):
        if self.shows_drawer or (pixels < 0 and not self.offset):
            self.shows_drawer = pixels < 0
        else:
            last = max(len(self.names) * self.ROW - self.PANE.height, 0)
            self.offset = min(max(self.offset + pixels, 0), last)

    def _texts(self):
        if self.shows_drawer:
            yield "最近使用的小程序", Box(20, 200, 160, 222), SCREEN
            return
        for at, name in enumerate(self.names):
            y = self.PANE.top + at * self.ROW - self.offset
            yield "3", Box(52, y + 6, 66, y + 22), self.PANE
            yield name, Box(78, y + 12, 260, y + 36), self.PANE
            yield f"{23 - at // 6}:{59 - at % 6:02}", Box(345, y + 15, 381, y + 33), self.PANE
            yield "14:30" if at % 2 else "明天见", Box(78, y + 40, 300, y + 60), self.PANE
        for x, tab in zip(range(30, WIDTH, 98), ("微信", "通讯录", "发现", "我"), strict=True):
            yield tab, Box(x, HEIGHT - 26, x + 45, HEIGHT - 6), SCREEN

    def views(self):
        texts = [node("View", box, text=text, within=within) for text, box, within in self._texts()]
        return node("FrameLayout", SCREEN, *([] if self.hides_words else texts))

    def png(self):
        image = Image.new("RGB", (2 * WIDTH, 2 * HEIGHT), "white")
        draw = ImageDraw.Draw(image)
        for text, box, within in self._texts():
            if within.top <= box.top and box.bottom <= within.bottom:
                font = ImageFont.truetype(NOTO, round(1.4 * box.height), index=2)
                draw.text((2 * box.left, box.top + box.bottom), text, "black", font, "lm")
        return png_of(image)
