"""A chat's screen from its views. Resource ids change with each version, so none is used."""

from dataclasses import dataclass, field, replace

import numpy as np
from PIL.Image import Image

from kith.screens import labels, titles
from kith.screens.android.tree import Node
from kith.screens.pixels import wording
from kith.screens.screen import Box, Bubble, Discard, Screen, Title
from kith.sources.wechat_text import named_quote, split_leading_quote
from kith.text import wordlists

_LISTS = wordlists.beside(__file__)
_AVATARS = tuple(_LISTS["avatars"])
_MEDIA = {label: tuple(starts) for label, starts in _LISTS.items() if label.startswith("[")}
_VOICE, _PICTURE, _CALL, _LINK = "[语音]", "[图片]", "[通话]", "[链接]"
_LIST_WIDGETS = ("RecyclerView", "ListView")


class _Wordless(Exception):
    """The app draws a message's words without giving them to the tree."""


def message_list(root: Node) -> Node | None:
    """The list of chats may lie under the open chat, so the last that fits is taken."""
    fields = [node for node in root.walk() if node.widget == "EditText"]
    lists = [
        node
        for node in root.walk()
        if node.widget.endswith(_LIST_WIDGETS)
        and node.box.height > root.box.height / 4
        and (any(map(_is_avatar, node.walk())) or any(f.box.top >= node.box.bottom for f in fields))
    ]
    return lists[-1] if lists else None


def is_loading(root: Node) -> bool:
    found = message_list(root)
    first_rows = found.children[:1] if found else ()
    return any(
        any(node.widget == "ProgressBar" for node in row.walk())
        and not any(map(_is_avatar, row.walk()))
        for row in first_rows
    )


def read(root: Node, screenshot: Image) -> Screen | None:
    """None if the tree does not hold the chat's words, so that its pixels must be read."""
    rows = message_list(root)
    if rows is None or not root.texts():
        return None
    title = _title(root, rows)
    reader = _Rows(rows.box, screenshot)
    try:
        for row in sorted(rows.children, key=lambda row: row.box.top):
            reader.read(row)
    except _Wordless:
        return None
    if title.state != "read" or not (reader.bubbles or _is_plain(screenshot, rows.box, reader)):
        return None
    return Screen(
        title=title,
        bubbles=tuple(reader.bubbles),
        discards=tuple(reader.discards),
        pane=rows.box,
        shows_beginning=any(
            wording.is_beginning(discard.text)
            for discard in reader.discards
            if discard.reason == "notice"
        ),
    )


def _is_plain(screenshot: Image, pane: Box, reader: "_Rows") -> bool:
    """A list that seems empty may only be hiding its rows."""
    return bool(reader.discards) or np.ptp(np.asarray(screenshot.crop(pane).convert("L"))) < 16


def _title(root: Node, rows: Node) -> Title:
    bar_top = rows.box.top - root.box.width // 6
    middle = (rows.box.left + rows.box.right) // 2
    above = [n for n in root.texts() if bar_top <= n.box.top and n.box.bottom <= rows.box.top]
    # Beside the title there may be a count of unread messages; under it, a company's name.
    central = [node for node in above if node.box.left <= middle <= node.box.right] or [
        node for node in above if not node.text.isdigit()
    ]
    if not central:
        return Title(state="blank")
    highest = min(central, key=lambda node: node.box.bottom).box
    node = [node for node in central if node.box.top < highest.bottom][-1]
    count = "".join(
        other.text
        for other in above
        if 0 <= other.box.left - node.box.right < node.box.height and other.text[0] in "(（"
    )
    return replace(titles.parse(node.text + count), box=node.box)


def _is_avatar(node: Node) -> bool:
    return node.widget != "TextView" and node.description.strip().casefold().endswith(_AVATARS)


