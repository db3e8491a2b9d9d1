"""What tells one pronoun from all others, while its translation is edited and copied."""

import collections
import functools
import hashlib
import json
import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from tfpronoun.checking.formats import inline
from tfpronoun.checking.sentences import Sentence, words_of
from tfpronoun.core.limits import MAX_PLACEHOLDERS
from tfpronoun.languages.base import Language

_DIGITS = 6
_SAMPLED = 16
_NEIGHBOURS = (-3, -2, -1, 1, 2, 3)
_ANCHOR = re.compile(r"(\d{1,9})-([\da-f]{6})-([\da-f]{6}|)-([\da-f]{36})-((?:[\da-f]{6})*)")
_COPY = re.compile(r"\.corrected\b(?: ?\(\d+\)|[- ]\d+(?=\.|$))?")


class Anchor(NamedTuple):
    """Where a finding was made. Names and sentences are hashed, so it gives no text away."""

    word: int
    """The pronoun's index among the words of its sentence."""
    name: str
    """Of the source's file."""
    series: str
    """That name without its numbers, if the source is a file apart from the translation."""
    neighbours: Sequence[str]
    """The source sentences on either side."""
    sample: Sequence[str]
    """Some sentences of the whole source."""

    def __str__(self) -> str:
        lists = "".join(self.neighbours), "".join(self.sample)
        return "-".join([str(self.word), self.name, self.series, *lists])

    @classmethod
    def parse(cls, text: str) -> "Anchor":
        """The reverse of `str`. Other text is a `ValueError`."""
        if not (match := _ANCHOR.fullmatch(text)):
            raise ValueError(text)
        lists = (re.findall("." * _DIGITS, part) for part in (match[4], match[5]))
        return cls(int(match[1]), match[2], match[3], *lists)


class Source:
    """The source of a translation. It names the places, since corrections do not change it."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        bitext = sentences[0].bitext
        name = uncopied(os.path.basename(bitext.source_name))
        self._name = digest(name)[:_DIGITS]
        is_apart = bitext.source_name != bitext.target.name
        self._series = digest(unnumbered(name))[:_DIGITS] * is_apart
        whole = [digest(bare(sentence.source.text)) for sentence in sentences]
        self._hashes = [one[-_DIGITS:] for one in whole]
        self._known = set(self._hashes)
        # The least hashes are a fair sample, and much the same one after an edit.
        self._sample = [one[-_DIGITS:] for one in sorted(set(whole))[:_SAMPLED]]
        self.numbers = {sentence: number for number, sentence in enumerate(sentences)}
        self._keys, seen = {}, collections.Counter[tuple[str, str]]()
        for sentence in sentences:
            pair = bare(sentence.previous[0]), bare(sentence.source.text)
            self._keys[sentence] = (*pair, seen[pair])
            seen[pair] += 1

    def id(self, sentence: Sentence, word: int, language: Language) -> str:
        """No other pronoun of the text has it. It changes with the nouns before the pronoun."""
        nouns = sorted(nouns_before(sentence, word, language))
        return digest(*self._keys[sentence], word, sentence.target.at(word), nouns)[:16]

    def anchor(self, sentence: Sentence, word: int) -> Anchor:
        """Of a word of the sentence's translation."""
        return Anchor(word, self._name, self._series, self.neighbours(sentence), self._sample)

    def neighbours(self, sentence: Sentence) -> list[str]:
        """Their hashes, with zeros beyond the ends of the text."""
        places = (self.numbers[sentence] + step for step in _NEIGHBOURS)
        return [self._hashes[n] if 0 <= n < len(self._hashes) else "0" * _DIGITS for n in places]

    def has(self, anchor: Anchor) -> bool:
        """Whether the anchor was made in this text, or in a version of it."""
        kept = sum(one in self._known for one in anchor.sample) / (len(anchor.sample) or 1)
        if anchor.name == self._name:
            return kept > 0.5
        is_other_part = bool(self._series) and anchor.series == self._series
        is_mostly_old = 2 * len({*self._sample} & {*anchor.sample}) > len(self._sample)
        return kept >= 0.8 and is_mostly_old and not is_other_part


def digest(*parts: object) -> str:
    """SHA-256, of the parts as JSON."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def bare(text: str) -> str:
    """A sentence's words alone, so that tags, quotation marks and spacing do not count."""
    return " ".join(re.findall(r"[^\W_]+", inline.blanked(text)))


def uncopied(name: str) -> str:
    """A file's name without what the page and a browser add to a download's."""
    return _COPY.sub("", name)


def unnumbered(name: str) -> str:
    """What the names of numbered files, such as `ep1.srt` and `ep2.srt`, share."""
    return re.sub(r"\d+", "0", name)


def nouns_before(sentence: Sentence, word: int, language: Language) -> set[str]:
    """The words that a pronoun could stand for, in its sentence and the one before.

    No model is asked, so they are too many rather than too few. Correcting a pronoun and what
    agrees with it does not change them.
    """
    pronoun = sentence.target.at(word)
    found = _nouns(sentence.previous[1], language) + [
        noun for noun in _nouns(sentence.target.text, language) if noun.word < word
    ]
    return {
        noun.form
        for noun in found
        if (noun.may_be_plural or pronoun not in language.plural)
        and (noun.may_be_singular or pronoun not in language.singular)
    }


class _Noun(NamedTuple):
    word: int
    form: str
    may_be_singular: bool = True
    may_be_plural: bool = True


@functools.lru_cache(16)
def _nouns(text: str, language: Language) -> list[_Noun]:
    words, nouns, no_source = words_of(text, language), language.nouns, language.split("")
    pronouns = [index for index, form in enumerate(words.forms) if form in language.genders]
    others = set(pronouns)
    for index in pronouns[:MAX_PLACEHOLDERS]:  # Each reads the whole sentence, which may be a loop.
        others.update(one.word for one in language.dependents(words, index, no_source))
        others.update(language.doubts(words, index, no_source))
    left = [(k, form) for k, form in enumerate(words.forms) if k not in others and form.isalpha()]
    if nouns is None:
        return [_Noun(k, form) for k, form in left]
    return [
        _Noun(
            k,
            form,
            not nouns.form(words, k, False).is_plural,
            nouns.form(words, k, True).is_plural or bool(list(nouns.coordinated(words, k))),
        )
        for k, form in left
        if nouns.may_be_noun(words, k)
    ]
