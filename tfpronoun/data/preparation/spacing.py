"""Notices text that has no spaces between its words, in which no pronoun could be found."""

import re

from tfpronoun.core.errors import InputError
from tfpronoun.core.tasks import TRANSLATE
from tfpronoun.data.mismatch import Sample

# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han.
_LETTER = "[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]"
_SPACED = re.compile(rf"{_LETTER}\s+(?={_LETTER})")
_MOST_LETTERS_A_SPACE = 12


def require_spaces(sample: Sample) -> None:
    """Refuses a side that is mostly in such a script, unless it has been segmented."""
    for path, lines in ((sample.source_path, sample.sources), (sample.target_path, sample.targets)):
        text = "|".join(lines)
        letters = len(re.findall(_LETTER, text))
        joined = len(re.findall(f"{_LETTER}(?={_LETTER})", text))
        is_in_script = 2 * letters > sum(map(str.isalpha, text))
        if is_in_script and joined > _MOST_LETTERS_A_SPACE * len(_SPACED.findall(text)):
            raise InputError(
                "the text has no spaces between its words, and a pronoun task needs them; "
                f"segment it first, or translate it as it is with --task {TRANSLATE}SOURCE-TARGET",
                path,
            )
