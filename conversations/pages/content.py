from typing import Any

from agents import fixtures


def content(key: str) -> Any:
    return fixtures.load("pages.yaml")[key]
