"""Every reader of outside input, with its seeds. Each must give a result or a `KithError`."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple, get_args

import msgspec
from PIL import Image

from kith.errors import KithError
from kith.models.completion import read_completion
from kith.models.faults import fault_of
from kith.screens import images, labels
from kith.screens.android import chat_views, tree
from kith.types import ChartType, LiveMessage
from tests.fuzz import seeds
from tests.fuzz.bench import DAY, GROUP, NOW, PERSON, Bench, Seed
from tests.sources.support import read as read_export


class Target(NamedTuple):
    seeds: Callable[[Bench], Iterable[Seed]]
    #: Gives the calls to make, so that one's refusal does not spare the others.
    calls: Callable[[Bench, Seed], Iterable[Callable[[], object]]]


def outcomes(bench, target, seed):
    """Each call's result as the front ends would send it, or its refusal."""
    found = []
    with bench.trying(seed):
        for call in target.calls(bench, seed):
            try:
                found.append(msgspec.json.encode(call()))
            except KithError as refusal:
                found.append(refusal)
    return found


def _export(bench, seed):
    bench.file()
    yield lambda: [reading for _, reading in read_export(bench.folder / "in").pairs]


def _import(bench, seed):
    kith = bench.kith_with_the_file()
    given = bench.folder / seed.name.split("/")[0]
    yield lambda: kith.imports.add(given, observer=True, day="2025-03-14")
    yield lambda: (list(kith.messages.list()), kith.people.list(), kith.conversations.list())


def _pack(bench, seed):
    yield from _import(bench, seed)
    for person in bench.kith.people.list(name=PERSON):
        yield lambda key=person.id: bench.kith.contacts.received(key)
        yield lambda key=person.id: bench.kith.contacts.handover(key)
        yield lambda key=person.id: bench.kith.contacts.context(key)
        yield lambda key=person.id: bench.kith.brief(key)


def _image(bench, seed):
    yield lambda: images.load(seed.content, seed.name).taken


def _views(bench, seed):
    root = tree.parse(seed.content.decode(errors="replace"))
    yield lambda: root and chat_views.read(root, Image.new("RGB", (393, 852), "white"))


def _time(bench, seed):
    kith, text = bench.kith, seed.text
    yield lambda: labels.is_label(text) and labels.resolve(labels.Label(text, NOW))
    yield lambda: kith.messages.add(PERSON, LiveMessage(text="好", timestamp=text))
    yield lambda: kith.search("好", since=text, until=text)
    yield lambda: kith.replies.due(on=text)
    yield lambda: kith.preferences.list(at=text)
    yield lambda: kith.groups.prepare(GROUP, last=text)


def _query(bench, seed):
    kith, text = bench.kith, seed.text
    yield lambda: kith.search(text)
    yield lambda: kith.recall(text, explain=True)
    yield lambda: kith.brief(PERSON, about=text)
    yield lambda: kith.style.similar(text)
    yield lambda: kith.kb.query(text)
    yield lambda: kith.search("好", person=text)
    yield lambda: kith.search("好", conversation=text)
    yield lambda: kith.search("好", platform=text)


def _condition(bench, seed):
    field, _, value = seed.text.replace(">", "=").replace("<", "").rpartition("=")
    yield lambda: bench.kith.contacts.cards(where=[seed.text])
    yield lambda: bench.kith.contacts.set(PERSON, field.rstrip("="), value)


def _message(bench, seed):
    kith, text = bench.kith, seed.text
    for chat, is_me in ((PERSON, False), (PERSON, True)):
        yield lambda c=chat, me=is_me: kith.messages.add(c, LiveMessage(text=text, is_me=me))
    yield lambda: kith.contacts.card(PERSON)
    yield lambda: kith.contacts.card(PERSON, schema="personal")
    yield lambda: kith.preferences.observe(text)
    yield lambda: kith.groups.check_privacy([text], roast=True)
    yield lambda: kith.insights.analyse(person=PERSON)
    yield lambda: kith.style.check(text)
    yield lambda: kith.recall(text)
    yield lambda: kith.replies.generate(PERSON, text, drafts=text)
    yield lambda: kith.replies.due(on="2025-05-20")


def _group_message(bench, seed):
    said = ((name, words) for words in (seed.text, "为什么？") for name in ("阿凯", "小满", "Bo"))
    rows = [{"sender": name, "text": words, "timestamp": seeds.WHEN} for name, words in said]
    yield lambda: bench.kith.imports.add(json.dumps(rows).encode(), me="Bo")
    for chat in bench.kith.conversations.list():
        if chat.platform not in ("wechat", "whatsapp", "assistant", "mcp"):
            options = {"out": bench.out, "version": "both", "html": True, "portraits": 1}
            yield lambda c=chat.id, o=options: bench.kith.groups.digest(c, since="2025-03-14", **o)


def _schema(bench, seed):
    kith = bench.kith_with_the_file()
    yield lambda: kith.contacts.cards(schema="weddings")
    yield lambda: kith.contacts.describe("weddings")
    yield lambda: kith.jobs.prepare(schema="weddings", limit=1)


def _home_file(bench, seed):
    kith = bench.kith_with_the_file()
    yield kith.preferences.rebuild
    yield kith.preferences.prompt
    yield lambda: kith.brief(PERSON)
    yield lambda: kith.config.set("name", "林舟")


