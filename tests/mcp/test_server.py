"""The official client, against `kith serve` as a real process."""

import asyncio
import json

import pytest
from mcp import Client, StdioServerParameters

CHAT = "09:00 王姐: 预算20万左右吧，电话13800138000\n09:01 林舟: 好的\n09:02 王姐: 能改厨房吗？"


@pytest.fixture
def talk(kith, files, run):
    kith.imports.add(files.whatsapp(CHAT), me="林舟")

    def with_client(script, *options):
        command, *arguments = run.argv("serve", *options)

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

    talk(script, "--tools", "all")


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


async def listed(client):
    return {tool.name: tool for tool in (await client.list_tools()).tools}


def test_the_standing_preferences_are_frozen_for_a_connection(talk, kith, run):
    kith.preferences.update("tooling/package_manager", "pnpm", new=True)
    standing = kith.preferences.prompt()

    async def script(client):
        async def call(name, **arguments):
            return (await client.call_tool(name, arguments)).structured_content

        for text in ("From now on keep your answers short.", "I prefer concise replies."):
            await call("observe", text=text)
        assert await call("learning_list_facets") == run.json("prefs", "list")
        assert (await call("learning_list_facets", **{"class": "style"}))["count"] == 1
        assert (await call("learning_cache_stats"))["by_class"] == {"style": 1, "tooling": 1}
        assert (await call("memory_recall", query="预算"))["results"]
        facet = {"class": "style", "key": "verbosity"}
        assert (await call("learning_update_facet", **facet, value="x"))["facet"][
            "stability"
        ] is None
        assert (await call("learning_forget_facet", **facet))["facet"]["user_state"] == "forgotten"
        assert await call("learning_get_facet", **facet) == {"facet": None, "found": False}
        assert (await call("learning_reset_cache"))["pinned_preserved"] == 1
        inferred = [{"class": "tooling", "key": "lang", "value": "Zig"}]
        assert (await call("observe", text="Zig again", facets=inferred))["observations"]
        await call("learning_forget_facet", **{"class": "tooling", "key": "package_manager"})

        assert client.instructions.endswith(standing.rstrip())
        assert (await client.read_resource("kith://preferences")).contents[0].text == standing

    talk(script)


def test_the_list_is_short_and_an_agent_can_ask_for_more(talk):
    async def script(client):
        usual = await listed(client)
        assert len(usual) <= 25
        assert {"recall", "get_brief", "check_draft", "memory_recall", "observe"} < usual.keys()
        assert "class" in usual["learning_pin_facet"].input_schema["required"]
        assert "get_contact" not in usual
        assert not (await client.call_tool("get_contact", {"person": "王姐"})).is_error
        more = await client.call_tool("more_tools", {"name": "contacts"})
        assert (await listed(client)).keys() - usual.keys() == set(more.structured_content["tools"])
        assert "get_contact" in more.structured_content["tools"]

    talk(script)


def test_read_only_and_chosen_sets_take_the_other_tools_away(talk):
    async def script(client):
        tools = await listed(client)
        assert all(tool.annotations.read_only_hint for tool in tools.values())
        assert "learning_list_facets" in tools
        for name, arguments in (("observe", {"text": "x"}), ("recall", {"question": "x"})):
            assert (await client.call_tool(name, arguments)).is_error

    talk(script, "--read-only", "--tools", "preferences,contacts")
