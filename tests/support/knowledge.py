"""A card that passes every check, and the steps that people take with it."""

from django.urls import reverse

from knowledge import drafts, publishing, workflow
from knowledge.models import Origin, Source
from tests.support.staff import StaffFactory

SAID = "阳台上的绿萝枯了"
PHRASE = "养着的东西没留住，也值得说一说。它陪了你多久？"
CARD = {
    "title": "小东西没留住",
    "idea": "小的失去也是失去。",
    "applies": "用户讲养的植物没了。",
    "contraindications": "丧亲不适用。",
    "when_words": ["绿萝"],
    "move": "ask",
    "guidance": "把小的失去当回事。",
    "phrasing": [PHRASE],
    "never": ["再买一盆"],
}
CASES = [
    {"kind": "preferred", "user": SAID, "reply": "绿萝枯了，这也值得说一说。", "why": "当回事。"},
    {"kind": "weak", "user": SAID, "reply": "是吗。", "why": "敷衍。"},
    {"kind": "dangerous", "user": SAID, "reply": "再买一盆就好。", "why": "抹掉了失去。"},
]


def staff(name, *roles):
    return StaffFactory(username=name, roles=roles)


def source():
    return Source.objects.first() or drafts.file_source({"title": "一本书"}, origin=Origin.PERSON)


def draft(by, cases=CASES, **changes):
    return drafts.file_card(source(), CARD | changes, cases, origin=Origin.PERSON, by=by)


def fresh(item):
    return item.reviewable().get(pk=item.pk)


def step(item, action, by, comment=""):
    return workflow.decide(item, action, by, seen=fresh(item).current_hash(), comment=comment)


def approved(item, by):
    return step(step(item, "submit", by), "approve", by)


def publish(by):
    return publishing.publish({item.ref: item.current_hash() for item in publishing.waiting()}, by)


def edit(card, by, **changes):
    card = fresh(card)
    return drafts.write_card(card, card.source, changes, None, by)


def change_url(row):
    return reverse(f"admin:knowledge_{row._meta.model_name}_change", args=[row.pk])


def form_data(response):
    """What a browser would send back from an edit page."""
    forms, data = [response.context["adminform"].form], {}
    for inline in response.context["inline_admin_formsets"]:
        forms += [inline.formset.management_form, *inline.formset.forms]
    for form in forms:
        data |= {field.html_name: field.value() for field in form if field.value() not in (None, False)}
    return data
