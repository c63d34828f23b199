"""The official client, against `kith serve` as a real process."""

import asyncio
import json

import pytest
from mcp import Client, StdioServerParameters

CHAT = "09:00 王姐: 预算20万左右吧，电话13800138000\n09:01 林舟: 好的\n09:02 王姐: 能改厨房吗？"


@pytest.fixture
def talk(kith, files, run):
    kith.imports.add(files.whatsapp(CHAT), me="林舟")
    command, *arguments = run.argv("serve")

    def with_client(script):
        async def main():
            async with Client(StdioServerParameters(command=command, args=arguments)) as client:
                await script(client)

        asyncio.run(main())

    return with_client


def test_tools_are_typed_and_read_only_and_give_what_their_commands_give(talk, run):
    same = {
        "recall": ({"question": "王姐的预算"}, run.json("recall", "王姐的预算")),
        "get_brief": (
            {"person": "王姐", "about": "预算"},
            run.json("brief", "王姐", "--about", "预算"),
        ),
        "search": (
            {"query": "厨房", "author": "them"},
            run.json("search", "厨房", "--from", "them"),
        ),
        "read_around": ({"message_id": "msg_2"}, run.json("show", "msg_2")),
        "get_stats": ({}, run.json("stats")),
        "get_person_style": ({"person": "王姐"}, run.json("person", "王姐")),
        "get_writing_context": ({"message": "预算"}, run.json("writing-context", "预算")),
    }
    people, conversations = run.json("people"), run.json("conversations")

    async def script(client):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        for name in ("recall", "get_brief", "search", "list_people", "check_draft"):
            assert tools[name].output_schema["properties"]
        for tool in tools.values():
            assert tool.description
            assert tool.annotations.open_world_hint is False
        assert all(tools[name].annotations.read_only_hint for name in same)
        for name, (arguments, expected) in same.items():
            result = await client.call_tool(name, arguments)
            assert result.structured_content == json.loads(result.content[0].text) == expected
        checked = await client.call_tool("check_draft", {"draft": "好的"})
        assert checked.structured_content == {"result": run.json("style", "check", "好的")}
        listed = (await client.call_tool("list_people", {"limit": 1})).structured_content
        assert (listed["total"], listed["people"]) == (2, people[:1])
        listed = (await client.call_tool("list_conversations", {})).structured_content
        assert listed["conversations"] == conversations

    talk(script)


def test_a_running_server_reports_errors_and_follows_the_store(talk, kith, files):
    async def script(client):
        unknown = await client.call_tool("get_brief", {"person": "王"})
        assert unknown.is_error
        assert "Did you mean: 王姐" in unknown.content[0].text
        assert (await client.call_tool("recall", {"question": "x", "limit": 0})).is_error

        async def search(query):
            return (await client.call_tool("search", {"query": query})).structured_content

        kith.imports.add(files.whatsapp("20 09:00 Teo: ferry\n09:01 林舟: ok"))
        assert (await search("ferry"))["total"] == 1
        kith.config.set("mask", "on")
        assert (await search("电话"))["results"][0]["historical_quote"].endswith("电话[phone]")
        kith.people.set_private("王姐")
        assert (await search("电话"))["total"] == 0
        assert not kith.erase.person("Teo").pending
        assert (await search("ferry"))["total"] == 0

    talk(script)