@dataclass
class _Rows:
    pane: Box
    screenshot: Image
    bubbles: list[Bubble] = field(default_factory=list)
    discards: list[Discard] = field(default_factory=list)
    label: str = ""

    def read(self, row: Node) -> None:
        avatar = next(filter(_is_avatar, row.walk()), None)
        body = self._body(row, avatar)
        inside = {*body.walk()} if body else set()
        start = min(node.box.top for node in (avatar, body) if node) if avatar or body else None
        name, below = "", []
        for node in row.texts():
            if node in inside:
                continue
            if start is None or (node.box.bottom <= start and self._is_centred(node.box)):
                self._note(node)
            elif body and node.box.top >= body.box.bottom:
                below.append(node)
            elif body and node.box.bottom <= body.box.top:
                name = node.text.strip()
            else:
                self._discard(node, "beside a bubble")
        if body:
            self._add(body, avatar, name, below)

    def _body(self, row: Node, avatar: Node | None) -> Node | None:
        """The bubble is what a long press would select."""
        parts = [node for node in row.walk() if not any(map(_is_avatar, node.walk()))]
        if avatar:
            parts = [node for node in parts if node.box.bottom > avatar.box.top]
        elif row.box.top > self.pane.top:
            # A message without its avatar is one that the top edge cuts.
            if any(node.long_clickable and not self._is_centred(node.box) for node in parts):
                raise _Wordless
            return None
        pressable = [n for n in parts if n.long_clickable and n.box.width < self.pane.width]
        if avatar and not pressable and row.box.bottom < self.pane.bottom:
            raise _Wordless
        return next(iter(pressable), None)

    def _add(self, body: Node, avatar: Node | None, name: str, below: list[Node]) -> None:
        box = body.box
        cut_above, cut_below = box.top <= self.pane.top, box.bottom >= self.pane.bottom
        text, label = self._content(body, cut_above or cut_below)
        if not (text or label):
            return
        text, quote = split_leading_quote(text)
        transcribed = False
        for node in below:
            if wording.is_transcript_mark(node.text):
                self._discard(node, "mark of a transcript")
            elif label == _VOICE:
                text, label, transcribed = node.text, "", True
            elif named_quote(node.text).sender:
                quote = named_quote(node.text)
            else:
                self._discard(node, "beside a bubble")
        anchor = avatar.box if avatar else box
        on_the_right = self.pane.right - anchor.right < anchor.left - self.pane.left
        is_me, doubt = on_the_right, ""
        # The words under a voice message are white for both sides, and pictures have no bubble.
        if (text or label in (_VOICE, _CALL)) and box.height > self.pane.width / 50:
            is_me = _is_green(self.screenshot, box)
            if is_me != on_the_right and (avatar or not self._is_centred(box)):
                doubt = "its colour and its side disagree"
            elif not avatar and not is_me and self._is_centred(box):
                doubt = "only its colour tells whose it is"
        self.bubbles.append(
            Bubble(
                is_me=is_me,
                text=label or text,
                box=box,
                kind="media" if label else "text",
                sender="" if is_me else name,
                cut_above=cut_above,
                cut_below=cut_below,
                transcribed=transcribed,
                quote=quote,
                time_label=self.label,
                doubt=doubt,
            )
        )
        self.label = ""

    def _content(self, body: Node, is_cut: bool) -> tuple[str, str]:
        """Its words, or else the label of its media."""
        texts = body.texts()
        words = [node.text for node in texts]
        descriptions = [n.description.casefold() for n in body.walk() if n.description != n.text]
        has_picture = any(node.widget == "ImageView" for node in body.walk())
        described = (
            label for label, starts in _MEDIA.items() for d in descriptions if d.startswith(starts)
        )
        label = next(described, "")
        if len(words) == 1 and has_picture and not label:
            if wording.is_call(words[0]) or wording.is_missed_call(words[0]):
                label = _CALL
            elif wording.is_voice_length(words[0]):
                label = _VOICE
        if len(words) > 1 or (words and has_picture and not label):
            label = _VOICE if label == _VOICE else wording.card_label(words, _LINK)
        if not (words or label):
            if not has_picture and (body.widget in ("TextView", "View") or not is_cut):
                raise _Wordless
            label = _PICTURE if has_picture else ""
        if not label:
            return "".join(words), ""
        for node in texts:
            self._discard(node, "text on media")
        return "", label

    def _note(self, node: Node) -> None:
        if labels.is_label(node.text):
            self.label = node.text
        else:
            self._discard(node, "notice")

    def _is_centred(self, box: Box) -> bool:
        return (
            abs((box.left - self.pane.left) - (self.pane.right - box.right))
            <= self.pane.width / 100
        )

    def _discard(self, node: Node, reason: str) -> None:
        self.discards.append(Discard(text=node.text, reason=reason, box=node.box))


def _is_green(screenshot: Image, box: Box) -> bool:
    pixels = np.asarray(screenshot.crop(box).convert("RGB"), dtype=np.int16)
    red, green, blue = np.moveaxis(pixels, 2, 0)
    return bool(((green - np.maximum(red, blue) > 25) & (green > 90)).mean() > 0.4)
