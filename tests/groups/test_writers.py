"""A model and an agent as writers, behind the same gate."""

import asyncio
import re

import pytest
from mcp import Client

from kith import Kith
from kith.errors import InvalidArgumentError, NotFoundError
from kith.mcp import server
from tests.groups.garden import DAY, GROUP, read
from tests.models.mock import MockEndpoint, Reply

DAYS = {"since": "2025-03-14", "until": "2025-03-14"}
GOOD = {"text": "小满的番茄黄了叶，豆架一口咬定「十盆黄叶九盆是水浇多了」。", "messages": [1, 4]}


def answer(*sentences, **rest):
    return {
        "topics": [{"emoji": "🍅", "title": "黄叶之争", "sentences": [GOOD, *sentences]}],
        **rest,
    }


def submit(garden, given, version="normal"):
    (job,) = garden.kith.groups.prepare(GROUP, version=version, **DAYS).jobs
    return garden.kith.groups.submit(job.job_id, given)


def use(kith, endpoint):
    kith.config.set("model_url", endpoint.url)
    kith.config.set("model_name", "mock")


@pytest.mark.parametrize(
    ("text", "cited", "reason"),
    [
        ("豆架说「黄叶都怪你懒」。", [4], "not_verbatim"),
        ("豆架说“黄叶都怪你懒”。", [4], "not_verbatim"),
        ("老韭菜说「先停水三天看看」。", [5, 6], "wrong_speaker"),
        ("老韭菜回复豆架「先停水三天看看」。", [5, 6], "wrong_speaker"),
        ("隔壁老王说「先停水三天看看」。", [5], "wrong_speaker"),
        ("老韭菜分享了《阳台堆肥不招虫的五个办法》。", [12, 13], "wrong_speaker"),
        ("老韭菜建议先停水。", [5], "wrong_speaker"),
        ("老韭菜说草莓要人工授粉，用毛笔刷花心。", [6], "wrong_speaker"),
        ("张三认为是浇水太多。", [4], "wrong_speaker"),
        ("豆架开了口，张三说「先停水三天看看」。", [5], "wrong_speaker"),
        ("豆架开了口，「先停水三天看看」是老韭菜的主意。", [5, 6], "wrong_speaker"),
        ("豆架劝停水，老韭菜说草莓要人工授粉，用毛笔刷花心。", [5, 6, 28], "wrong_speaker"),
        ("老韭菜说「一定，底叶发黄也可能是缺氮」。", [6], "not_verbatim"),
        ("豆架说'黄叶都怪你懒'。", [4], "not_verbatim"),
        ("豆架说【黄叶都怪你懒】。", [4], "not_verbatim"),
        ("青椒姐说椰糠砖一块五十元。", [18], "not_in_quote"),
        ("豆架一共劝了 17 次。", [4], "not_in_quote"),
        ("详见 https://example.com/x 。", [4], "not_in_quote"),
        ("大家都觉得该换土。", [999], "no_such_message"),
        ("小满有抑郁症，所以总浇水。", [1], "privacy"),
        ("豆架半夜还在发消息，看来总是熬夜。", [4], "privacy"),
        ("青椒姐留了电话「13800138000」。", [21], "privacy"),
        ("📊 消息统计: 共 1 条消息", [4], "malformed"),
    ],
)
def test_the_gate_refuses_what_the_messages_do_not_bear_out(garden, text, cited, reason):
    outcome = submit(garden.add(), answer({"text": text, "messages": cited}))

    digest = garden.text()
    assert outcome.refused == {reason: 1}
    assert f"🍅 黄叶之争\n\n{GOOD['text']}" in digest
    assert text not in digest


ENGLISH = """
    14 19:00 Ines Park: my prints keep lifting off the plate at the corners
    19:02 Teo Ruiz: wash the plate with dish soap, it is not too hard
    19:03 Teo Ruiz: there is a guide at https://example.org/brim
"""


@pytest.mark.parametrize(
    ("text", "refused"),
    [
        ('Ines said "my prints keep lifting" and Teo replied "wash the plate."', {}),
        ('According to Teo Ruiz, "it is not too hard".', {}),
        ("Ines suggested you wash it with dish soap.", {"wrong_speaker": 1}),
        ("Ines Park shared https://example.org/brim today.", {"wrong_speaker": 1}),
        ("Gordon said to use soap.", {"wrong_speaker": 1}),
        ('Teo Ruiz called it "too hard".', {"not_verbatim": 1}),
        ("Teo Ruiz said 'just buy a new one'.", {"not_verbatim": 1}),
    ],
)
def test_english_prose_is_checked_under_first_names_too(garden, text, refused):
    garden.add(ENGLISH, ids={"Ines Park": "wxid_ines", "Teo Ruiz": "wxid_teo"})
    sentences = [{"text": text, "messages": [1, 2, 3]}, {"text": "It stuck.", "messages": [1]}]

    outcome = submit(garden, {"topics": [{"title": "Lifting prints", "sentences": sentences}]})

    assert outcome.refused == refused


