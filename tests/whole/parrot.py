"""A stand-in for a model that repeats what it is shown, so that the words reach all it writes."""

import json
import re

from tests.semantic.mock import embeddings

_GROUP_LINE = re.compile(r"^(\d+)\. \(thread [^)]*\) (.*?): (.*)", re.MULTILINE)


def set_up(kith, endpoint):
    for kind, name in (("model", "model_name"), ("embedding", "embedding_model")):
        kith.config.set(f"{kind}_url", endpoint.url)
        kith.config.set(name, "parrot")


def material(request):
    return request["messages"][-1]["content"]


def task(request):
    """The first key of the answer that is asked for."""
    return next(iter(request["response_format"]["json_schema"]["schema"]["properties"]))


def reply(request):
    return embeddings(request) if "input" in request else _ANSWERS[task(request)](material(request))


def _facts(shown):
    said = re.findall(r"^(\d+)\. THEM: (?:I love|我就好) ?(.+)", shown, re.MULTILINE)
    return {"facts": [{"message": int(n), "field": "likes", "value": [it]} for n, it in said]}


def _summary(shown):
    return {"them": " ".join(re.findall(r"THEM: (.*)", shown))[:450], "us": ""}


def _digest(shown):
    said = [(int(n), name, words) for n, name, words in _GROUP_LINE.findall(shown)]
    said = [one for one in said if not one[2].startswith("[")]

    def lines(whose=None):
        theirs = (one for one in said if whose in (None, one[1]))
        return [{"text": f"{name}说「{words}」。", "messages": [n]} for n, name, words in theirs]

    def portrait(name):
        notes = [one | {"section": key} for one in lines(name) for key in ("interests", "events")]
        return {"name": name, "role": "", "jab": "", "bullets": lines(name), "profile": notes}

    return {
        "opening": lines()[:2],
        "topics": [{"emoji": "💬", "title": said[0][2][:20], "sentences": lines()}] if said else [],
        "portraits": list(map(portrait, re.findall(r"^PORTRAY: (.*)", shown, re.MULTILINE))),
    }


def _drafts(shown):
    return {"drafts": [json.loads(re.findall(r'(?m)"(?:[^"\\\n]|\\.)*"$', shown)[-1])[:300]]}


def _statements(shown):
    _, *said = map(json.loads, shown.split("\n"))
    cited = [{"message": one["n"], "speaker": one["speaker"], "quote": one["text"]} for one in said]
    return {"statements": [{"text": one["quote"], "citations": [one]} for one in cited[:8]]}


def _facets(shown):
    said = re.findall(r"^(\d+)\. (.*)", shown, re.MULTILINE)
    goal = {"class": "goal", "key": None}
    return {"facets": [goal | {"message": int(n), "value": t, "quote": t} for n, t in said]}


_ANSWERS = {
    "facts": _facts,
    "them": _summary,
    "topics": _digest,
    "drafts": _drafts,
    "statements": _statements,
    "facets": _facets,
    "ready": lambda shown: {"ready": True},
    "markdown": lambda shown: {"markdown": shown},
}
