from typing import Any

from agents import fixtures


def words(section: str) -> Any:
    return fixtures.load("operations.yaml")[section]
