"""Compares a screen as it was read with what the shot truly shows."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher

from kith.screens.pixels.bitmap import share_inside


@dataclass
class Score:
    """A cut message may be missed, but what is read of it must be true."""

    bubbles: int = 0
    #: Found, given to the right side, and not held for review.
    right_speakers: int = 0
    characters: int = 0
    wrong_characters: int = 0
    #: Given as a message, or as a message's words, without being that.
    invented: int = 0
    #: A line for each of the above, and for each wrong label, name, quote, cut or title.
    faults: list[str] = field(default_factory=list)

    def add(self, shot, screen):
        unmatched = list(screen.bubbles)
        for seen in shot.visible:
            bubble = next((b for b in unmatched if _overlap(b.box, seen.box) > 0.5), None)
            if bubble:
                unmatched.remove(bubble)
                self._compare(seen, bubble, shot)
            elif not seen.partial:
                self.bubbles += 1
                self._count(seen.text if _is_worded(seen) else "", "")
                self.faults.append(f"missed: {seen.text!r}")
        self.invented += len(unmatched)
        self.faults += [f"invented: {bubble.text!r} at {bubble.box}" for bubble in unmatched]
        title = ("", None) if shot.look.cropped else (shot.chat.title, shot.chat.members)
        self._check("title", title, (screen.title.text, screen.title.members))
        return self

    def _compare(self, seen, bubble, shot):
        message = seen.message
        self.bubbles += 1
        speaker = self._check("speaker", (message.is_me, ""), (bubble.is_me, bubble.doubt))
        self.right_speakers += speaker
        if bubble.kind == "text" and not _is_worded(seen):
            self.invented += 1
            self.faults.append(f"invented: {bubble.text!r} from {seen.text}")
        elif seen.partial:
            self._check("cut", True, bubble.partial)
            if bubble.kind == "text":
                self._count(_nearest_part(message.words, bubble.text), bubble.text)
        elif _is_worded(seen):
            self._count(seen.text, bubble.text)
        else:
            self._check("label", seen.text, bubble.text)
        # Labels, names and quotes near the pane's edge may be hidden.
        room = shot.look.px(110)
        if seen.box.top - shot.pane.top > room:
            self._check("sender", _packed(message.sender), _packed(bubble.sender))
            self._check("time", _packed(message.time_label), _packed(bubble.time_label))
        if shot.pane.bottom - seen.box.bottom > room / 2 and not seen.partial:
            self._check("quote", message.quote is not None, bubble.quote is not None)
            self._check("transcribed", message.kind == "transcribed", bubble.transcribed)

    def _check(self, what, true, read):
        if true != read:
            self.faults.append(f"{what}: {read!r} for {true!r}")
        return true == read

    def _count(self, true, read):
        """Spaces, line breaks and the width of punctuation all count."""
        self.characters += len(true)
        edits = SequenceMatcher(None, true, read, autojunk=False).get_opcodes()
        self.wrong_characters += sum(
            max(end - start, read_end - read_start)
            for kind, start, end, read_start, read_end in edits
            if kind != "equal"
        )
        if read:
            self._check("text", true, read)


def _is_worded(seen):
    return seen.message.kind in ("text", "transcribed")


def _overlap(one, other):
    return max(share_inside(one, other), share_inside(other, one))


def _packed(text):
    return "".join(text.split())


def _nearest_part(whole, part):
    """The stretch of the message that a partial reading stands for."""
    blocks = SequenceMatcher(None, whole, part, autojunk=False).get_matching_blocks()[:-1]
    if part in whole or not blocks:
        return part if blocks else whole
    longest = max(blocks, key=lambda block: block.size)
    start = max(0, longest.a - longest.b)
    return whole[start : start + len(part)]
