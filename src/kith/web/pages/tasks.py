"""Work that a form starts and a page then follows, such as an import or a digest."""

import logging
import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from starlette.responses import JSONResponse, Response

from kith.api.kith import Kith
from kith.errors import BusyError, KithError, NotFoundError
from kith.web import logs
from kith.web.pages.page import CurrentPage, Page
from kith.web.pages.refusing import router

routes = router()

_MOST_RUNNING = 4
_MOST_KEPT = 20
_QUICK_SECONDS = 0.6


@dataclass
class Task:
    title: str
    #: Where to go back to after a failure.
    origin: str
    #: The work may set these three as it goes.
    stage: str = ""
    done: int = 0
    total: int = 0
    #: Where its result is shown, once it has one.
    address: str | None = None
    problem: str | None = None

    @property
    def is_running(self) -> bool:
        return self.address is None and self.problem is None


_tasks: WeakKeyDictionary[Kith, dict[str, Task]] = WeakKeyDictionary()
_lock = threading.Lock()


def start(page: Page, title: str, origin: str, work: Callable[[Task], str]) -> Response:
    """`work` returns the address of its result. Quick work goes straight there."""
    task, key = Task(title, origin), secrets.token_hex(8)
    with _lock:
        tasks = _tasks.setdefault(page.kith, {})
        if sum(one.is_running for one in tasks.values()) >= _MOST_RUNNING:
            raise BusyError(page.say("common.too_many_tasks"))
        for old in [name for name, one in tasks.items() if not one.is_running][:-_MOST_KEPT]:
            del tasks[old]
        tasks[key] = task
    # Stopping the server may cut it short, which every change of the store survives.
    thread = threading.Thread(target=_run, args=(page, task, work), daemon=True)
    thread.start()
    thread.join(_QUICK_SECONDS)
    if task.problem and page.is_scripted:
        # Beside the form, which still holds what was typed.
        return JSONResponse({"problem": task.problem}, 422)
    return page.go(task.address or f"/tasks/{key}")


@routes.get("/tasks/{key}")
def follow(page: CurrentPage, key: str) -> Response:
    task = _tasks.get(page.kith, {}).get(key)
    if task is None:
        raise NotFoundError(page.say("common.no_task"))
    return page.go(task.address) if task.address else page.render("task", task=task)


def _run(page: Page, task: Task, work: Callable[[Task], str]) -> None:
    try:
        task.address = work(task)
    except KithError as error:
        task.problem = page.worded(error)
    except Exception as error:
        logging.getLogger("kith.web").error("a task failed: %s", logs.fault(error))
        task.problem = page.say("common.refused_500")
