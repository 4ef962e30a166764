"""The reader's word lists and patterns. The files in fixtures/reading/ include one another, ending with this one."""

import re
from functools import cache

from agents.pattern_file import PatternFile

READING = PatternFile("reading/summary.yaml")


@cache
def pattern(name: str) -> re.Pattern[str]:
    return READING[name]


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(READING.words(name))


def has(name: str, text: str) -> bool:
    return pattern(name).search(text) is not None


def is_all(name: str, text: str) -> bool:
    return pattern(name).fullmatch(text) is not None
