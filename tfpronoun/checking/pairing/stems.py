"""Cuts a sentence into the stems, numbers and marks by which it is compared with another."""

import re
import unicodedata

STEM = 5
"""How many letters of a word are kept."""

_WORD = re.compile(r"\d+|[^\W\d]+|[?!♪(\[]")
_ACCENT = re.compile("[\u0300-\u036f]")
_SPELLING = str.maketrans("kzy", "cci")
_MOST_WORDS = 100


def stems(text: str) -> list[str]:
    """Each once, and spelt so that *Oktober* meets *October*."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold())).replace("ph", "f")
    found = dict.fromkeys(word[:STEM] for word in _WORD.findall(plain.translate(_SPELLING)))
    return [*found, *([] if "?" in found else ["."])][:_MOST_WORDS]
