"""Reads the words at each place of a layout."""

import re
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from kith.screens.images import check_size
from kith.screens.pixels import glyphs, ocr, prose, wording
from kith.screens.pixels.arrangement import layout_of
from kith.screens.pixels.bitmap import Array, Bitmap, crop, grown
from kith.screens.pixels.places import Layout, Place
from kith.screens.pixels.prose import ReadLine
from kith.screens.pixels.surroundings import CUT, read_surroundings
from kith.screens.screen import Bubble, Discard, Screen, Title
from kith.sources.wechat_text import split_leading_quote

_LABELS = {"voice": "[语音]", "picture": "[图片]", "sticker": "[表情]"}
_CALL, _LINK, _TRANSFER = "[通话]", "[链接]", "[转账]"
#: Below this a line in a bubble is noise. A title needs more, since a wrong name stops a capture.
_LEAST_CONFIDENCE, _LEAST_TITLE_CONFIDENCE = 0.35, 0.8
#: A name that was blurred on purpose is fainter, and could be read as another.
_LEAST_TITLE_CONTRAST = 100
#: In pixels. A desktop at 100% has 14, and at 10 a 5 is often read as an S.
_LEAST_SURE_EM = 11.5
_DASHES = re.compile(r"[-—–_ ]{6,}")


def read(image: Image.Image) -> Screen:
    """Raises `NotAChatError` for an image that shows no chat."""
    check_size(image)
    bitmap = Bitmap(image)
    layout = layout_of(bitmap)
    around = read_surroundings(bitmap, layout)
    reader = _PlaceReader(layout.em, _measure(layout), around.discards)
    bubbles = []
    label = ""
    for index, place in enumerate(layout.bubbles):
        label = around.time_labels.get(index, label)
        if bubble := reader.bubble(place):
            sender = "" if bubble.is_me else around.senders.get(index, "")
            quote = around.quotes.get(index, bubble.quote)
            bubbles.append(replace(bubble, sender=sender, quote=quote, time_label=label))
            label = ""
    title = _title(bitmap, layout)
    return Screen(
        title=title,
        bubbles=tuple(_with_lone_marks_settled(bubbles, title)),
        discards=tuple(sorted(around.discards, key=lambda discard: discard.box.top)),
        pane=layout.pane,
        shows_beginning=around.shows_beginning,
        has_small_text=layout.em < _LEAST_SURE_EM,
    )


@dataclass(frozen=True, slots=True)
class _PlaceReader:
    em: float
    measure: float
    discards: list[Discard]

    def bubble(self, place: Place) -> Bubble | None:
        bubble = Bubble(
            is_me=place.is_me,
            text=_LABELS.get(place.form, ""),
            box=place.box,
            kind="media",
            cut_above=place.cut_above,
            cut_below=place.cut_below,
            doubt=place.doubt,
        )
        if bubble.text:
            return bubble
        lines = self._lines(place)
        if place.kind == "media":
            self._discard(lines, "text on a card")
            otherwise = _TRANSFER if place.form == "payment" else _LINK
            return replace(bubble, text=wording.card_label([text for text, _ in lines], otherwise))
        if place.form == "transcript":
            lines = [line for line in lines if not wording.is_transcript_mark(line.text)]
        elif len(lines) == 1 and (label := self._sign_label(lines[0], place)):
            self._discard(lines, "length of a voice message" if label != _CALL else "call")
            return replace(bubble, text=label)
        if lines:
            text, quote = split_leading_quote(prose.joined(lines, self.measure, self.em))
            transcribed = place.form == "transcript"
            return replace(bubble, kind="text", text=text, quote=quote, transcribed=transcribed)
        if place.form == "transcript" and not place.cut_above:
            return replace(bubble, text=_LABELS["voice"])
        # A whole bubble with nothing legible in it holds emoji.
        return None if bubble.partial else replace(bubble, text=_LABELS["sticker"])

    def _lines(self, place: Place) -> list[ReadLine]:
        assert place.contents
        lines: list[ReadLine] = []
        self._discard([ReadLine("", box) for box in place.contents.emoji], "emoji")
        for line in place.contents.lines:
            if line.is_cut:
                self._discard([ReadLine("", line.box)], CUT)
                continue
            text, confidence = _read_line(line.picture, self.em)
            if _DASHES.fullmatch(text) and lines and lines[-1].text.endswith("」"):
                text = "- - - - -"
            if text and confidence >= _LEAST_CONFIDENCE:
                level = [
                    box
                    for box in place.contents.emoji
                    if box.top < line.box.bottom - 2 < box.bottom
                ]
                right = max(box.right for box in (line.box, *level))
                left = min(box.left for box in (line.box, *level))
                lines.append(ReadLine(text, line.box._replace(left=left, right=right)))
            else:
                self._discard([ReadLine(text, line.box)], "illegible")
        return lines

    def _sign_label(self, line: ReadLine, place: Place) -> str:
        """The label of a call, or of a voice message whose sign was not made out."""
        ems = line.box.width / self.em
        has_sign = place.contents is not None and place.contents.has_call_sign
        if wording.is_call(line.text) or (has_sign and wording.is_missed_call(line.text)):
            return _CALL
        if wording.is_voice_length(line.text) and 1.6 < ems < 4.5:
            return _LABELS["voice"]
        return ""

    def _discard(self, lines: list[ReadLine], reason: str) -> None:
        self.discards.extend(Discard(text=text, reason=reason, box=box) for text, box in lines)


