from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse

from conversations.accounts import invitations
from knowledge.pages.support import collecting
from moodlens.operations.pages.support import Actions, number, page


def invite(request: HttpRequest) -> HttpResponse:
    note, codes = request.POST.get("note", ""), []
    with collecting() as errors:
        if request.POST.get("do") == "issue":  # no redirect follows, since the codes are kept nowhere
            codes = invitations.issue(number(request, "count"), number(request, "days"), note, request.user)
    actions: Actions = {"revoke": ("roll_out", lambda: invitations.revoke(note, request.user), "这一批已经作废。")}
    batches = invitations.usable().values("note").annotate(left=Count("*"), last=Max("expires_at"))
    context = {
        "errors": errors,
        "links": [request.build_absolute_uri(invitations.path_to(code)) for code in codes],
        "batches": batches.order_by("last"),
        "limits": invitations,
    }
    return page(request, "invite", "邀请", actions, **context)
