from uuid import UUID, uuid4

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render

from agents.mutations import Mutation, Op
from agents.refusal import Refusal
from conversations import mutations, store
from conversations.api.errors import status_of
from conversations.history import history
from conversations.pages.access import private, unlocked
from conversations.pages.visits import Visit, typed


class SearchForm(forms.Form):
    query = forms.CharField(required=False, max_length=100)
    page = forms.IntegerField(required=False, min_value=1, max_value=100_000)


@unlocked("GET", "POST", bulk=True)
def listing(request: Visit) -> HttpResponse:
    """A search is posted, which keeps its words out of the address bar and the browser's history."""
    return _listing(request)


@private("POST")
def rename(request: Visit, id: UUID) -> HttpResponse:
    before = store.load(request.owner, id).state  # a title does not rest on the record, so any version will do
    mutation = Mutation(str(uuid4()), before.record_version, Op.RENAME, text=typed(request))
    try:
        after = mutations.commit(request.owner, id, mutation).state
    except Refusal as refusal:
        return _listing(request, refusal, renaming=id)
    return redirect("history") if after.care == before.care else redirect("chat", id)


def _listing(request: Visit, refusal: Refusal | None = None, renaming: UUID | None = None) -> HttpResponse:
    form = SearchForm(request.POST)
    if not form.is_valid():
        raise Refusal("invalid_request", fields="、".join(form.errors))
    query, page, owner = form.cleaned_data["query"], form.cleaned_data["page"] or 1, request.visitor.owner
    context = {
        "found": history(owner, query, page) if owner else None,
        "query": query,
        "page": page,
        "renaming": renaming,
        "problem": refusal and refusal.message,
    }
    return render(request, "pages/history.html", context, status=status_of(refusal) if refusal else 200)
