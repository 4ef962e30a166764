"""Hosted accounts: joining, coming back, and the account's part of the settings page."""

from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from agents.refusal import Refusal
from conversations.accounts import codes, contacts, membership, recovery
from conversations.api.errors import status_of
from conversations.models import Pin
from conversations.pages.access import private, public, unlocked
from conversations.pages.care import help_if_at_risk
from conversations.pages.consent import Consent, record_ticks, require_ticks
from conversations.pages.preferences import settings_page
from conversations.pages.visits import Visit
from safety.desk.host import ContactCard

_CONTACT_FIELDS = ("name", "phone", "known_as")


def _by_invitation(view: Callable[[Visit], HttpResponse]) -> Callable[[Visit], HttpResponse]:
    @wraps(view)
    def guarded(request: Visit) -> HttpResponse:
        if not settings.MOODLENS_BY_INVITATION:
            raise Refusal("no_such_route")
        typed = (request.POST.get(field, "") for field in ("code", *_CONTACT_FIELDS))
        # A random code can spell slang such as ZS, and its holder must still get in.
        written = "\n".join(text for text in typed if not codes.has_form_of_code(text))
        return help_if_at_risk(request, written.strip()) or view(request)

    return guarded


@unlocked("GET", "POST")
@_by_invitation
def join(request: Visit) -> HttpResponse:
    if request.visitor.owner:
        return redirect("entry")
    if request.method != "POST":
        return joining_page(request)
    try:
        require_ticks(request)
        with transaction.atomic():
            joined = membership.join(request.POST.get("code", ""), _typed_contact(request))
            record_ticks(request, joined.owner)
    except Refusal as refusal:
        return joining_page(request, refusal)
    request.visitor.owner, request.visitor.token = joined.owner, joined.token
    return _show_code(request, joined.recovery_code)


def joining_page(request: Visit, refusal: Refusal | None = None) -> HttpResponse:
    context = {
        "consent": Consent.due_from(None),
        "code": request.POST.get("code") or request.GET.get("code", ""),
        "contact": request.POST,
        "problem": refusal and refusal.message,
    }
    return render(request, "pages/account/join.html", context, status=status_of(refusal) if refusal else 200)


@public("GET", "POST")
@_by_invitation
def recover(request: Visit) -> HttpResponse:
    if request.method != "POST":
        return render(request, "pages/account/recover.html")
    visitor = request.visitor
    try:
        with transaction.atomic():
            owner, token = recovery.recover(request.POST.get("code", ""), forget_pin="forget_pin" in request.POST)
            if visitor.owner and visitor.owner != owner:
                raise Refusal("someone_else_here")  # this browser may be their only way in
            recovery.sign_out(owner, visitor.token)
    except Refusal as refusal:
        return render(request, "pages/account/recover.html", {"problem": refusal.message}, status=status_of(refusal))
    visitor.owner, visitor.token = owner, token
    visitor.pin, visitor.locked = Pin.objects.filter(owner=owner).first(), False
    return redirect("history")


@private("POST")
@_by_invitation
def renew_code(request: Visit) -> HttpResponse:
    return _show_code(request, recovery.renew(request.owner, request.visitor.token))


@private("POST")
@_by_invitation
def change_contact(request: Visit) -> HttpResponse:
    try:
        contacts.keep(request.owner, _typed_contact(request))
    except Refusal as refusal:
        return settings_page(request, refusal, section="contact", contact=request.POST)
    return redirect(reverse("settings", query={"done": "contact_saved"}))


@private("GET", "POST")
@_by_invitation
def sign_out(request: Visit) -> HttpResponse:
    if request.method != "POST":
        return render(request, "pages/account/sign_out.html")
    recovery.sign_out(request.owner, request.visitor.token)
    request.visitor.leave()
    return redirect(reverse("entry", query={"done": "signed_out"}))


def _typed_contact(request: Visit) -> ContactCard:
    return contacts.checked(*(request.POST.get(field, "") for field in _CONTACT_FIELDS))


def _show_code(request: Visit, code: str) -> HttpResponse:
    return render(request, "pages/account/code.html", {"code": code})