def test_a_writer_is_not_shown_what_it_could_not_use(garden):
    (job,) = garden.add().kith.groups.prepare(GROUP, **DAYS).jobs

    assert "青椒姐: [withheld]" in job.material
    assert "13800138000" not in job.material


def test_a_misattributed_quote_is_put_under_its_speaker_and_no_topic_is_lost(garden):
    submit(garden.add(), answer({"text": "老韭菜主张「先停水三天看看」。", "messages": [6]}))

    (digest,) = garden.digest().digests

    assert "豆架说「先停水三天看看」。" in digest.text
    assert "草莓" in digest.text
    assert (digest.attribution.fixed, digest.read_by_model) == (1, 28)


def test_an_endpoint_writes_prose_once_and_sees_nothing_private(garden, kith):
    garden.add(DAY + "\n21:00 青椒姐: 我的秘方是淘米水").kith.people.set_private("青椒姐")
    kith.people.rename("豆架", "房东")

    def reply(request):
        material = request["messages"][-1]["content"]
        asking = int(re.search(r"(\d+)\. \([^)]*for the bot", material)[1])
        request = {"text": "林舟想知道薄荷能不能和罗勒同盆", "messages": [asking]}
        portrait = {
            "name": "豆架",
            "role": "控水派",
            "bullets": [
                {"text": "逢人就劝少浇水", "messages": [4]},
                {"text": "房东很热心", "messages": [4]},
            ],
            "profile": [{"section": "events", "text": "劝小满停水", "messages": [5]}],
        }
        return answer(
            bot_requests=[{"request": request, "answer": "最好分开，薄荷会抢地盘。"}],
            portraits=[portrait],
        )

    with MockEndpoint(reply) as endpoint:
        use(kith, endpoint)
        text = garden.text()
        assert garden.text() == text

    assert len(endpoint.requests) == 1
    assert not re.search("淘米水|青椒姐|房东|08:3", str(endpoint.requests))
    assert "  🤖 最好分开，薄荷会抢地盘。" in text
    assert "豆架（控水派）\n• 逢人就劝少浇水" in text
    assert "青椒姐: 5 条" in text
    assert "房东" not in garden.everything()
    assert "[2025-03-14] 劝小满停水" in read(garden.profile("豆架"))

    kith.erase.message(next(one.id for one in kith.messages.list() if "停水三天" in one.text))
    assert not re.search("停水|黄叶之争", garden.everything())


def test_a_long_day_goes_in_batches_and_the_rules_stand_in_for_a_failing_model(garden, kith):
    chatter = "".join(
        f"\n{21 + n // 150}:{n % 150 // 3:02} 豆架: 第{n}棵辣椒苗出芽了" for n in range(300)
    )
    with MockEndpoint(lambda request: Reply("not JSON")) as endpoint:
        use(kith, endpoint)
        done = garden.add(DAY + chatter).digest()

    assert re.match("the model wrote 0 of [3-9] batches", done.warnings[0])
    assert "十盆黄叶" in done.digests[0].text


def test_an_answer_of_the_wrong_form_or_to_no_job_is_an_error(garden):
    with pytest.raises(InvalidArgumentError, match="malformed"):
        submit(garden.add(), {"topics": "none"})
    with pytest.raises(NotFoundError, match="prepare again"):
        garden.kith.groups.submit("digest.normal.1.2025-03-14.2025-03-14..0", answer())


def test_an_agent_writes_through_mcp_and_chooses_no_path(garden, kith):
    garden.add(DAY + "\n21:00 青椒姐: 我的秘方是淘米水").kith.people.set_private("青椒姐")

    async def talk(agent):
        async with Client(server.build(agent)) as client:
            called = await client.call_tool("prepare_digest", {"group": GROUP} | DAYS)
            (job,) = called.structured_content["jobs"]
            await client.call_tool("submit_digest", {"job_id": job["job_id"], "answer": answer()})
            done = await client.call_tool("write_digest", {"group": GROUP} | DAYS)
            return job["material"], done.structured_content

    with Kith(kith.home, for_agent=True) as agent:
        material, done = asyncio.run(talk(agent))
        with pytest.raises(InvalidArgumentError, match="cannot choose"):
            agent.groups.digest(GROUP, out=garden.root)

    assert GOOD["text"] in done["digests"][0]["text"]
    assert all(path.startswith(str(kith.home / "digests")) for path in done["files"])
    assert not re.search("青椒姐|淘米水", material + str(done))
