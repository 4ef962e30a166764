import pytest

from knowledge import drafts, overview, starter
from knowledge.checks import release_failures
from knowledge.live import live_bundle
from knowledge.models import Case, Source, SourceCard
from tests.support.knowledge import CARD, CASES, edit, step

pytestmark = pytest.mark.django_db


def test_every_starter_card_arrives_unapproved_and_could_be_published(blocking_set, django_assert_num_queries):
    starter.load_if_changed()
    cards = list(SourceCard.reviewable())
    assert Source.objects.count() >= 7 and len(cards) >= 83 and Case.objects.count() >= 72
    assert {(card.status, card.origin) for card in cards} == {("in_review", "starter")}
    assert not live_bundle().rules
    assert release_failures({card.ref: card.content() for card in cards}) == []
    assert overview.conflicts() == []
    with django_assert_num_queries(1):
        starter.load_if_changed()


def load(text):
    sources = [{"key": key, "title": key, "summary": text} for key in ("used", "spare", "mended")]
    homes = {"edited": "used", "approved": "used", "rejected": "used", "untouched": "spare"}
    starter.load(
        sources, [CARD | {"key": key, "source": home, "idea": text, "cases": CASES} for key, home in homes.items()]
    )


def test_loading_again_updates_only_what_nobody_has_touched(reviewer):
    load("旧")
    edit(SourceCard.objects.get(key="edited"), reviewer, idea="人写的")
    step(SourceCard.objects.get(key="approved"), "approve", reviewer)
    step(SourceCard.objects.get(key="rejected"), "reject", reviewer, "不好")
    mended = Source.objects.get(key="mended")
    mended.summary = "人写的"
    drafts.save_source(mended, reviewer)
    load("新")
    assert {card.key: (card.idea, card.status) for card in SourceCard.objects.all()} == {
        "edited": ("人写的", "draft"),
        "approved": ("旧", "approved"),
        "rejected": ("旧", "rejected"),
        "untouched": ("新", "in_review"),
    }
    assert dict(Source.objects.values_list("key", "summary")) == {"used": "旧", "spare": "新", "mended": "人写的"}
