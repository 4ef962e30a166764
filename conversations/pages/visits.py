"""Who is at the page, and the cookies that say so."""

import secrets
from datetime import timedelta

from django.db import Error
from django.http import HttpRequest, HttpResponseBase
from django.utils.crypto import salted_hmac
from django_htmx.middleware import HtmxDetails

from conversations.models import Owner, Pin
from conversations.owners import owner_of

OWNER_COOKIE, UNLOCKED_COOKIE, DRAFT_COOKIE, THEME_COOKIE = "ml_owner", "ml_open", "ml_draft", "ml_theme"
LASTING = timedelta(days=400)  # the longest that browsers allow; every visit renews it
LOCK_AFTER = timedelta(minutes=15)


class Visitor:
    """Views change its fields, and `remember` then brings the browser's cookies into line."""

    def __init__(self, request: HttpRequest) -> None:
        self._request = request
        self.token = request.COOKIES.get(OWNER_COOKIE, "")
        self.draft_secret = request.COOKIES.get(DRAFT_COOKIE) or secrets.token_hex()
        self.owner: Owner | None = None
        self.pin: Pin | None = None
        self.outage: Error | None = None
        try:
            self.owner = owner_of(self.token) if self.token else None
            self.pin = getattr(self.owner, "pin", None)
        except Error as error:  # the help page must open without storage
            self.outage = error
        self.locked = self.pin is not None and not request.get_signed_cookie(
            UNLOCKED_COOKIE, None, self.pin.hashed, LOCK_AFTER
        )

    @property
    def draft_key(self) -> str:
        """Encrypts the first message in the browser until it is sent."""
        return salted_hmac("draft", self.draft_secret, algorithm="sha256").hexdigest()

    def forget_draft(self) -> None:
        self.draft_secret = secrets.token_hex()

    def leave(self) -> None:
        self.owner = self.pin = None
        self.forget_draft()

    def remember(self, response: HttpResponseBase) -> None:
        if self.owner:
            self.keep(response, OWNER_COOKIE, self.token)
        if self.draft_secret != self._request.COOKIES.get(DRAFT_COOKIE):
            self.keep(response, DRAFT_COOKIE, self.draft_secret)
        if self.pin and not self.locked:
            secure = self._request.is_secure()
            response.set_signed_cookie(
                UNLOCKED_COOKIE, "1", self.pin.hashed, secure=secure, httponly=True, samesite="Lax"
            )
        elif UNLOCKED_COOKIE in self._request.COOKIES and not self.outage:
            response.delete_cookie(UNLOCKED_COOKIE)

    def keep(self, response: HttpResponseBase, name: str, value: str) -> None:
        response.set_cookie(name, value, LASTING, secure=self._request.is_secure(), httponly=True, samesite="Lax")


class Visit(HttpRequest):
    visitor: Visitor
    htmx: HtmxDetails
    owner: Owner  # on private pages only


def typed(request: HttpRequest) -> str:
    """What was typed, with the ready-made opening before it if that was the button pressed."""
    text = "\n".join(filter(None, [request.POST.get("opening"), request.POST.get("text")]))
    return text.replace("\r\n", "\n")  # a form sends every line break as two characters


def wants_stream(request: HttpRequest) -> bool:
    return "text/event-stream" in request.headers.get("Accept", "")
