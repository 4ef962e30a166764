"""Other users of a computer can read a browser's command line, so the link put there works once, and not for long."""

import secrets
import time

GOOD_SECONDS = 120

_expiries: dict[str, float] = {}  # personal mode is one process


def issue() -> str:
    ticket = secrets.token_urlsafe(32)
    _expiries[ticket] = time.monotonic() + GOOD_SECONDS
    return ticket


def redeem(ticket: str) -> bool:
    return ticket in _expiries and _expiries.pop(ticket) > time.monotonic()
