"""Judges from an overlap whether a piece and a conversation are one chat.

Joining two chats puts words in the wrong mouth, while failing to join them only repeats a few
lines. So where the evidence is thin, they stay two.
"""

from kith.ledger.overlap import Overlap
from kith.ledger.voices import Voice
from kith.store import accounts
from kith.store.database import Transaction
from kith.text.names import name_key
from kith.text.tokens import width

# From here on, what two sides do not share is more likely deleted than a sign of another chat.
_CONVINCING = 10
# Fewer shared lines may be a greeting and its thanks, or one message posted in two places.
_A_RUN = 3
# Longer than "Yes, sounds good" or "谢谢，新年快乐！", which anyone might answer.
_OWN_WORDS_WIDTH = 28


def is_same_chat(
    db: Transaction,
    overlap: Overlap,
    voices: list[Voice],
    *,
    same_label: bool | None,
    same_import: bool,
) -> bool:
    """`same_label` says whether title and kind agree, and is None where they are not known."""
    matched = overlap.matched
    fewer, more = sorted((overlap.only_stored, overlap.only_incoming))
    if not matched or fewer * 2 > matched or _CONVINCING > matched <= more:
        return False
    if same_label is False and matched < _A_RUN:
        return False
    members = {a.id: a for a in accounts.in_conversation(db, overlap.conversation_id)}
    others = {
        sender.id: {name_key(sender.name), account.external_id or name_key(sender.name)}
        for sender in overlap.senders.values()
        if (account := members.get(sender.account_id or 0)) and account.person_id != accounts.ME
    }
    theirs = [
        (not others[sender_id].isdisjoint({name_key(voice.name), voice.id}), count)
        for voice, votes in overlap.votes.items()
        for sender_id, count in votes.items()
        if sender_id in others
    ]
    if theirs and not any(same_name for same_name, _ in theirs):
        telling = [text for sender_id in others for text in overlap.distinctive.get(sender_id, ())]
        count = sum(count for _, count in theirs)
        return _is_renamed(overlap, count, telling, same_import) and (
            not more or matched >= _CONVINCING
        )
    if theirs and matched >= _A_RUN:
        return True
    if same_label is not None:
        return same_label
    # A greeting that I sent to a hundred customers at once is in a hundred chats.
    return (bool(theirs) or not more) and _have_the_same_people(overlap, voices, others)


def _is_renamed(overlap: Overlap, their_lines: int, telling: list[str], same_import: bool) -> bool:
    """Whether others, who go by different names, said too much alike to be different people."""
    matched = overlap.matched
    if matched < _A_RUN:
        is_their_own = sum(map(width, telling)) >= _OWN_WORDS_WIDTH
        return matched == 2 and is_their_own and not same_import and not overlap.shifts
    is_strong = len(telling) >= 2 or (matched >= 2 * _A_RUN and their_lines >= 2)
    if not overlap.shifts.written_alike:
        return is_strong and matched >= 5
    if same_import:  # Nobody is renamed between two files of one export.
        return is_strong
    return is_strong or bool(telling) or (their_lines >= 2 and overlap.share_a_beginning)


def _have_the_same_people(
    overlap: Overlap, voices: list[Voice], others: dict[int, set[str]]
) -> bool:
    stored = {min(handles) for handles in others.values()}
    known = {handle: min(handles) for handles in others.values() for handle in handles}
    mine = {name_key(one.name) for one in overlap.senders.values() if one.id not in others}
    incoming = {
        known.get(voice.id or "") or known.get(name_key(voice.name)) or name_key(voice.name)
        for voice in voices
        if voice.is_somebody and (name_key(voice.name) not in mine or name_key(voice.name) in known)
    }
    fewer, more = sorted((stored, incoming), key=len)
    if not fewer or fewer == more:
        return True
    # One person and a group that they are in: a short part of the group, or our own chat?
    shared = len(fewer & more)
    return shared * 2 > len(fewer) and (shared >= 2 or overlap.matched >= 2)
