from functools import cache
from typing import Any

from safety import content


@cache
def words() -> dict[str, Any]:
    return content.load("desk.yaml")
