import asyncio

from mcp import Client, StdioServerParameters


def test_the_tool_gives_what_the_command_gives(kith, files, run):
    chat = "09:00 王姐: 预算20万，麻烦发一下报价\n09:01 林舟: 明天发您"
    kith.imports.add(files.whatsapp(chat), me="林舟")
    command, *arguments = run.argv("serve", "--tools", "contacts")

    async def ask():
        async with Client(StdioServerParameters(command=command, args=arguments)) as client:
            return await client.call_tool("get_insights", {"person": "王姐"})

    found, printed = asyncio.run(ask()).structured_content, run.json("insights", "--person", "王姐")

    assert found | {"timestamp": ""} == printed | {"timestamp": ""}
    assert found["my_promises"][0]["due_at"] == "2025-03-15T23:59:00+00:00"
