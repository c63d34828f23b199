"""What others call a member, where that can mean nobody else."""

import re
from collections import defaultdict

from kith.groups.roster import Member
from kith.groups.threads.addressing import han_forms
from kith.groups.writing.checks import Checks
from kith.text.names import name_key

_MENTION = re.compile(r"(?<![A-Za-z0-9])@([^\s@,，:：。]{2,20})")


def observed(checks: Checks) -> dict[Member, list[str]]:
    members = checks.stretch.roster.members.values()
    borne = [name_key(name) for one in members for name in one.names]
    forms = {one: {form for name in one.names for form in han_forms(name)} for one in members}
    bearers: defaultdict[str, set[Member]] = defaultdict(set)
    for member, theirs in forms.items():
        for form in theirs:
            bearers[form].add(member)
    used: dict[str, Member] = {}
    for said in checks.stretch.said:
        mentions = _MENTION.findall(said.words) if "@" in said.words else []
        linked = said.answers.member if said.answers and said.row.reply_to else None
        called = (
            said.addressed[0] if len(said.addressed) == 1 else None if said.addressed else linked
        )
        if called is None or not said.words:
            continue
        spoken = [form for form in sorted(forms[called]) if form in said.words]
        for name in (*spoken, *(mentions if len(mentions) == 1 else ())):
            bearers[name].add(called)
            used[name] = called
    found: defaultdict[Member, list[str]] = defaultdict(list)
    for name, member in used.items():
        is_own = len(bearers[name]) == 1 and not any(name_key(name) in one for one in borne)
        if is_own and checks.discretion.allows_quote(name, True):
            found[member].append(name)
    return found
