"""A dictionary of nouns' genders, and a guess from their last letters for those that it lacks."""

import bisect
import collections
import gzip
from collections.abc import Sequence
from importlib import resources

_SHORTEST_PART = 4
"""Of a compound: a shorter word at its end may be there by chance."""
_ALIKE = 5
"""A guess goes by the longest ending that so many nouns share."""


class Dictionary:
    """Its lines are a noun in lower case, a space and its genders' first letters.

    They are sorted by the noun read backwards, so those with one ending stand together.
    """

    def __init__(self, lines: Sequence[str], genders: Sequence[str], has_compounds: bool) -> None:
        self._lines, self._has_compounds = lines, has_compounds
        self._genders = {gender[0]: gender for gender in genders}

    @classmethod
    def of(cls, language: str, genders: Sequence[str], has_compounds: bool) -> "Dictionary":
        """The one that comes with the package."""
        packed = resources.files(f"tfpronoun.languages.{language}").joinpath("genders.txt.gz")
        return cls(
            gzip.decompress(packed.read_bytes()).decode().splitlines(), genders, has_compounds
        )

    def look_up(self, noun: str) -> list[str]:
        """Its genders, or in a language with compounds those of its last part. None if unknown."""
        noun = noun.lower().replace("œ", "oe")
        parts = range(1, len(noun) - _SHORTEST_PART + 1) if self._has_compounds else ()
        for start in (0, *parts):
            if entries := self._ending_in(noun[start:])[:1]:
                word, letters = entries[0].split(" ")
                if word == noun[start:]:
                    return [self._genders[letter] for letter in letters]
        return []

    def guess(self, noun: str) -> dict[str, float]:
        """Each gender's share among the nouns that end as this one does."""
        endings = (self._ending_in(noun.lower()[start:]) for start in range(len(noun)))
        alike = next((entries for entries in endings if len(entries) >= _ALIKE), ())
        counts = collections.Counter([*self._genders, *(entry[-1] for entry in alike)])
        return {gender: counts[letter] / counts.total() for letter, gender in self._genders.items()}

    def _ending_in(self, ending: str) -> Sequence[str]:
        def key(line: str) -> str:
            return line.partition(" ")[0][::-1][: len(ending)]

        first = bisect.bisect_left(self._lines, ending[::-1], key=key)
        return self._lines[first : bisect.bisect_right(self._lines, ending[::-1], first, key=key)]
