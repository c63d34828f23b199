import asyncio
import json

from mcp import Client, StdioServerParameters

from tests.contacts.support import talk, yuan


def test_the_commands_take_a_salesperson_from_a_chat_to_a_hand_over(kith, run, tmp_path):
    talk(kith, ">房子在哪 / 余杭 / >预算多少 / 25w左右")
    run.json("add", "王姐", "--from", "me", "多大面积")
    run.json("add", "王姐", "-", stdin="一百二\n")
    run.json("contact", "set", "王姐", "style", "北欧")
    run.json("contact", "verdict", "王姐", "follow", "--reason", "预算够", "--evidence", "msg_4")

    (card,) = run.json("contact", "list", "--where", "city=杭州", "--where", "budget>20万")
    assert card == run.json("contact", "show", "王姐")
    assert (card["facts"]["area"]["value"], card["facts"]["budget"]["value"]) == (
        120,
        yuan(250_000),
    )
    assert run.json("contact", "show", "王姐", "--schema", "personal")["facts"] == {}
    assert "25w左右" in run("contact", "show", "王姐").stdout
    assert "120㎡" in run("contact", "list", "--sort", "-budget").stdout
    assert "with budget" in run("contact", "funnel").stdout
    seen = json.dumps([{"text": "在吗"}])
    assert '"在吗"' in run("contact", "context", "王姐", "--seen", "-", stdin=seen).stdout
    assert run("contact", "handover", "王姐", "--out", tmp_path / "a.md").returncode == 0
    assert "值得跟进" in (tmp_path / "a.md").read_text("utf-8")
    assert "--force" in run.error("contact", "handover", "王姐", "--out", tmp_path / "a.md")
    assert ".csv or .xlsx" in run.error("contact", "list", "--out", tmp_path / "a.txt")


def test_an_agent_reads_and_writes_through_the_tools(kith, run):
    talk(kith, "房子在杭州 / 我们两口子合计着三十万")
    command, *arguments = run.argv("serve")
    shown = run.json("contact", "show", "王姐")

    async def script():
        async with Client(StdioServerParameters(command=command, args=arguments)) as client:

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                assert not result.is_error, result.content
                return result.structured_content

            assert await call("get_contact", person="王姐") == shown
            (job,) = (await call("prepare_reading"))["jobs"]
            answer = {"facts": [{"message": 2, "field": "budget", "value": yuan(300_000)}]}
            assert (await call("submit_reading", job_id=job["job_id"], answer=answer))[
                "accepted"
            ] == 1
            assert (await call("prepare_reading"))["jobs"] == []
            await call("add_message", person="王姐", text="120平")
            await call("correct_contact", person="王姐", field="style", value="北欧")
            await call("record_verdict", person="王姐", verdict="follow", reasons=["预算够"])
            (card,) = (await call("list_contacts", where=["budget>20万"]))["cards"]
            origins = {name: fact["origin"] for name, fact in card["facts"].items()}
            assert origins == {"city": "rule", "area": "rule", "budget": "agent", "style": "agent"}
            assert card["verdict"]["author"] == "agent"
            assert (await call("contact_funnel"))["with_a_fact"] == 1
            assert (
                "120平"
                in (await call("get_reply_context", person="王姐", seen=[{"text": "x"}]))["prompt"]
            )
            assert "北欧" in (await call("get_handover", person="王姐"))["markdown"]
            refused = await client.call_tool("get_contact", {"person": "王姐", "schema": "/a.toml"})
            assert refused.is_error

    asyncio.run(script())
