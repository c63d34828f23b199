"""Kith as users get it: installed outside the checkout, with no extras."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

ROOT = Path(__file__).parents[2]
UV = os.environ.get("KITH_UV", "")
TO_BUILD = ("pyproject.toml", "README.md", "LICENSE", ".gitignore", ".gitattributes")

pytestmark = pytest.mark.skipif(not UV, reason="run `make test-shipping`")


def call(*command, cwd):
    unset = ("PYTHONPATH", "VIRTUAL_ENV", "UV_COMPILE_BYTECODE")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    done = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8", check=False
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def files_in(package):
    paths = (one.relative_to(package) for one in package.rglob("*") if one.is_file())
    return {one.as_posix() for one in paths if "__pycache__" not in one.parts}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The tree as it is now, committed apart from the checkout."""
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(ROOT / "src", folder / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in TO_BUILD:
        shutil.copy(ROOT / name, folder)
    someone = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    for step in (("init",), ("add", "."), (*someone, "commit", "--no-gpg-sign", "-m", "All")):
        call("git", *step, cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    """Built from the source distribution, so that it has only what that has."""
    folder = tmp_path_factory.mktemp("dist")
    call(UV, "build", "--python", sys.executable, "--out-dir", folder, cwd=repository)
    (built,) = folder.glob("*.whl")
    return built


def test_the_wheel_has_every_file_of_the_package_and_no_other(repository, wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {one for one in archive.namelist() if ".dist-info/" not in one}

    assert names == {f"kith/{one}" for one in files_in(repository / "src/kith")}
    assert {".toml", ".sql", ".html", ".md", ".typed"} <= {Path(one).suffix for one in names}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_and_the_server_run_where_it_is_installed(source, repository, wheel, tmp_path):
    venv, home = tmp_path / "环境", tmp_path / "my home"
    wanted = wheel if source == "wheel" else f"git+{repository.as_uri()}"
    call(UV, "venv", "--python", sys.executable, venv, cwd=tmp_path)
    call(UV, "pip", "install", "--python", venv, wanted, cwd=tmp_path)
    programs = venv / ("Scripts" if os.name == "nt" else "bin")

    tour = call(programs / "kith", "demo", "--keep", home, cwd=tmp_path)
    skill = Path(
        json.loads(call(programs / "persona", "skill-path", "--json", cwd=tmp_path))["path"]
    )

    async def ask():
        arguments = ["--home", str(home), "serve"]
        serving = StdioServerParameters(command=str(programs / "persona"), args=arguments)
        async with Client(serving) as client:
            tools = (await client.list_tools()).tools
            return tools, await client.call_tool("search_messages", {"query": "hotpot"})

    tools, found = asyncio.run(ask())

    assert all(words in tour for words in ("预算可以加到25万", "shellfish", "群聊精华"))
    assert skill.resolve().is_relative_to(venv.resolve())
    assert files_in(skill.parents[2]) == files_in(repository / "src/kith")
    assert (len(tools), found.is_error) == (6, False)
    assert "thinking hotpot" in found.content[0].text
