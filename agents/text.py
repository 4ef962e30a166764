import re
import unicodedata
from typing import Annotated

from opencc import OpenCC
from pydantic import AfterValidator

_simplify = OpenCC("t2s").convert
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")

# A client that cuts text in UTF-16 can send half an emoji. It cannot be stored, and the rest must still be screened.
SentText = Annotated[str, AfterValidator(lambda text: _HALF_A_PAIR.sub("\ufffd", text))]


class _Folding(dict[int, str]):
    def __missing__(self, point: int) -> str:
        folded = unicodedata.normalize("NFKC", chr(point)).lower()
        if "\u3400" <= folded <= "\u9fff":
            folded = _simplify(folded)
        self[point] = folded if len(folded) == 1 else chr(point)
        return self[point]


# Chinese punctuation is kept so that folded text can be shown; t2s leaves 著 and 妳 alone.
_FOLDING = _Folding({ord(mark): mark for mark in "，！？：；（）～"} | {ord("著"): "着", ord("妳"): "你"})


def fold(text: str) -> str:
    """Simplified, half-width and lower case, one character for one, so offsets into it fit the original."""
    return text.translate(_FOLDING)
