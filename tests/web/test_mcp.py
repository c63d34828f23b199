from contextlib import asynccontextmanager

import anyio
import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from tests.web.support import serving


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as running:
        yield running


@asynccontextmanager
async def connected(site, token, query="", mode="auto"):
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, verify=False, timeout=60) as http,
        Client(
            streamable_http_client(f"{site.url}/mcp{query}", http_client=http), mode=mode
        ) as one,
    ):
        yield one


async def total(client):
    return (await client.call_tool("search", {"query": "periwinkle"})).structured_content["total"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_each_seat_has_its_own_memory_until_its_token_is_revoked(site, mode):
    amys, bos = (site.token_for(f"{name} {mode}", "program") for name in ("amy", "bo"))

    async def talk():
        async with connected(site, amys, mode=mode) as amy, connected(site, bos, mode=mode) as bo:
            await amy.call_tool("add_message", {"person": "Ann", "text": "periwinkle tiles"})
            assert (await total(amy), await total(bo)) == (1, 0)
            assert (await bo.call_tool("read_around", {"message_id": "msg_1"})).is_error

            site.team.tokens.revoke(f"amy {mode}")
            with pytest.raises(MCPError):
                await total(amy)

    anyio.run(talk)


def test_each_connection_begins_with_the_preferences_of_that_moment(site):
    async def instructions():
        async with connected(site, site.token, "?tools=preferences") as client:
            return client.instructions

    site.kith().preferences.update("tooling/editor", "Periwinkle", new=True)
    assert "Periwinkle" in anyio.run(instructions)
    site.kith().preferences.forget("tooling/editor")
    assert "Periwinkle" not in anyio.run(instructions)


def test_the_address_chooses_among_the_sets_that_the_seat_allows(site):
    token = site.token_for("cy", "program")
    site.kith("cy").config.set("tool_sets", "people")

    async def names():
        async with connected(site, token, "?tools=all") as client:
            return {tool.name for tool in (await client.list_tools()).tools}

    assert anyio.run(names) == {"list_people", "list_conversations", "get_stats"}
    assert site.program(token).post("/mcp?tools=voice", json={}).status_code == 403
    assert site.program(token).post("/mcp?tools=nothing", json={}).status_code == 422
