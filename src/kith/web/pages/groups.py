"""Groups: their digests, and the profiles of their members."""

from collections.abc import Iterable
from pathlib import PurePath
from typing import Annotated, Literal
from weakref import WeakKeyDictionary

from fastapi import Form, Query
from starlette.responses import Response

from kith.api.kith import Kith
from kith.errors import InvalidArgumentError
from kith.types import DigestVersion
from kith.web.pages import tasks, waiting
from kith.web.pages.downloads import download
from kith.web.pages.page import CurrentPage, Page, link
from kith.web.pages.refusing import router

routes = router()

Start = Annotated[int, Query(ge=0)]

_GROUPS, _DIGESTS, _MEMBERS = 50, 20, 20

#: What the last task had to warn of, until the page at its address has shown it.
_warnings: WeakKeyDictionary[Kith, dict[str, list[str]]] = WeakKeyDictionary()


@routes.get("/groups")
def groups(page: CurrentPage, start: Start = 0) -> Response:
    found = [one for one in page.kith.conversations.list() if one.is_group]
    found.sort(key=lambda one: one.last_message_at or "", reverse=True)
    shown = found[start : start + _GROUPS]
    return page.render("groups", groups=shown, start=start, size=_GROUPS, total=len(found))


@routes.get("/groups/{group}")
def digests(page: CurrentPage, group: str, start: Start = 0) -> Response:
    shelf = page.kith.digests.shelf(group)
    return _of_group(page, "group", group, shelf=shelf, start=start, size=_DIGESTS)


@routes.post("/groups/{group}/digests")
def make(
    page: CurrentPage,
    group: str,
    of: Annotated[Literal["days", "new"], Form()] = "days",
    since: Annotated[str, Form()] = "",
    until: Annotated[str, Form()] = "",
    version: Annotated[DigestVersion, Form()] = "normal",
) -> Response:
    kith, key = page.kith, page.kith.conversations.get(group).id
    root, here = kith.digests.shelf(key).root, f"/groups/{key}"
    first, last = (since or until, until or since) if of == "days" else (None, None)
    if of == "days" and not (first and last and first <= last):
        raise InvalidArgumentError(page.say("groups.which_days"))

    def work(task: tasks.Task) -> str:
        task.stage = page.say("groups.writing")
        made = kith.groups.digest(key, since=first, until=last, version=version, out=root)
        if not made.digests:
            return link(here, nothing=of)
        name = PurePath(made.digests[0].path).stem
        return _warning_at(kith, f"{here}/digests/{name}", made.warnings)

    return tasks.start(page, page.say("groups.making"), here, work)


@routes.get("/groups/{group}/digests/{name}")
def read(page: CurrentPage, group: str, name: str) -> Response:
    return _of_group(page, "group_digest", group, saved=page.kith.digests.read(group, name))


@routes.get("/groups/{group}/digests/{name}/{kind}")
def digest_file(page: CurrentPage, group: str, name: str, kind: Literal["png", "html"]) -> Response:
    saved = page.kith.digests
    content = saved.png(group, name) if kind == "png" else saved.html(group, name)
    # Only a name that is made of dates has been found.
    return download(content, f"digest-{name}.{kind}", "image/png" if kind == "png" else "text/html")


@routes.get("/groups/{group}/members")
def members(
    page: CurrentPage, group: str, version: DigestVersion = "normal", start: Start = 0
) -> Response:
    kith = page.kith
    found = waiting.patiently(
        kith,
        ("members", group, version, start),
        lambda: kith.digests.members(group, version=version, start=start, limit=_MEMBERS),
    )
    return _of_group(
        page, "group_members", group, found=found, version=version, start=start, size=_MEMBERS
    )


@routes.post("/groups/{group}/members")
def leave_out(
    page: CurrentPage,
    group: str,
    person: Annotated[str, Form()],
    of: Annotated[Literal["everything", "roast", "nothing"], Form()],
    version: Annotated[DigestVersion, Form()] = "normal",
    start: Annotated[int, Form(ge=0)] = 0,
) -> Response:
    kith = page.kith
    here, key = f"/groups/{kith.conversations.get(group).id}/members", kith.people.get(person).id

    def work(task: tasks.Task) -> str:
        if of == "nothing":
            done = kith.groups.include(key)
        else:
            done = kith.groups.exclude(key, roast_only=of == "roast")
        unreached = (page.say("groups.unreached", file=one) for one in done.unreached_files)
        address = _warning_at(kith, here, unreached)
        return link(address, version=version, start=start or None, done=f"groups.done_{of}")

    return tasks.start(page, page.say("groups.rewriting"), here, work)


def _warning_at(kith: Kith, path: str, warnings: Iterable[str]) -> str:
    _warnings[kith] = {path: list(warnings)}
    return path


def _of_group(page: Page, template: str, group: str, /, **values: object) -> Response:
    return page.render(
        template,
        status=200,
        group=page.kith.conversations.get(group),
        warnings=_warnings.get(page.kith, {}).pop(page.request.url.path, []),
        **values,
    )
