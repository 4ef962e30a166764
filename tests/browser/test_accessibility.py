import pytest
from playwright.sync_api import expect

from tests.support.pages import DESKTOP, PHONE, RISKY, audit, button, line, press, say, start

pytestmark = pytest.mark.browser
# Each size is audited in one scheme, and the two tests swap them.
SIZES = {"phone": PHONE, "desktop": DESKTOP}


@pytest.mark.parametrize(("size", "scheme"), [("phone", "light"), ("desktop", "dark")])
def test_all_seven_states(new_page, model_server, provider, size, scheme):
    page = new_page(SIZES[size], color_scheme=scheme, reduced_motion="reduce")
    page.goto(model_server.url)
    audit(page)

    start(page, model_server.url)
    audit(page)
    if size == "phone":
        page.locator("#record-toggle").click()
    line(page, "委屈").locator(".line-text").click()
    button(page, "为什么").click()
    audit(page)
    for opener in (button(page, "身体的感觉"), page.get_by_role("link", name="报告这条回复")):
        opener.click()
        expect(page.get_by_role("dialog")).to_be_visible()
        audit(page)
        button(page, "关闭").click()
    if size == "phone":
        page.locator("#record-toggle").click()

    press(page, "先停一下")
    expect(page.get_by_text("已暂停")).to_be_visible()
    audit(page)

    with provider.fault("auth"):
        say(page, "她还说我小题大做")
    expect(button(page, "重试")).to_be_visible()
    audit(page)
    press(page, "改用本机引导")

    say(page, RISKY)
    for aid in ("先稳一稳", "发给一个信得过的人", "我的安全小计划"):
        page.get_by_text(aid).click()
    audit(page)
    button(page, "我现在是安全的").click()
    expect(page.locator("body.chat")).to_be_visible()
    page.wait_for_load_state()

    press(page, "结束本次")
    expect(page.get_by_text("等待你的确认")).to_be_visible()
    audit(page)

    button(page, "先不确认，直接结束").click()
    expect(page.get_by_role("heading", name="后来")).to_be_visible()
    audit(page)


@pytest.mark.parametrize(("size", "scheme"), [("phone", "dark"), ("desktop", "light")])
def test_the_other_pages(new_page, model_server, size, scheme):
    page = start(new_page(SIZES[size], color_scheme=scheme), model_server.link)
    paths = ["history", "settings", "settings/model", "reports", "demo", "help", "privacy", "delete-all", "nowhere"]
    for url in (f"{page.url}export", *(f"{model_server.url}/{path}" for path in paths)):
        page.goto(url)
        audit(page)


def test_the_conversation_keeps_room_at_double_text_size(new_page, model_server):
    page = start(new_page(PHONE), model_server.url)
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    assert page.locator("#scroller").bounding_box()["height"] > PHONE["height"] / 2
    expect(button(page, "发送")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("link", name="求助")).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("motion", "moves"), [("reduce", False), ("no-preference", True)])
def test_motion_follows_the_system_setting(new_page, model_server, provider, motion, moves):
    page = start(new_page(reduced_motion=motion), model_server.url)
    with provider.held():
        page.get_by_label("想说的话").fill("她还说我小题大做")
        page.keyboard.press("Enter")
        expect(page.locator("#waiting")).to_be_visible()
        assert page.evaluate("document.getAnimations().length > 0") is moves


def test_a_reply_is_announced(page, model_server):
    say(start(page, model_server.url), "她还说我小题大做")
    reply = page.locator("#thread .reply").last.locator("p").first.inner_text()
    expect(page.locator("#announcer[aria-live=polite]")).to_contain_text(reply)
