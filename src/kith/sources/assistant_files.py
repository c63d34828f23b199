"""The four JSON files of wechat-assistant: which one a document is, and what is wrong with it."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

from kith.errors import InputError
from kith.sources import json_document, limits
from kith.sources.json_shapes import (
    Shape,
    array_of,
    is_number,
    map_of,
    one_of,
    or_null,
    record,
    shown,
    value_that,
)
from kith.types import AssistantFile, Violation

BUILT_IN_INTENTS = ("schedule", "meeting", "question", "request", "greeting", "thanks", "confirm")
#: What each mode of the analyser but `analyze` writes alone.
MODE_FIELDS = frozenset({"keywords", "intents", "sentiment", "requirements"})

_CLOCK = re.compile(r"(?:[01][0-9]|2[0-3]):[0-5][0-9]|")
_PERCENT_SLACK = 0.5


def _is_timestamp(value: object) -> bool:
    try:
        return isinstance(value, str) and bool(datetime.fromisoformat(value))
    except ValueError:
        return False


_TEXT = value_that(lambda value: isinstance(value, str), "a string")
_WORDS = value_that(lambda value: isinstance(value, str) and value, "a string that is not empty")
_FLAG = value_that(lambda value: isinstance(value, bool), "true or false")
_COUNT = value_that(lambda value: type(value) is int and value >= 0, "a non-negative integer")
_NUMBER = value_that(is_number, "a number")
_SHARES = map_of(value_that(lambda value: is_number(value) and 0 <= value <= 100, "from 0 to 100"))
_TIMESTAMP = value_that(_is_timestamp, "a time like 2026-04-18T09:30:00")
_TIME = value_that(lambda value: isinstance(value, str) and _CLOCK.fullmatch(value), "HH:mm or ''")
_STATUS = one_of("success", "error")

_CHAT_RECORDS = record(
    {
        "status": _STATUS,
        "contact": _TEXT,
        "count": _COUNT,
        "timestamp": _TIMESTAMP,
        "messages": array_of(
            record({"content": _WORDS, "is_from_me": _FLAG}, time=_TIME, contact=_TEXT)
        ),
    }
)
_SAMPLE = record(
    {"input": _WORDS}, output=_TEXT, intent=_TEXT, tags=array_of(_TEXT), added_at=_TIMESTAMP
)
_KNOWLEDGE_BASE = record(
    {},
    samples=array_of(_SAMPLE),
    intents=map_of(
        record({"patterns": array_of(_WORDS, may_be_empty=False)}, responses=array_of(_TEXT))
    ),
    templates=map_of(array_of(record({"content": _TEXT}, added_at=_TIMESTAMP))),
    created_at=or_null(_TIMESTAMP),
    updated_at=or_null(_TIMESTAMP),
)
_ANALYSIS_PARTS: dict[str, Shape] = {
    "status": _STATUS,
    "timestamp": _TIMESTAMP,
    "keywords": array_of(record({"word": _WORDS, "score": _NUMBER})),
    "frequency": record(
        {},
        time_distribution=map_of(_COUNT),
        contact_frequency=map_of(_COUNT),
        total_messages=_COUNT,
    ),
    "intents": record({}, distribution=map_of(_COUNT), percentages=_SHARES),
    "sentiment": record({}, positive=_COUNT, negative=_COUNT, neutral=_COUNT, percentages=_SHARES),
    "requirements": array_of(
        record({"type": _TEXT, "content": _TEXT}, source=_TEXT, contact=_TEXT)
    ),
    "interaction_pattern": record(
        {}, total_exchanges=_COUNT, avg_exchange_length=_NUMBER, longest_exchange=_COUNT
    ),
    "insights": array_of(_TEXT),
}
_CANDIDATE = record(
    {"text": _TEXT},
    source=_TEXT,
    type=_TEXT,
    confidence=value_that(lambda value: is_number(value) and 0 <= value <= 1, "from 0 to 1"),
)
_AUDIT_RESULT = record(
    {"decision": one_of("approve", "modify", "reject")},
    request_id=_TEXT,
    selected_reply=or_null(_TEXT),
    ready_to_send=_FLAG,
    sent_at=or_null(_TIMESTAMP),
    timestamp=_TIMESTAMP,
)
_REQUEST = record(
    {"id": _WORDS, "candidates": array_of(_CANDIDATE)},
    timestamp=_TIMESTAMP,
    contact=_TEXT,
    input_message=_TEXT,
    status=_TEXT,
    audit_result=or_null(_AUDIT_RESULT),
)


def load(path: Path) -> Any:
    try:
        if path.stat().st_size > limits.WHOLE_FILE_BYTES:
            cause = f"larger than the limit of {limits.WHOLE_FILE_BYTES // 2**20} MB"
            raise InputError(cause, file=str(path))
        content = path.read_bytes()
        text = content.decode(json.detect_encoding(content))
        return json.loads(json_document.without_half_characters(text))
    except OSError as error:
        raise InputError((error.strerror or "cannot be read").lower(), file=str(path)) from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"not valid JSON ({error.msg})", file=str(path), place=place) from None
    except UnicodeError:
        raise InputError("not Unicode text; save it again as UTF-8", file=str(path)) from None
    except (RecursionError, ValueError):
        raise InputError("nested too deeply, or a number is too long", file=str(path)) from None


def kind_of(document: object) -> AssistantFile | None:
    """By its keys, of which a faulty file may lack some."""
    if isinstance(document, list):
        marks = {"candidates", "input_message", "audit_result"}
        is_history = any(isinstance(one, dict) and marks & one.keys() for one in document)
        return "reply_history" if is_history or not document else None
    keys = document.keys() if isinstance(document, dict) else set()
    if "messages" in keys or keys >= {"contact", "count"}:
        return "chat_records"
    if keys & {"samples", "templates"}:
        return "knowledge_base"
    if "intents" in keys and not _object(document, "intents").keys() & {"distribution"}:
        return "analysis" if "total_messages" in keys else "knowledge_base"
    return "analysis" if keys & {"total_messages", "interaction_pattern", *MODE_FIELDS} else None


def violations(document: object, kind: AssistantFile) -> list[Violation]:
    if kind == "chat_records":
        return list(_CHAT_RECORDS(document, "$"))
    if kind == "knowledge_base":
        return [*_KNOWLEDGE_BASE(document, "$"), *_undefined_intents(document)]
    if kind == "reply_history":
        return [*array_of(_REQUEST)(document, "$"), *_faulty_audits(document)]
    fields = _object(document).keys() - {"status", "file_saved"}
    is_one_mode = len(fields) == 1 and fields <= MODE_FIELDS
    shape = record({} if is_one_mode else {"total_messages": _COUNT}, **_ANALYSIS_PARTS)
    return [*shape(document, "$"), *_wrong_sums(document)]


def warnings(document: object, kind: AssistantFile) -> list[Violation]:
    """What is odd, but breaks no rule."""
    found = []
    count, messages = map(_object(document).get, ("count", "messages"))
    if kind == "chat_records" and type(count) is int and isinstance(messages, list):
        if count != len(messages):
            found.append(("$.count", f"says {count}, but there are {len(messages)} messages"))
    elif kind == "knowledge_base":
        for index, sample in _objects(_object(document).get("samples")):
            if not sample.get("output"):
                found.append((f"$.samples[{index}].output", "is empty, so there is no reply"))
    elif kind == "reply_history":
        seen: Counter[str] = Counter()
        for index, request in _objects(document):
            seen[key := str(request.get("id"))] += 1
            if "id" in request and seen[key] > 1:
                found.append((f"$[{index}].id", "is also the id of an earlier request"))
            if request.get("status") == "pending_audit" and request.get("audit_result"):
                found.append((f"$[{index}].status", "is pending, but the audit_result counts"))
    return [Violation(path=path, message=message) for path, message in found]


def _object(value: object, *keys: str) -> dict[str, Any]:
    """The object at that path, or an empty one: its absence is reported elsewhere."""
    if not isinstance(value, dict):
        return {}
    return _object(value.get(keys[0]), *keys[1:]) if keys else value


def _objects(array: object) -> Iterator[tuple[int, dict[str, Any]]]:
    items = enumerate(array if isinstance(array, list) else ())
    return ((index, one) for index, one in items if isinstance(one, dict))


def _undefined_intents(document: object) -> Iterator[Violation]:
    defined = {*_object(document, "intents"), *BUILT_IN_INTENTS, "general"}
    for index, sample in _objects(_object(document).get("samples")):
        if isinstance(intent := sample.get("intent"), str) and intent not in defined:
            message = f"{shown(intent)} is neither a built-in intent nor a key of $.intents"
            yield Violation(path=f"$.samples[{index}].intent", message=message)


def _wrong_sums(document: object) -> Iterator[Violation]:
    total = _object(document).get("total_messages")
    for part in ("intents", "sentiment"):
        shares = _object(document, part).get("percentages")
        if (
            not isinstance(shares, dict)
            or total == 0
            or (total is None and not any(shares.values()))
        ):
            continue
        numbers = [one for one in shares.values() if is_number(one) and abs(one) < 1e9]
        if len(numbers) == len(shares) and round(abs(sum(numbers) - 100), 6) > _PERCENT_SLACK:
            message = f"must sum to 100 ± {_PERCENT_SLACK}, but sum to {sum(numbers):g}"
            yield Violation(path=f"$.{part}.percentages", message=message)


def _faulty_audits(document: object) -> Iterator[Violation]:
    for index, request in _objects(document):
        result, path = _object(request, "audit_result"), f"$[{index}].audit_result"
        if "id" in request and result.get("request_id", request["id"]) != request["id"]:
            yield Violation(path=f"{path}.request_id", message="must equal the request's id")
        if result.get("decision") == "reject" and result.get("ready_to_send") is True:
            yield Violation(path=f"{path}.ready_to_send", message="must be false after a reject")
        elif result.get("ready_to_send") is True and not result.get("selected_reply"):
            yield Violation(path=f"{path}.selected_reply", message="must hold the text to send")