def _group_file(bench, seed):
    kith = bench.kith_with_the_file()
    yield lambda: kith.groups.backfill(GROUP, out=bench.out)
    yield lambda: kith.groups.digest(GROUP, out=bench.out)
    yield lambda: kith.groups.digest(GROUP, out=bench.out, version="both", portraits=1, **DAY)
    yield lambda: kith.groups.exclude("阿凯")


def _members(bench, seed):
    yield lambda: bench.kith.groups.backfill(GROUP, out=bench.out, members=bench.file())


def _knowledge(bench, seed):
    kith, file = bench.kith, bench.file()
    yield lambda: kith.insights.validate(file)
    yield lambda: (kith.kb.query("多少钱", file=file), kith.kb.stats(file=file))
    yield lambda: (kith.kb.learn("在吗", "在的", file=file), kith.kb.list(file=file))
    yield lambda: (kith.kb.import_file(file), kith.kb.list(), kith.kb.export("again.json"))
    yield lambda: kith.replies.generate(PERSON, "这个多少钱")


def _reply_history(bench, seed):
    kith, file = bench.kith, bench.file()
    yield lambda: kith.insights.validate(file)
    yield lambda: (kith.replies.import_file(file), kith.replies.list())
    yield lambda: (kith.replies.export("again.json"), kith.replies.due())


def _analysis(bench, seed):
    kith, file = bench.kith, bench.file()
    yield lambda: kith.insights.validate(file)
    for kind in CHARTS:
        yield lambda kind=kind: kith.insights.chart(file, kind, f"{kind}.svg")


def _linkedin(bench, seed):
    yield lambda: bench.kith.preferences.profile.linkedin(bench.file())


def _hook(bench, seed):
    yield lambda: bench.kith.preferences.hook(seed.content.decode(errors="replace"))


def _agents_answer(bench, seed):
    kith, answer = bench.kith, None
    with suppress(ValueError, RecursionError):
        answer = json.loads(seed.content)
    if not isinstance(answer, dict):
        return
    if seed.name == "digest":
        job = kith.groups.prepare(GROUP, **DAY).jobs[0]
        yield lambda: kith.groups.submit(job.job_id, answer)
        yield lambda: kith.groups.digest(GROUP, out=bench.out, html=True, **DAY)
    elif seed.name == "facets":
        job = kith.preferences.readers.prepare()["jobs"][0]
        yield lambda: kith.preferences.readers.submit(job["job_id"], answer)
        yield kith.preferences.rebuild
    else:
        job = kith.jobs.prepare(seed.name, person=PERSON).jobs[0]
        yield lambda: kith.jobs.submit(job.job_id, answer)
        yield lambda: kith.contacts.context(PERSON)


def _models_answer(bench, seed):
    message = {"content": seed.content.decode(errors="replace")}
    with bench.answering(json.dumps({"choices": [{"message": message}]}).encode()) as kith:
        yield {
            "ask": lambda: kith.ask("王姐的预算加到多少"),
            "drafts": lambda: kith.replies.generate(PERSON, "这个多少钱"),
            "digest": lambda: kith.groups.digest(GROUP, out=bench.out, **DAY),
            "facets": kith.preferences.readers.reflect,
        }.get(seed.name, lambda: kith.jobs.refresh(person=PERSON))


def _completion(bench, seed):
    yield lambda: str(read_completion(seed.content)[1])
    yield lambda: fault_of(400, seed.content).name


def _made(*patterns):
    return lambda bench: bench.seeds(*patterns)


def _given(listed):
    return lambda bench: listed() if callable(listed) else listed


CHARTS = get_args(ChartType)
TARGETS = {
    "export": Target(_given(seeds.exports), _export),
    "import": Target(lambda bench: [*seeds.exports(), *bench.seeds("export.jsonl")], _import),
    "pack": Target(_made("pack.json"), _pack),
    "image": Target(_given(seeds.images), _image),
    "views": Target(_given(seeds.views), _views),
    "time": Target(_given(seeds.TIMES), _time),
    "query": Target(_given(seeds.QUERIES), _query),
    "condition": Target(_given(seeds.CONDITIONS), _condition),
    "message": Target(_given(seeds.MESSAGES), _message),
    "group-message": Target(_given(seeds.MESSAGES), _group_message),
    "schema": Target(_given(seeds.SCHEMAS), _schema),
    "home-file": Target(_made("home/*.json", "home/*.md"), _home_file),
    "group-file": Target(_made("home/digests/**/*.*"), _group_file),
    "extend": Target(_given(seeds.EXTEND), _group_file),
    "members": Target(_given(seeds.MEMBERS), _members),
    "knowledge": Target(_made("kb_data.json"), _knowledge),
    "reply-history": Target(_made("reply_history.json"), _reply_history),
    "analysis": Target(_made("analysis.json"), _analysis),
    "linkedin": Target(_given(seeds.LINKEDIN), _linkedin),
    "hook": Target(_given(seeds.HOOKS), _hook),
    "agents-answer": Target(_given(seeds.AGENTS_ANSWERS), _agents_answer),
    "models-answer": Target(_given(seeds.MODELS_ANSWERS), _models_answer),
    "completion": Target(_given(seeds.COMPLETIONS), _completion),
}
