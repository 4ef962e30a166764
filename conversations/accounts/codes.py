"""Codes that people copy by hand. They are too long to guess, so they need no attempt limit and no slow hash."""

import re
import secrets
import unicodedata
from textwrap import wrap

from conversations.owners import digest

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's: five bits a character, and no I, L, O or U
_FORM = re.compile(f"([{_ALPHABET}]{{4}}[- ]?){{3,12}}")
_LOOKALIKES = str.maketrans("ILO", "110")


def new_code(length: int) -> str:
    return "-".join(wrap("".join(secrets.choice(_ALPHABET) for _ in range(length)), 4))


def has_form_of_code(typed: str) -> bool:
    return _FORM.fullmatch(unicodedata.normalize("NFKC", typed).upper().strip()) is not None


def code_hash(typed: str) -> str:
    plain = unicodedata.normalize("NFKC", typed).upper().translate(_LOOKALIKES)
    return digest(re.sub("[^0-9A-Z]", "", plain))
