"""Follows the verbs from a French subject to a copula, and takes what agrees after that.

`ils ne peuvent pas tous être restés seuls et contents`
"""

import enum
import re
from collections.abc import Sequence

from tfpronoun.languages.fr import words as fr
from tfpronoun.languages.fr.inflection import genders, is_surely_adjective
from tfpronoun.languages.words import Dependent, Words, word_set

_HAS_OWN_AGENT = re.compile(r"(perm|aid|suffi|agi|fa[ilu]|laiss|oblig|demand|empêch)\w*")
"""Verbs whose infinitive is not about their subject."""
_INDIRECT = word_set("demandé dit donné fait laissé parlé permis plu promis souri succédé")
"""After `se` these participles do not agree."""
_TAKES_COMME = re.compile(r"(considér|perçu|vu|décrit|présent|reconnu|connu|class|défini)\w*")
_SUPERLATIVES = re.compile(r"(premi[eè]re?|derni[eè]re?|seule?|meilleure?|même)s?")


class _Next(enum.Enum):
    VERB = enum.auto()
    PARTICIPLE = enum.auto()  # After `avoir`, with which nothing agrees.
    INFINITIVE = enum.auto()
    PREDICATE = enum.auto()


class Chain:
    """One walk along the verbs of one subject."""

    def __init__(self, words: Words, plural: bool, gender: str) -> None:
        self._words, self._plural, self._gender = words, plural, gender
        self._next: _Next | None = _Next.VERB
        self._is_reflexive = self._has_object = False
        self._joiner = ""
        self._found: list[Dependent] = []

    def follow(self, at: int, inverted: Sequence[int] = ()) -> list[Dependent]:
        """Reads the words that stand before an inverted pronoun, then on from `at`."""
        for index in inverted:
            self._read(index)
        while self._next and at < len(self._words.forms):
            at += self._skip(at) or self._read(at)
        return self._found

    def _skip(self, at: int) -> int:
        """How many words of an adverb or a floating `tous` start here."""
        words, word, after = self._words, self._words.at(at), self._words.at(at + 1)
        if phrase := fr.ADVERB_PHRASES.match(" ".join(words.forms[at : at + 7])):
            return len(phrase[0].split())
        if word in ("tous", "toutes") and self._plural:
            is_pair = after == "les" and words.at(at + 2) in ("deux", "trois")
            if is_pair or after not in fr.DETERMINERS or words.at(at + 2) == "air":
                # `toutes petites` is `all small` or `quite small`: either reading stays French.
                self._found.append(Dependent(at, {"m": "tous", "f": "toutes"}))
                return 3 if is_pair else 1
        if word in ("tout", "toute") and self._next is _Next.PREDICATE:
            has_consonant = after not in fr.NOT_ADJECTIVES and re.match("[^aeiouéèêh]", after)
            if has_consonant and genders(after, self._plural):
                feminine = "toutes" if self._plural else "toute"
                self._found.append(Dependent(at, {"m": "tout", "f": feminine}))
        is_adverb = word.endswith("ment") and len(word) > 7 and self._next is not _Next.VERB
        return int(word in fr.ADVERBS or is_adverb)

    def _read(self, at: int) -> int:
        """Takes one step along the chain, and gives how many words that was."""
        word, state = self._words.at(at), self._next
        if state is _Next.PREDICATE and word not in ("être", "avoir"):
            return self._read_predicate(at)
        if state is _Next.PARTICIPLE and (word, self._words.at(at + 1)) == ("l'", "air"):
            self._next = None if self._words.at(at + 2) == "conditionné" else _Next.PREDICATE
            return 2
        if word in (fr.CLITICS if state is _Next.VERB else fr.REFLEXIVES):
            self._is_reflexive |= word in fr.REFLEXIVES
            self._has_object |= word not in fr.REFLEXIVES | {"y", "en"}
        elif state is _Next.INFINITIVE and word in ("de", "d'", "à", "par", "pouvoir", "devoir"):
            pass
        elif state is _Next.INFINITIVE and not word.endswith(("er", "ir", "re")):
            self._next = None
        elif word in fr.ETRE or word == "été" or self._is_copula(word):
            self._is_reflexive &= word in fr.ETRE
            self._next, self._joiner = _Next.PREDICATE, ""
        elif word in fr.AVOIR:
            self._next = _Next.PARTICIPLE
        else:
            ends = state is _Next.INFINITIVE or self._has_object or _HAS_OWN_AGENT.fullmatch(word)
            self._next = None if ends or not word.isalpha() else _Next.INFINITIVE
        return 1

    def _is_copula(self, word: str) -> bool:
        is_reflexive = self._is_reflexive and fr.REFLEXIVE_COPULA.fullmatch(word)
        return bool(is_reflexive or fr.COPULA.fullmatch(word))

    def _read_predicate(self, at: int) -> int:
        word, after = self._words.at(at), self._words.at(at + 1)
        if (word, after) == ("en", "train"):
            self._next = _Next.INFINITIVE
            return 2
        if word in ("le", "la", "les") and not self._joiner:
            self._read_superlative(at)
        if word in fr.NOT_ADJECTIVES or not word.isalpha() or not self._take(at):
            self._next = None
            return 1
        is_copula, self._is_reflexive = self._is_copula(word), False
        if after in fr.COORDINATORS | {","} or (after == "comme" and _TAKES_COMME.fullmatch(word)):
            self._joiner = after
            return 2
        if not is_copula:
            self._next = _Next.INFINITIVE
        return 1

    def _take(self, at: int) -> bool:
        """Notes the word if it agrees. False if it is no predicate at all."""
        words = self._words
        word, after = words.at(at), words.at(at + 1)
        forms = genders(word, self._plural)
        is_name = words.written(at).istitle()
        if self._joiner:  # A verb, a name or a form of address could stand here as well.
            goes_on = self._joiner != "," or after in fr.COORDINATORS | {","}
            if is_name or not goes_on or (forms and not is_surely_adjective(word, self._plural)):
                return False
        if self._is_reflexive and (word in _INDIRECT or after == "compte"):
            return False
        if self._is_reflexive and after in fr.DETERMINERS and forms and not self._plural:
            # `s'est lavé les mains` or `s'est effondré la nuit`: only a feminine subject shows it.
            forms = forms if forms["f"] == word else {} if self._gender == "m" else None
        if word == "fort" and after.isalpha() and after not in fr.NOT_ADJECTIVES | fr.ADVERBS:
            forms = {}  # It is an adverb in `fort utile`.
        if forms or (forms == {} and not (is_name or self._joiner)):
            self._found.append(Dependent(at, forms))
        return True

    def _read_superlative(self, article: int) -> None:
        """`le plus grand` and `les premiers`, where no noun follows that they would agree with."""
        words = self._words
        at = article + 1 + (words.at(article + 1) in ("plus", "moins"))
        stands_alone = not words.at(at + 1).isalpha() or words.at(at + 1) in fr.NOT_ADJECTIVES
        if stands_alone and (at > article + 1 or _SUPERLATIVES.fullmatch(words.at(at))):
            if not self._plural:
                self._found.append(Dependent(article, {"m": "le", "f": "la"}))
            if forms := genders(words.at(at), self._plural):
                self._found.append(Dependent(at, forms))
