"""Former names of what is now in `tfpronoun.languages`."""

from collections.abc import Sequence

from tfpronoun.languages import language_of


def may_be_subject(language: str, words: Sequence[str], i: int) -> bool:
    return language_of(language).may_be_subject(words, i)
