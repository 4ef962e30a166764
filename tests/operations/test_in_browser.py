import pytest
from django.urls import reverse

from moodlens.settings.admin import SECTIONS

pytestmark = pytest.mark.browser

PASSWORD = "a long enough password"


def test_each_page_fits_a_phone_and_throws_no_script_error(server, browser):
    server.manage("staff", "on-call", "--role", "admin", input=PASSWORD, check=True)
    errors = []
    with browser.new_context(viewport={"width": 390, "height": 844}) as context:
        context.on("weberror", lambda error: errors.append(error.error))
        page = context.new_page()
        page.goto(f"{server.url}/admin/")
        page.fill("[name=username]", "on-call")
        page.fill("[name=password]", PASSWORD)
        page.press("[name=password]", "Enter")
        page.wait_for_url("**/admin/")
        for title, _, url_name, *_ in SECTIONS["运营"] + SECTIONS["评测"]:
            assert page.goto(server.url + reverse(url_name)).ok, title
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), title
    assert errors == []
