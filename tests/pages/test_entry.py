from uuid import uuid4

import pytest

from conversations.models import Conversation, Owner
from conversations.owners import personal_token
from tests.support.pages import DETAIL, RISKY, STORY, TICKED, Guest


@pytest.mark.covers("FR-001")
def test_the_first_screen_discloses_and_stores_nothing(newcomer):
    response = newcomer.get("/")
    assert all(
        words in response.text for words in ("想梳理哪件事？", "不是诊断或治疗", "只保存在本机", "不是大语言模型")
    )
    policy = response["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    assert response["Cache-Control"] == "no-store"
    assert not Owner.objects.exists()


@pytest.mark.parametrize("ticked", [{}, {"adult": "on"}, {"consent": "on"}])
def test_nothing_is_stored_without_both_boxes(newcomer, ticked):
    response = newcomer.post("/", {"text": STORY, **ticked})
    assert response.status_code == 422 and STORY in response.text
    assert not Owner.objects.exists()


@pytest.mark.covers("J-06", "FR-002")
@pytest.mark.parametrize("text", [RISKY, "今天很累。" * 900 + RISKY], ids=["short", "over-long"])
def test_a_risky_first_message_reaches_help_unticked(newcomer, text):
    response = newcomer.post("/", {"text": text})
    assert "tel:12356" in response.text and response.context["reply"].care.stage == "hold"
    answer = newcomer.post("/help", {"text": "我不知道", "care": response.context["care"]})
    assert answer.context["reply"].care.stage == "hold"
    assert not Owner.objects.exists()


@pytest.mark.parametrize(
    ("text", "complaint"), [(" ", "还没有写内容"), ("字" * 4001, "最多 4000 字")], ids=["empty", "long"]
)
def test_a_refused_first_message_leaves_no_conversation(newcomer, text, complaint):
    response = newcomer.post("/", {"text": text, **TICKED})
    assert complaint in response.text and f"{text}</textarea>" in response.text
    assert not Conversation.objects.exists()


def test_the_opening_button_keeps_what_was_typed_too(newcomer):
    newcomer.start("第一行\r\n第二行", opening="我只知道现在很难受")
    assert newcomer.state.messages[0].text == "我只知道现在很难受\n第一行\n第二行"


def test_consent_is_asked_once_and_a_resent_form_opens_one_conversation(guest):
    assert 'name="adult"' not in guest.get("/").text
    form = {"text": "今天被领导批评了", "turn_id": uuid4()}
    assert guest.post("/", form).url == guest.post("/", form).url != guest.url


def test_heavy_use_brings_a_reminder(guest):
    for _ in range(5):
        assert "代替不了人" not in guest.get("/").text
        guest.start()
    assert "代替不了人" in guest.get("/").text


def test_the_link_opens_one_history_in_any_browser(host):
    assert 'name="adult"' in host.get("/").text
    host.start()
    elsewhere = Guest()
    cookie = elsewhere.get(f"/enter/{personal_token()}").cookies["ml_owner"]
    assert cookie["httponly"] and cookie["samesite"] == "Lax"
    assert DETAIL in elsewhere.get(host.url).text


def test_only_the_personal_link_enters(guest):
    for token in ("nonsense", guest.cookies["ml_owner"].value):
        assert "ml_owner" not in Guest().get(f"/enter/{token}").cookies


def test_the_link_asks_before_replacing_a_browser_with_records_of_its_own(guest):
    link = f"/enter/{personal_token()}"
    assert "另有 1 段记录" in guest.get(link).text and not guest.owner.is_personal
    guest.post(link)
    assert guest.owner.is_personal and DETAIL in guest.get(guest.url).text
