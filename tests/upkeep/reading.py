"""Reads out all that a home stores. What rules work out is left aside, since rules may improve."""

import hashlib
import json

import msgspec


def everything(kith):
    people, captures = kith.people.list(), kith.captures.log()
    cards = [kith.contacts.card(one.id) for one in people if not one.is_me]
    facets = kith.preferences.list(everything=True).facets
    found = {
        "settings": {"timezone": kith.config.get().timezone},
        "messages": list(kith.messages.list()),
        "people": people,
        "conversations": kith.conversations.list(),
        "imports": kith.imports.list(),
        "erasures": kith.erase.list(),
        "found": {
            words: sorted(one.id for one in kith.search(words).results)
            for words in ("ferry", "火锅", "椰糠", "zinc")
        },
        "facts": [
            [card.person, field, fact.value, fact.origin, fact.evidence]
            for card in cards
            for field, fact in card.facts.items()
            if fact.origin != "rule"
        ],
        "verdicts": [kith.contacts.verdicts(one.id) for one in people if not one.is_me],
        "captures": [kith.captures.get(one.id) for one in captures],
        "preferences": sorted(
            [one.facet_class, one.key, one.value, one.user_state]
            for one in facets
            if one.user_state != "auto"
        ),
        "samples": kith.kb.list(),
        "requests": [kith.replies.get(one.id) for one in kith.replies.list().requests],
        "exclusions": kith.groups.excluded(),
        "files": {
            path.relative_to(kith.home).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
            for place in ("digests", "schemas")
            for path in sorted((kith.home / place).rglob("*"))
            if path.is_file()
        },
    }
    return json.loads(msgspec.json.encode(found))
