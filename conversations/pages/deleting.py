"""Deletion asks twice: the link opens a page that says what will go, and only its button deletes."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from conversations import deletion, store
from conversations.accounts import membership
from conversations.pages.access import private
from conversations.pages.visits import Visit
from conversations.presentation import present


@private("GET", "POST")
def delete_one(request: Visit, id: UUID) -> HttpResponse:
    if request.method != "POST":
        return render(request, "pages/delete.html", {"c": present(store.load(request.owner, id))})
    deletion.delete(request.owner, id)
    return redirect(reverse("entry", query={"done": "deleted"}))


@private("GET", "POST")
def delete_all(request: Visit) -> HttpResponse:
    if request.method != "POST":
        return render(request, "pages/delete_all.html", {"count": store.owned_by(request.owner).count()})
    withdrawing = "withdraw" in request.POST
    if withdrawing:
        membership.withdraw(request.owner)
    else:
        deletion.delete_all(request.owner)
    request.visitor.forget_draft()
    response = redirect(reverse("entry", query={"done": "withdrawn" if withdrawing else "deleted_all"}))
    response["Clear-Site-Data"] = '"storage"'
    return response
