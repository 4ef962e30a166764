"""The reader's word lists and patterns, from fixtures/reading/.

A file has `words` (split at white space) and `patterns` (regular expressions in which white space means nothing).
`${name}` in a pattern stands for any one of those words, or for that pattern.
"""

import re
from functools import cache
from string import Template

from agents import fixtures

_FILES = ("text", "people", "feelings", "layers", "cues", "topics", "summary")


@cache
def _section(kind: str) -> dict[str, str]:
    return {name: text for file in _FILES for name, text in fixtures.load(f"reading/{file}.yaml")[kind].items()}


@cache
def words(name: str) -> frozenset[str]:
    return frozenset(_section("words")[name].split())


def expand(source: str) -> str:
    template = Template("".join(source.split()))
    return template.safe_substitute({name: f"(?:{_source(name)})" for name in template.get_identifiers()})


def _source(name: str) -> str:
    if name in _section("patterns"):
        return expand(_section("patterns")[name])
    return "|".join(map(re.escape, sorted(words(name), key=lambda word: (-len(word), word))))


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(_source(name))


def has(name: str, text: str) -> bool:
    return pattern(name).search(text) is not None


def is_all(name: str, text: str) -> bool:
    return pattern(name).fullmatch(text) is not None
