from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from agents.refusal import Refusal
from conversations.api.errors import status_of
from conversations.pages import pins
from conversations.pages.access import public
from conversations.pages.visits import Visit


@public("GET", "POST")
def unlock(request: Visit) -> HttpResponse:
    after = request.POST.get("after", "")
    if not (after.startswith("/") and url_has_allowed_host_and_scheme(after, allowed_hosts=None)):
        after = "/"
    if request.method == "POST" and request.visitor.locked:
        try:
            pins.check(request.owner, request.POST.get("pin", ""))
        except Refusal as refusal:
            context = {"after": after, "problem": refusal.message}
            return render(request, "pages/locked.html", context, status=status_of(refusal))
        request.visitor.locked = False
    return redirect(after)


@public("POST")
def lock(request: Visit) -> HttpResponse:
    request.visitor.locked = request.visitor.pin is not None
    return redirect("entry")
