"""JSON-RPC 2.0 for the preferences, under the names of OpenHuman's learning module."""

import logging
from collections.abc import Callable
from typing import Any

import msgspec
from anyio import to_thread
from fastapi import APIRouter, Request, Response

from kith.api.kith import Kith
from kith.errors import KithError
from kith.types import FacetClass
from kith.web import logs
from kith.web.programs.routing import Caller, as_json
from kith.web.statuses import kind_of

PREFIX = "openhuman.learning_"
_MOST_CALLS = 50
_PARSE_ERROR, _INVALID_REQUEST, _NO_METHOD = -32700, -32600, -32601
_INVALID_PARAMS, _INTERNAL_ERROR, _SERVER_ERROR = -32602, -32603, -32000

routes = APIRouter(include_in_schema=False)


class _None(msgspec.Struct, forbid_unknown_fields=True):
    pass


class _OfClass(_None):
    facet_class: FacetClass | None = msgspec.field(default=None, name="class")


class _Facet(_None):
    facet_class: FacetClass = msgspec.field(name="class")
    key: str

    @property
    def name(self) -> str:
        return f"{self.facet_class}/{self.key.removeprefix(f'{self.facet_class}/')}"


class _Update(_Facet):
    value: str


class _Profile(_None):
    markdown: str
    summarize: bool | None = False


class _LinkedIn(_None):
    profile_url: str | None = None


def _found(facet: object) -> dict[str, object]:
    return {"facet": facet, "found": facet is not None}


#: The parameters of each, and what it does with `kith.preferences` and them.
METHODS: dict[str, tuple[type[_None], Callable[[Any, Any], object]]] = {
    "list_facets": (_OfClass, lambda prefs, p: prefs.list(facet_class=p.facet_class)),
    "get_facet": (_Facet, lambda prefs, p: _found(prefs.get(p.name))),
    "update_facet": (_Update, lambda prefs, p: {"facet": prefs.update(p.name, p.value)}),
    "pin_facet": (_Facet, lambda prefs, p: {"facet": prefs.pin(p.name)}),
    "unpin_facet": (_Facet, lambda prefs, p: {"facet": prefs.unpin(p.name)}),
    "forget_facet": (_Facet, lambda prefs, p: {"facet": prefs.forget(p.name)}),
    "rebuild_cache": (_None, lambda prefs, p: prefs.rebuild()),
    "cache_stats": (_None, lambda prefs, p: prefs.stats()),
    "reset_cache": (_None, lambda prefs, p: prefs.reset()),
    "save_profile": (
        _Profile,
        lambda prefs, p: prefs.profile.save(p.markdown, summarize=bool(p.summarize)),
    ),
    "linkedin_enrichment": (_LinkedIn, lambda prefs, p: prefs.profile.linkedin(url=p.profile_url)),
}


@routes.post("/rpc")
async def call(request: Request, caller: Caller) -> Response:
    answer = await to_thread.run_sync(_answer_all, caller.kith, await request.body())
    return as_json(answer) if answer else Response(status_code=204)


def _answer_all(kith: Kith, body: bytes) -> object:
    try:
        given = msgspec.json.decode(body)
    except (ValueError, RecursionError):
        return _reply(None, _error(_PARSE_ERROR, "the body is not JSON"))
    if not isinstance(given, list):
        return _answer(kith, given)
    if not 1 <= len(given) <= _MOST_CALLS:
        return _reply(None, _error(_INVALID_REQUEST, f"a batch has 1 to {_MOST_CALLS} calls"))
    return [answer for one in given if (answer := _answer(kith, one))]


def _answer(kith: Kith, given: object) -> dict[str, object] | None:
    """None for a notification, even one that fails."""
    one = given if isinstance(given, dict) else {}
    call_id, method, params = one.get("id"), one.get("method"), one.get("params")
    has_good_id = type(call_id) in (str, int, float, type(None))
    if not (
        has_good_id
        and one.get("jsonrpc") == "2.0"
        and isinstance(method, str)
        and isinstance(params, dict | list | None)
    ):
        words = 'a call is {"jsonrpc": "2.0", "method": NAME, "params": {…}, "id": ID}'
        return _reply(call_id if has_good_id else None, _error(_INVALID_REQUEST, words))
    outcome = _outcome(kith, method, params or {})
    return _reply(call_id, outcome) if "id" in one else None


def _outcome(kith: Kith, method: str, params: dict[str, Any] | list[Any]) -> dict[str, object]:
    if not method.startswith(PREFIX) or method.removeprefix(PREFIX) not in METHODS:
        return _error(_NO_METHOD, f"the methods are {PREFIX} and then {', '.join(METHODS)}")
    shape, run = METHODS[method.removeprefix(PREFIX)]
    if isinstance(params, list):
        names = shape.__struct_encode_fields__
        if len(params) > len(names):
            return _error(_INVALID_PARAMS, f"it takes {', '.join(names) or 'no parameters'}")
        params = dict(zip(names, params, strict=False))
    try:
        arguments = msgspec.convert(params, shape)
    except msgspec.ValidationError as error:
        return _error(_INVALID_PARAMS, str(error))
    try:
        return {"result": run(kith.preferences, arguments)}
    except KithError as error:
        status, kind = kind_of(error)
        return _error(_INVALID_PARAMS if status < 500 else _SERVER_ERROR, str(error), kind)
    except Exception as error:
        logging.getLogger("kith.web").error("%s failed: %s", method, logs.fault(error))
        return _error(_INTERNAL_ERROR, "Kith met a fault of its own; the server's log says where")


def _error(code: int, message: str, kind: str | None = None) -> dict[str, object]:
    return {
        "error": {"code": code, "message": message} | ({"data": {"code": kind}} if kind else {})
    }


def _reply(call_id: object, outcome: dict[str, object]) -> dict[str, object]:
    return {"jsonrpc": "2.0", "id": call_id, **outcome}
