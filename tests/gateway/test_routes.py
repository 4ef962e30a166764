import asyncio
import subprocess
import sys
from pathlib import Path

import pytest

from agents.gateway import transport
from agents.gateway.requests import request_body
from agents.gateway.routes import Route, routes_from
from agents.roles import EngineFailure
from evals.simulated import Raw, Tool
from tests.support.providers import ARGUMENTS, NoteFeeling, ask, gateway

ENV = {"CONSULTANT_BASE_URL": "https://api.deepseek.com", "CONSULTANT_API_KEY": " sk-1\n", "CONSULTANT_MODEL": "m"}


def test_nothing_set_means_no_routes():
    assert routes_from({"CONSULTANT_MODEL": " ", "OPENAI_API_KEY": "sk-2"}) is None


def test_a_group_is_inherited_whole_or_not_at_all():
    routes = routes_from(ENV | {"SUPERVISOR_BASE_URL": "https://example.com/v1"})
    assert routes.atmosphere == routes.consultant == Route("https://api.deepseek.com", "sk-1", "m")
    assert routes.supervisor == Route("https://example.com/v1", "", "")
    assert list(routes.by_group()) == ["CONSULTANT", "SUPERVISOR"]
    assert "sk-1" not in repr(routes)


@pytest.mark.parametrize(
    ("url", "key", "model", "problem"),
    [
        ("", "k", "m", "no_url"),
        ("api.deepseek.com", "k", "m", "bad_url"),
        ("https://me:secret@example.com", "k", "m", "bad_url"),
        ("http://example.com/v1", "k", "m", "insecure_url"),
        ("https://example.com/v1", "k", "", "no_model"),
        ("https://example.com/v1", "", "m", "no_key"),
        ("https://example.com/v1", "密钥", "m", "bad_key"),
        ("http://localhost:11434", "", "m", None),
        ("http://192.168.1.5:8080/v1", "", "m", None),
    ],
)
def test_what_is_wrong_with_a_route_is_named(url, key, model, problem):
    assert Route(url, key, model).problem == problem


@pytest.mark.parametrize(
    ("url", "root", "name"),
    [
        ("http://localhost:11434", "http://localhost:11434/v1", "Ollama（本机）"),
        ("https://api.moonshot.cn/v1/chat/completions", "https://api.moonshot.cn/v1", "Kimi"),
        ("https://api.deepseek.com/", "https://api.deepseek.com", "DeepSeek"),
        ("https://notdeepseek.com/v1", "https://notdeepseek.com/v1", "notdeepseek.com"),
    ],
)
def test_an_address_as_people_paste_it(url, root, name):
    route = Route(url, "k", "m")
    assert (route.api_root, route.provider_name) == (root, name)


@pytest.mark.parametrize(
    ("url", "model", "has", "lacks"),
    [
        ("https://api.deepseek.com", "deepseek-flash", {"thinking": {"type": "disabled"}}, "response_format"),
        ("https://dashscope.aliyuncs.com", "qwen3.8-flash", {"enable_thinking": False}, "thinking"),
        ("https://api.moonshot.cn", "kimi-k2.6", {"thinking": {"type": "disabled"}}, "temperature"),
        ("https://api.moonshot.cn", "kimi-k3", {"tool_choice": "required"}, "thinking"),
        ("https://open.bigmodel.cn", "GLM-5.3", {"tool_choice": "auto", "reasoning_effort": "low"}, "thinking"),
        ("https://api.openai.com", "gpt-5.1", {"max_completion_tokens": 200}, "max_tokens"),
        ("http://localhost:11434", "qwen3", {"reasoning_effort": "none"}, "tools"),
    ],
)
def test_each_provider_is_asked_in_its_own_way(url, model, has, lacks):
    body = request_body(ask(), NoteFeeling, model, Route(url, "k", model).profile)
    assert has.items() <= body.items()
    assert lacks not in body


@pytest.mark.parametrize("key", ["ours", ""])
async def test_the_environment_moves_no_key_and_no_text(provider, other_provider, monkeypatch, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer ambient\nX-Team: ambient")
    monkeypatch.setenv("no_proxy", "")
    for name in ("OPENAI_BASE_URL", "http_proxy", "all_proxy"):
        monkeypatch.setenv(name, other_provider.base_url)
    with provider.scripted(consultant=Tool(ARGUMENTS)):
        await gateway(Route(provider.base_url, key, "m")).fill(NoteFeeling, ask())
    (request,) = provider.requests
    assert request.headers["Authorization"] == f"Bearer {key or 'none'}"
    assert "ambient" not in str(request.headers)
    assert not other_provider.requests


async def test_a_redirect_is_not_followed(provider, other_provider):
    moved = Raw(307, "", {"Location": f"{other_provider.base_url}/chat/completions"})
    with provider.scripted(consultant=moved), pytest.raises(EngineFailure, match="configuration"):
        await gateway(provider.route).fill(NoteFeeling, ask())
    assert not other_provider.requests


def test_a_loop_has_one_client_and_closes_it(provider):
    async def clients():
        return {await transport.client_for(provider.route) for _ in range(3)}

    (first,), (second,) = asyncio.run(clients()), asyncio.run(clients())
    assert first is not second
    assert first.is_closed()


def test_routes_and_versions_do_not_import_the_sdk():
    code = "import sys, agents.gateway.routes, agents.model.certificates; sys.exit('openai' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2]).returncode == 0
