"""German."""

from collections.abc import Sequence
from typing import ClassVar

from tfpronoun.languages.base import DECIMAL_COMMA, Language
from tfpronoun.languages.de import address, doubts
from tfpronoun.languages.de import words as de
from tfpronoun.languages.de.nouns import GermanNouns
from tfpronoun.languages.de.verbs import has_plural_verb
from tfpronoun.languages.words import Address, Dependent, SourceWord, Words, word_at, word_set

_PREPOSITIONS = word_set("an auf durch für gegen in ohne über um unter")
_NOMINATIVES = word_set("du er ich man wir")
_OWNERS = word_set("his her")
_CLAUSE = 60
"""The most words that are looked back over."""


class German(Language):
    """A pronoun's gender is the stem of its possessive."""

    joins = ((r"(?<=\w) ?(['’]) ?(s)\b", r"\1\2"),)
    numbers = DECIMAL_COMMA
    spaced, opening, closing = "%", "([{„‚»", ")]}“‘«”"

    always_subjects = _NOMINATIVES
    sometimes_subjects = word_set("es sie")
    never_subjects = word_set("dich dir euch ihm ihn ihnen mich mir uns")
    inflected_forms, lemma_forms = "ist sind war hat hatte wird wurde muss kann darf soll", "sein"

    genders: ClassVar = {"er": "sein", "es": "sein", "man": "sein", "sie": "ihr"}
    families = (word_set("er sie es"),)
    singular = word_set("er es")
    nouns = GermanNouns()
    also_translates: ClassVar = {
        "en": {"er": "he", "sie": "she you her them", "es": "there this that", "man": "you one"}
    }

    def is_subject(self, words: Sequence[str], i: int) -> bool:
        """A clause has one subject, which comes first among its pronouns."""
        if word_at(words, i - 1) in _PREPOSITIONS | {"zu"}:
            return False
        start = i
        while word_at(words, start - 1) not in ("", "aber", "oder", "und") and i - start < _CLAUSE:
            start -= 1
        earlier = set(words[start:i])
        if earlier & (_NOMINATIVES | {"es", "sie"}) or word_at(words, i + 1) in _NOMINATIVES:
            return False
        if (
            i == start + 1
            and word_at(words, i - 2) == "und"
            and words[start].endswith(("te", "ten"))
        ):
            return False  # `und kochte es` goes on with the first clause's subject.
        # `und sie zu wiegen`: an infinitive has no subject.
        return not (i == start and word_at(words, i + 1) == "zu")

    def is_choice(self, words: Words, index: int) -> bool:
        """Not polite `Sie`, nor the `es` of `es gibt`."""
        is_fixed = words.at(index) == "es" and "gibt" in (words.at(index - 1), words.at(index + 1))
        return not (de.is_polite(words, index) or is_fixed) and super().is_choice(words, index)

    def may_translate(self, words: Words, index: int, source_word: str) -> bool:
        """`Sie sehen` is `you see` or `they see`."""
        is_plural = words.written(index) == "Sie" and has_plural_verb(words, index)
        return not (is_plural and source_word == "it")

    def dependents(self, words: Words, index: int, source: Words) -> list[Dependent]:
        """The possessives for `its` and `their`. Any other must be someone else's in the source."""
        its, their = source.forms.count("its"), source.forms.count("their")
        wanted = its + their * ("it" not in source.forms or "they" in source.forms)
        is_sure = not (their and "it" in source.forms)  # The `their` may be another noun's.
        found = doubts.possessives(words, "") if wanted else []
        stem = self.genders.get(words.at(index), "sein")
        own = doubts.possessives(words, stem)
        is_sure &= not any(doubts.may_have_other_owner(words, index, k) for k in own)
        if found and is_sure and len(found) <= wanted and _OWNERS.isdisjoint(source.forms):
            endings = ((k, words.at(k).removeprefix(stem)) for k in own)
            return [Dependent(k, {"sein": f"sein{end}", "ihr": f"ihr{end}"}) for k, end in endings]
        others = sum(map(source.forms.count, ("his",) if stem == "sein" else ("her", "your")))
        others += their * (stem == "ihr" and not wanted)
        return [Dependent(k, {stem: words.at(k)}) for k in own if its or len(own) > others]

    def doubts(self, words: Words, index: int, source: Words) -> list[int]:
        """Personal, relative and demonstrative pronouns, and `einer` or `der erste`."""
        old = words.at(index)
        found = set(doubts.doubts(words, index, old)) if self.family(old) else set()
        if source.forms.count("its") > len(known := doubts.possessives(words, "")):
            # `sein von Hand gemachter Deckel`
            own = (k for k, word in enumerate(words.forms) if word == self.genders.get(old))
            found.update(k for k in own if k not in known and words.at(k + 1).isalpha())
        return sorted(found)

    def addresses(self, words: Words, source: Words) -> list[Address]:
        """`du`, `ihr` and `Sie`."""
        return list(address.forms(words, source))

    def can_replace(self, words: Words, index: int, new: str, source: SourceWord) -> bool:
        """`sie` and `es` are objects too, and `sie` has the number of the word it translates."""
        if not source.is_subject:
            return new in ("sie", "es")
        return has_plural_verb(words, index) == (new == "sie" and source.word == "they")
