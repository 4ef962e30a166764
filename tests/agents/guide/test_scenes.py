"""Every scene and beat answers its own example, in words that the validators pass."""

import pytest

from agents.local.guide.phrasebook import fill, slots_of
from agents.local.guide.scenes import scenes
from agents.ontology import baseline_ontology
from agents.validators import Grounds, check_reply

FILES = sorted({name.partition("/")[0] for name in scenes()})
# Puts a conversation in the mood that a script's tone needs.
MOOD = {"plain": (), "glad": ("今天特别开心",), "heavy": ("家里有人去世了",)}


def scenes_in(file):
    return [scene for name, scene in scenes().items() if name.startswith(f"{file}/")]


async def reached_by(chat, scene, *more):
    await chat.tell(*MOOD[scene.opening.tone], scene.opening.example, *more)
    return chat.state.guide.scenes


@pytest.mark.parametrize("file", FILES)
async def test_each_scene_is_reached_by_its_example(new_chat, file):
    missed = [
        each.opening.name for each in scenes_in(file) if each.opening.name not in await reached_by(new_chat(), each)
    ]
    assert missed == []


@pytest.mark.parametrize("file", FILES)
def test_each_beat_is_found_in_its_example(file):
    beats = (beat for scene in scenes_in(file) for beat in scene.beats)
    assert [beat.name for beat in beats if not beat.when.search(beat.example.replace(" ", "\n"))] == []


@pytest.mark.parametrize("file", FILES)
def test_the_validators_pass_each_wording_after_its_example(file):
    refused = {}
    for scene in scenes_in(file):
        for script in scene.scripts():
            told = script.example or scene.opening.example
            grounds = Grounds(ontology=baseline_ontology(), user_texts=(scene.opening.example, told))
            for way in script.says:
                if reasons := check_reply(fill(way, dict.fromkeys(slots_of(way), told[:2])), grounds):
                    refused[way] = reasons
    assert refused == {}


async def test_a_beat_is_taken_up_only_within_its_scene(new_chat):
    within, outside = new_chat(), new_chat()
    await within.tell("公司通知下个月开始降薪", "拿计算器按了三遍")
    await outside.tell("孩子的作业我也不会", "拿计算器按了三遍")
    assert within.script == "money/pay_cut/doing_the_sums"
    assert not outside.script.startswith("money/pay_cut")


async def test_a_scene_that_has_not_happened_is_not_reached(chat):
    await chat.tell("公司倒是没有降薪")
    assert "money/pay_cut" not in chat.state.guide.scenes


async def test_a_plain_part_of_the_story_draws_on_its_scene_once(chat):
    await chat.tell("公司通知下个月开始降薪", "中午路过那家面馆")
    assert chat.script == "money/pay_cut/further"
    await chat.tell("门口换了一块招牌")
    assert chat.script != "money/pay_cut/further"


async def test_a_scene_that_only_names_a_person_gives_way_to_an_event(chat):
    await chat.tell("室友真的很烦", "她从来不倒垃圾", "门口换了一块地垫")
    assert chat.script == "roommates/mess/further"


@pytest.mark.parametrize(("text", "reached"), [("室友特别邋遢", True), ("我让室友别那么邋遢", False)])
async def test_only_a_real_prohibition_undoes_a_wording(chat, text, reached):
    await chat.tell(text)
    assert ("roommates/mess" in chat.state.guide.scenes) is reached


async def test_a_death_is_first_answered_by_who_died_and_asks_nothing(chat):
    assert "？" not in await chat.tell("我外婆前天去世了")
    assert chat.script == "loss/a_grandparent"
    await chat.tell("院子里那棵枣树今年结了很多")
    assert chat.script == "loss/a_grandparent/further"


async def test_a_scene_of_illness_falls_silent_after_a_death(new_chat):
    living, dead = new_chat(), new_chat()
    await living.tell("我妈查出了肺癌", "头发都没了", "我走的时候没敢回头", "她说出院了要回去种菜")
    await dead.tell("我妈查出了肺癌", "上周去世了", "她说出院了要回去种菜")
    assert living.script == "health-family/relative_has_cancer/making_plans"
    assert not dead.script.startswith("health-family/")


async def test_a_glad_scene_is_silent_in_a_hard_story(chat):
    await chat.tell("我考研上岸了 心里却很失落", "中午路过那家面馆")
    assert "joy-earned/passed_the_exam" in chat.state.guide.scenes
    assert not any(name.startswith("joy-") for name in chat.state.guide.scripts)


async def test_a_sleepless_night_does_not_displace_the_quarrel_behind_it(chat):
    await chat.tell("我跟男朋友吵架了 一晚上睡不着", "他说我以前的事都是自找的")
    assert not any(name.startswith("self-") for name in chat.state.guide.scripts)
