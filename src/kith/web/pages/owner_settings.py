"""Settings that reach the server's network, programs and files, and so are its owner's alone."""

from typing import Annotated, Literal

from fastapi import Depends, Form, Query
from starlette.responses import Response

from kith.errors import InvalidArgumentError, ModelError
from kith.web.pages import tasks, waiting
from kith.web.pages.changing import SAVED, change
from kith.web.pages.page import CurrentPage, Page, link
from kith.web.pages.refusing import router

routes = router()

Text = Annotated[str, Form()]
Count = Annotated[int, Query(ge=0)]


def _owners(page: CurrentPage) -> Page:
    page.insist_on_owner()
    return page


OwnersPage = Annotated[Page, Depends(_owners)]


@routes.get("/settings/model")
def model(
    page: OwnersPage,
    calls: Annotated[int | None, Query(ge=0)] = None,
    accepted: Count = 0,
    failed: Count = 0,
    remaining: Count = 0,
) -> Response:
    run = {"calls": calls, "accepted": accepted, "failed": failed, "remaining": remaining}
    return page.render(
        "settings_model", settings=page.kith.config.get(), run=None if calls is None else run
    )


@routes.post("/settings/model")
def save_model(
    page: OwnersPage,
    key_variable: Text,
    url: Text = "",
    name: Text = "",
    test: Annotated[bool, Form()] = False,
) -> Response:
    if bool(url.strip()) != bool(name.strip()) or (test and not url.strip()):
        raise InvalidArgumentError(page.say("settings.model_incomplete"))
    change(page, {"model_key_variable": key_variable, "model_url": url, "model_name": name})
    if not test:
        return page.go("/settings/model", SAVED)

    def work(task: tasks.Task) -> str:
        page.kith.jobs.check()
        return link("/settings/model", done="settings.done_model_works")

    return tasks.start(page, page.say("settings.testing"), "/settings/model", work)


@routes.post("/settings/model/read")
def read_with_model(page: OwnersPage) -> Response:
    settings = page.kith.config.get()
    if not (settings.model_url and settings.model_name):
        raise InvalidArgumentError(page.say("settings.model_incomplete"))

    def work(task: tasks.Task) -> str:
        def note(done: int) -> None:
            task.stage = page.say("settings.stage_jobs", n=done)

        run = page.kith.jobs.refresh(progress=note)
        waiting.warm(page.kith)
        if run.stopped_because and not (run.windows_read or run.summaries):
            raise ModelError(run.stopped_because)
        return link(
            "/settings/model",
            calls=run.calls,
            accepted=run.accepted,
            failed=sum(run.failed.values()),
            remaining=run.remaining,
        )

    return tasks.start(page, page.say("settings.model_reading"), "/settings/model", work)


@routes.get("/settings/sending")
def sending(page: OwnersPage) -> Response:
    return page.render("settings_sending", settings=page.kith.config.get())


@routes.post("/settings/sending")
def save_sending(
    page: OwnersPage,
    channel: Annotated[Literal["none", "command", "webhook"], Form()],
    command: Text = "",
    webhook: Text = "",
) -> Response:
    if channel == "none":
        change(page, {"send_command": "", "send_webhook": ""})
    elif value := (command if channel == "command" else webhook).strip():
        page.kith.config.set(f"send_{channel}", value)
    else:
        raise InvalidArgumentError(page.say("settings.channel_empty"))
    return page.go("/settings/sending", SAVED)


@routes.get("/settings/store")
def store(page: OwnersPage, check: bool = False) -> Response:
    checkup = waiting.patiently(page.kith, "doctor", page.kith.upkeep.doctor) if check else None
    return page.render("settings_store", home=page.kith.home, checkup=checkup)


@routes.post("/settings/store")
def mend(page: OwnersPage) -> Response:
    def work(task: tasks.Task) -> str:
        page.kith.upkeep.doctor(fix=True)
        return "/settings/store?check=1"

    return tasks.start(page, page.say("settings.mending"), "/settings/store", work)
