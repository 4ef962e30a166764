"""The pages that anyone may read, with or without consent or a PIN."""

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt

from conversations.pages.access import public
from conversations.pages.care import help_if_at_risk, help_page
from conversations.pages.visits import Visit


@csrf_exempt  # it changes nothing, and must answer a browser that refuses cookies
@public("GET", "POST")
def get_help(request: Visit) -> HttpResponse:
    return help_if_at_risk(request) or help_page(request)


@public("GET")
def article(request: Visit, name: str) -> HttpResponse:
    return render(request, f"pages/about/{name}.html", {"data_dir": settings.MOODLENS_DATA_DIR})
