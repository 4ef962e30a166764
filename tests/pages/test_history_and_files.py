import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from conversations import history
from conversations.models import Conversation
from tests.support.pages import RISKY, STORY, TICKED, Guest


def upload(client, content, **fields):
    return client.post("/import", {"backup": SimpleUploadedFile("backup.json", content), **fields})


def test_search_and_paging(guest, monkeypatch):
    monkeypatch.setattr(history, "PAGE_SIZE", 1)
    guest.start("今天被领导批评了")
    first = guest.get("/history").text
    assert "领导" in first and "室友" not in first and "更早的" in first
    assert "室友" in guest.post("/history", {"page": 2}).text
    assert "领导" not in guest.post("/history", {"query": "垃圾"}).text
    assert "没有找到" in guest.post("/history", {"query": "从没说过"}).text
    assert guest.post("/history", {"page": "-1"}).status_code == 422


def test_a_new_name_is_text_and_a_refused_one_is_kept(guest):
    assert "&lt;b&gt;垃圾" in guest.post(f"{guest.url}rename", {"text": "<b>垃圾"}, follow=True).text
    refused = guest.post(f"{guest.url}rename", {"text": "长" * 61})
    assert refused.status_code == 422 and "长" * 61 in refused.text
    assert "先顾眼下的安全" in guest.post(f"{guest.url}rename", {"text": RISKY}, follow=True).text


@pytest.mark.covers("FR-013")
@pytest.mark.parametrize("query", ["", "?format=md", "?format=json", "?format=md&copy", "?format=json&copy"])
def test_every_export_has_the_words_and_both_notices(guest, query):
    for path in (f"{guest.url}export", "/export"):
        text = guest.get(path + query).text
        assert all(words in text for words in (STORY, "内容由 AI 生成", "没有加密"))


def test_a_backup_restores_in_a_new_browser_once(guest):
    backup, newcomer = guest.get("/export?format=json").content, Guest()
    assert upload(newcomer, backup).status_code == 422
    assert "导入了 1 段" in upload(newcomer, backup, **TICKED).text
    assert "没有重复导入" in upload(newcomer, backup).text
    assert newcomer.owner.conversations.count() == 1


def test_a_damaged_or_missing_backup_is_refused_with_its_cause(guest):
    backup = guest.get("/export?format=json").content
    responses = [
        upload(guest, backup[:200]),
        upload(guest, backup.replace("室友".encode(), "同事".encode())),
        guest.post("/import"),
    ]
    assert [response.status_code for response in responses] == [422] * 3
    assert len({response.context["problem"] for response in responses}) == 3
    assert Conversation.objects.count() == 1


@pytest.mark.covers("FR-013")
def test_deleting_all_asks_first_and_spares_other_owners(guest):
    other, draft_key = Guest().start(), guest.cookies["ml_draft"].value
    assert "删除全部 1 段" in guest.get("/delete-all").text and guest.state.messages
    after = guest.post("/delete-all", {"withdraw": "on"}, follow=True)
    assert 'name="consent"' in after.text
    assert guest.cookies["ml_draft"].value != draft_key
    assert Conversation.objects.get().owner == other.owner
