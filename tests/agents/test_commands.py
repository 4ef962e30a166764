from pathlib import Path

import pytest
import yaml

from agents.commands import read_command

pytestmark = pytest.mark.covers("FR-002", "FR-009")

MESSAGES = yaml.safe_load(Path(__file__).with_name("commands.yaml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("kind", MESSAGES)
def test_messages_give_their_command(kind):
    assert [text for text in MESSAGES[kind] if read_command(text).kind != kind] == []


@pytest.mark.parametrize(
    ("command", "story"),
    [
        ("先停一下", "我跟他说先停一下，他根本不理我"),
        ("不聊这个", "他说不聊这个，然后就把电话挂了"),
        ("不聊这个", "她丢下一句“不聊这个”"),
        ("总结一下", "我总结了一下，问题就是他从来不道歉"),
        ("结束吧", "他说：结束吧"),
        ("等一下", "等一下，我说的是他妈"),
        ("我想结束了", "我想结束这段关系了"),
    ],
)
def test_the_same_words_in_a_story_are_no_command(command, story):
    assert read_command(command).kind != "none"
    assert read_command(story).kind == "none"


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("别再问我妈的事了", "我妈"),
        ("住校那段跳过吧", "住校"),
        ("可以不要再講前任了嗎", "前任"),
        ("能不说他吗", ""),
        ("不聊这个", ""),
    ],
)
def test_a_skip_names_its_subject(text, subject):
    command = read_command(text)
    assert (command.kind, command.subject) == ("skip_topic", subject)


def test_a_story_beside_a_command_is_kept_but_a_reason_for_leaving_is_not():
    assert read_command("他昨天把我拉黑了，我很难过。先停一下").with_story
    assert not read_command("有点累了，先停一下").with_story


@pytest.mark.parametrize(("text", "kind"), [("不聊这个了，先停一下", "pause"), ("我说完了，帮我整理一下", "organize")])
def test_of_two_commands_the_more_exact_wins(text, kind):
    assert read_command(text).kind == kind
