"""Puts a question as the one whom it is about would.

People do not say their own names: "Where did Maya move?" lies nearer to "Hi Maya!" than to "I moved
to Leeds".
"""

import re
from collections.abc import Sequence

from kith.ledger.directory import Directory
from kith.recall import links, periods
from kith.recall import question as questions
from kith.store.database import Transaction
from kith.store.scope import Scope
from kith.store.search_index import Phrase
from kith.text import words
from kith.text.folding import fold

_ASKER = re.compile(r"\b(?:I|[Mm]y)\b|(?<![诉帮])我")
_THEIR = re.compile(r"\b(?:his|her|their)\b")
_THEY = re.compile(r"\b(?:he|she)\b")
_BOTH = re.compile(r"\bI and you\b")


def names_in(db: Transaction, directory: Directory, text: str, scope: Scope) -> Sequence[Phrase]:
    """Those by which the question calls people of the scope, in its order."""
    keys = directory.senders if scope.senders is None else scope.senders
    people = dict.fromkeys(filter(None, (directory.senders[key].person for key in keys)))
    nicknames = links.nicknames(db, directory, text, scope)
    return questions.read(text, people, periods.Named((), [], False), nicknames).names


def reworded(text: str, names: Sequence[Phrase]) -> str:
    """The first to be named is "I", unless the asker comes before. Any other is "you"."""
    is_chinese = bool(words.HAS_HAN.search(text))
    forms = (("我", "我的"), ("你", "你的")) if is_chinese else (("I", "my"), ("you", "your"))
    for place, name in enumerate(names):
        spelling = r"\W*".join(map(re.escape, name))
        matches = [*re.finditer(rf"(?<![a-z]){spelling}('s)?(?![a-z])", fold(text))]
        is_other = place > 0 or bool(matches and _ASKER.search(text, 0, matches[0].start()))
        for match in reversed(matches):
            text = text[: match.start()] + forms[is_other][bool(match[1])] + text[match.end() :]
    return _BOTH.sub("we", _THEY.sub("I", _THEIR.sub("my", text))) if names else text