def _read_line(picture: Array, em: float) -> tuple[str, float]:
    if dots := glyphs.dots(picture, em):
        return dots, 1
    words = ocr.recognise(picture)
    text = re.sub("/?∥/?", "//", glyphs.with_spaces(words, picture, em))
    return text, words.confidence


def _measure(layout: Layout) -> float:
    """The width at which lines wrap: that of the longest, unless all are short."""
    widths = [
        max(line.box.right for line in lines) - min(line.box.left for line in lines)
        for place in layout.bubbles
        if place.kind == "text" and place.contents and (lines := place.contents.lines)
    ]
    return max([min(0.48 * layout.pane.width, 18 * layout.em), *widths])


def _title(bitmap: Bitmap, layout: Layout) -> Title:
    if layout.title is None:
        return Title(state="absent")
    if not layout.title_has_writing:
        return Title(state="blank", box=layout.title)
    box = grown(layout.title, 0.22 * layout.em)
    box = box._replace(left=max(0, box.left), top=max(0, box.top))
    picture = crop(bitmap.luma, box)
    strength = np.abs(picture - np.median(picture))
    if strength.max() < _LEAST_TITLE_CONTRAST:
        return Title(state="unreadable", box=box)
    drawn = 255 - strength * 255 / strength.max()
    text, confidence = _read_line(
        drawn.astype(np.uint8), min(layout.title.height / 0.95, 1.1 * layout.em)
    )
    if wording.is_time_label(text) and ":" in text:
        return Title(state="absent")
    if (
        confidence < _LEAST_TITLE_CONFIDENCE
        or not re.search(r"\w", text)
        or wording.is_typing(text)
    ):
        return Title(state="unreadable", box=box)
    name, members = wording.without_members(prose.closed_up(text.lstrip("<〈‹← ")))
    return Title(state="read", text=name, members=members, box=box)


def _with_lone_marks_settled(bubbles: list[Bubble], title: Title) -> list[Bubble]:
    """？ and ? look alike, so a bubble of nothing else follows the language of the chat."""
    typed = [bubble.text for bubble in bubbles if bubble.kind == "text"]
    chinese = prose.has_chinese("".join(typed) + title.text)
    marks = str.maketrans("?!", "？！") if chinese else str.maketrans("？！", "?!")
    return [
        bubble
        if bubble.text.strip("?？!！")
        else replace(bubble, text=bubble.text.translate(marks))
        for bubble in bubbles
    ]
