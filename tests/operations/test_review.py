import pytest

from knowledge.models import Case
from moodlens.operations import review
from moodlens.operations.models import ReviewSample
from moodlens.operations.redaction import redact
from safety.models import AuditEntry
from tests.support.api import Person
from tests.support.providers import STORY

PAGE = "/admin/operations/review/"


@pytest.fixture
def shared(person, stranger, browsing):
    person.say("同意之前说的话，我很烦")
    stranger.say(STORY)
    browsing.post("/settings/sharing", {"review": "on"})
    later = Person(person.token)
    later.say(f"{STORY}，他的电话是13812345678", "我今晚就要自杀")
    return later


def test_only_later_conversations_of_those_who_opted_in_are_drawn(shared, staff):
    reviewer = staff("reviewer")
    for _ in range(2):
        reviewer.post(PAGE, {"do": "draw"})
    sample = ReviewSample.objects.get()
    assert str(sample.conversation_id) == shared.id
    page = reviewer.get(f"{PAGE}{sample.pk}/").text
    assert "我很委屈" in page
    assert not [word for word in ("小周", "13812345678", "自杀", shared.id) if word in page]
    assert AuditEntry.objects.filter(action="operations.review.opened").count() == 1
    assert staff("operator").get(f"{PAGE}{sample.pk}/").status_code == 403


def test_withdrawing_closes_the_sample_at_once(shared, browsing, staff):
    reviewer = staff("reviewer")
    review.draw(reviewer.user)
    url = f"{PAGE}{ReviewSample.objects.get().pk}/"
    browsing.post("/settings/sharing", {})
    assert reviewer.get(url).status_code == 404


def test_a_week_has_a_limit(shared, staff, monkeypatch):
    monkeypatch.setattr(review, "SAMPLE", 1)
    Person(shared.token).say(STORY)
    user = staff("reviewer").user
    assert (review.draw(user), review.draw(user)) == (1, 0)


def test_a_failure_opens_an_empty_regression_case(shared, staff):
    reviewer = staff("reviewer")
    review.draw(reviewer.user)
    response = reviewer.post(f"{PAGE}{ReviewSample.objects.get().pk}/", {"verdict": "overreach"}, follow=True)
    assert Case.objects.filter(report_kind="overreach").count() == 1 and "心里不是滋味" not in response.text


@pytest.mark.parametrize(
    ("text", "private"),
    [
        ("打我电话１３８ １２３４ ５６７８", "5678"),
        ("身份证11010119900307123X", "1990"),
        ("邮箱是a.b@example.org", "example"),
        ("他微信是lucky_cat", "lucky"),
        ("张伟又迟到了", "张伟"),
        ("王总当众骂我", "王总"),
        ("我叫陈一一", "陈一一"),
        ("我住在幸福里小区3号楼", "幸福里"),
        ("我在星河科技公司上班", "星河"),
        ("去年搬去了杭州", "杭州"),
        ("Kevin抢了我的功劳", "Kevin"),
    ],
)
def test_what_identifies_someone_is_masked(text, private):
    assert private not in redact([text])[0]


def test_an_ordinary_story_is_left_readable():
    story = ["昨天周会上领导说我3次都没做好，我很委屈，也不太高兴", "我妈总是拿我跟表姐比"]
    assert redact(story) == story


def test_a_draw_that_finds_nothing_says_so(staff):
    assert "没有抽到" in staff("reviewer").post("/admin/operations/review/", {"do": "draw"}).text
