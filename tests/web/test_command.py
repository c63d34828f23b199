import importlib.util
import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx2
import pytest
from typer.testing import CliRunner

from kith.cli.app import app
from kith.cli.options import Invocation
from kith.errors import InvalidArgumentError, KithError
from kith.web.serving import Server

LAUNCHERS = Path(__file__).parents[2] / "launchers"
LAUNCH = "uv run --no-dev --extra web --extra screens kith web --open"


def invoke(*arguments):
    return CliRunner().invoke(app, arguments, obj=Invocation(False), catch_exceptions=False).stdout


def script(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


@pytest.mark.skipif(os.name == "nt", reason="it runs a shell script")
def test_the_launcher_opens_a_signed_in_server_whose_log_holds_no_words(tmp_path):
    # It stands in for uv, which would install what the tests have already.
    script(tmp_path / "uv", f'shift 7; exec "{sys.executable}" -m kith "$@" --port 0')
    environment = os.environ | {
        "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}",
        "BROWSER": script(tmp_path / "browser", 'echo "opened $1"'),
    }
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(["sh", LAUNCHERS / "Kith.command"], env=environment, **pipes) as server:
        try:
            link = server.stdout.readline().strip()
            url, token = link.split("/sign-in?token=")
            assert url.startswith("http://127.0.0.1:")
            assert server.stdout.readline() == f"opened {link}\n"
            bearer = {"Authorization": f"Bearer {token}"}
            with httpx2.Client(base_url=url, trust_env=False, headers=bearer, timeout=60) as client:
                assert client.get(link, follow_redirects=True).status_code == 200
                message = {"external_id": "1", "person": "Ann", "text": "periwinkle"}
                assert client.post("/api/v1/messages", json={"messages": [message]}).is_success
                assert client.get("/api/v1/search?query=periwinkle").json()["total"] == 1
                assert client.get("/api/v1/contacts/periwinkle/card").status_code == 404
                assert client.post("/mcp", json={"periwinkle": 1}).is_client_error
        finally:
            server.send_signal(signal.SIGINT)
        log = "".join(server.communicate(timeout=30))

    assert server.returncode == 0
    assert "periwinkle" not in log and token not in log and "Traceback" not in log


def test_both_launchers_run_one_command():
    assert [LAUNCH in one.read_text() for one in LAUNCHERS.glob("Kith.*")] == [True, True]


def test_a_busy_port_and_a_bad_name_are_clear_errors(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        with pytest.raises(InvalidArgumentError, match=r"is in use.*--port"):
            Server(tmp_path, port=taken.getsockname()[1])
        with pytest.raises(InvalidArgumentError, match="no scheme or port"):
            Server(tmp_path, names=["https://kith.example"])


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)

    with pytest.raises(KithError, match=r"\.\[web\]"):
        invoke("web")


def test_seats_are_managed_by_commands(kith):
    kith.messages.add("Ann", "hello")
    added = json.loads(invoke("seat", "add", "amy", "--json"))
    shown = invoke("seat", "token", "amy", "--program", "--label", "phone")
    assert invoke("seat", "role", "amy", "manager") == "amy is a manager.\n"

    listed = invoke("seat", "list")
    assert "token_2 (program, phone)" in listed
    assert added["token"] not in listed and shown.split()[-1] not in listed
    assert "Handed Ann" in invoke("seat", "handover", "Ann", "--from", "owner", "--to", "amy")
    assert "Ann" in invoke("seat", "log")
    assert json.loads(invoke("seat", "funnels", "--json"))[1]["funnel"]["contacts"] == 1
    assert invoke("seat", "revoke", "token_1") == "Revoked token_1 (person).\n"
    assert added["home"] in invoke("seat", "remove", "amy")
    assert [one["name"] for one in json.loads(invoke("seat", "list", "--json"))] == ["owner"]
