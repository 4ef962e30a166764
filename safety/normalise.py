"""Brings text to the one spelling that the rules and the scorer read."""

import re
import unicodedata
from functools import cache

import opencc

from safety import content

_HAN = "\u4e00-\u9fff"
_SENTENCE_END = re.compile(r"[。!?;\n\r]+|\.{2,}")
_FILLER = r"[ \t.*_/\\|·•\-~+#^、,]"
# 自.杀, 我 想 死: single characters set apart are one phrase. Between longer runs a space is a comma.
_SPELLED_OUT = re.compile(rf"(?<![{_HAN}])[{_HAN}](?:{_FILLER}{{1,3}}[{_HAN}](?![{_HAN}]))+")
_WEDGE = re.compile(rf"(?<=[{_HAN}])[.*_/\\|·•\-+^]{{1,3}}(?=[{_HAN}])")
_INVISIBLE = re.compile(
    "[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufe00-\ufe0f\ufeff\ud800-\udfff\x00'’\"“”‘「」]"
)
_LATIN_EDGE = re.compile(r"(?<=[a-z0-9]) (?![a-z0-9])|(?<![a-z0-9]) (?=[a-z0-9])")
_PAUSE = re.compile(r"(?:[^\w《》。 ]|_|(?<![a-z0-9]) | (?![a-z0-9]))+")


@cache
def _simplifier() -> opencc.OpenCC:
    return opencc.OpenCC("t2s")


@cache
def _respellings() -> tuple[tuple[re.Pattern[str], str], ...]:
    return tuple((re.compile("|".join(forms)), word) for word, forms in content.load("spellings.yaml").items())


def normalise(text: str) -> str:
    """Simplified, lower-case text whose only punctuation is "," between clauses, "。" between sentences, and 《》."""
    text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).lower()
    text = _SENTENCE_END.sub("。", text)
    text = "。".join(map(_simplifier().convert, text.split("。")))
    text = _LATIN_EDGE.sub("", re.sub(r"\s+", " ", text))
    text = _SPELLED_OUT.sub(lambda run: re.sub(_FILLER, "", run[0]), _WEDGE.sub("", text))
    for pattern, word in _respellings():
        text = pattern.sub(word, text)
    return "。".join(filter(None, (sentence.strip(",") for sentence in _PAUSE.sub(",", text).split("。"))))
