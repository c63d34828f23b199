import asyncio

import pytest
from mcp import Client, StdioServerParameters

from kith.errors import InvalidArgumentError, NotFoundError
from tests.replies.support import approved, talk, texts


def test_an_agent_can_neither_decide_nor_send_nor_choose_the_channel(kith, agent, tmp_path):
    key = approved(kith)

    for act in (
        lambda: agent.replies.audit(key, "approve"),
        lambda: agent.replies.send(key),
        lambda: agent.replies.import_file(tmp_path / "history.json"),
        lambda: agent.config.set("send_command", "cat"),
        lambda: agent.config.set("Send-Webhook", "off"),
    ):
        with pytest.raises(InvalidArgumentError, match="only the user"):
            act()
    assert len(kith.replies.get(key).trail) == 2


@pytest.mark.parametrize(
    "hide",
    [
        lambda kith: kith.people.set_private("王姐"),
        lambda kith: kith.conversations.set_private("with 王姐"),
    ],
)
def test_what_is_private_is_in_nothing_that_an_agent_gets(kith, agent, hide):
    talk(kith, "病历发我一下 / >在抽屉里 / 什么时候复查？")
    talk(kith, "你好 / >你好", "李哥")
    kith.kb.learn_from_history()
    kith.kb.share(kith.kb.query("病历").results[0].id)
    key = approved(kith)
    kith.replies.generate("李哥", "病历发我一下")
    hide(kith)

    assert (agent.replies.list().total, agent.kb.query("病历").count) == (0, 0)
    assert "王姐" not in [one.person for one in agent.replies.due().results]
    with pytest.raises(NotFoundError):
        agent.replies.get(key)
    for name in ("王姐", "李哥"):
        assert "在抽屉里" not in texts(agent.replies.generate(name, "病历发我一下"))
    assert agent.replies.generate("王姐", "在吗").person_id is None


def test_a_masked_number_is_hidden_from_the_agent_and_whole_for_the_user(kith, agent):
    talk(kith, "师傅电话多少 / >13800138000")
    kith.config.set("mask", "on")

    found = agent.replies.generate("王姐", "师傅电话")

    assert "13800138000" not in f"{found}{agent.replies.list()}"
    assert kith.replies.audit(found.audit_request.id, "approve").selected_reply == "13800138000"
    with pytest.raises(InvalidArgumentError, match="hidden"):
        agent.replies.generate("王姐", "师傅电话", drafts="打[phone]")


def test_over_mcp_an_agent_asks_and_the_user_decides(kith, run):
    talk(kith, ">你好 / 能便宜点吗？")
    command, *arguments = run.argv("serve", "--tools", "all")
    expected = run.json("contact", "due", "--on", "2025-03-20")

    async def script():
        async with Client(StdioServerParameters(command=command, args=arguments)) as client:

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                assert not result.is_error, result.content
                return result.structured_content

            names = [tool.name for tool in (await client.list_tools()).tools]
            assert not [n for n in names for w in ("audit", "approve", "send", "config") if w in n]
            assert await call("list_due_contacts", on="2025-03-20") == expected
            made = await call("request_reply", contact="王姐", draft="可以减500")
            (one,) = made["candidates"]
            assert (one["source"], "500" in one["note"]) == ("agent", True)
            request = "--request_id", made["audit_request"]["id"]
            assert "not been audited" in run.error("reply", "send", *request)
            run.json("reply", "audit", *request, "--decision", "approve")
            listed = await call("list_reply_requests")
            assert listed == run.json("reply", "list")
            assert [step["author"] for step in listed["requests"][0]["trail"]] == ["agent", "user"]

    asyncio.run(script())
