"""Finds the French words that could agree with a pronoun, whatever the construction.

Every word in the pronoun's gender and number is a doubt, unless the sentence shows that it belongs
to something else: a noun beside it, another subject, or a tense with *avoir*.
"""

import itertools
import re
from collections.abc import Iterator

from tfpronoun.languages.fr import clitics
from tfpronoun.languages.fr import words as fr
from tfpronoun.languages.fr.inflection import (
    genders,
    is_infinitive,
    is_surely_adjective,
    is_surely_finite,
    may_be_adjective,
    may_be_participle,
    may_be_verb,
)
from tfpronoun.languages.words import Words, word_set

_PRONOUNS = {
    ("m", False): word_set("il lui celui lequel auquel duquel"),
    ("f", False): word_set("elle celle laquelle"),
    ("m", True): word_set("ils eux ceux lesquels auxquels desquels chacun tous uns"),
    ("f", True): word_set("elles celles lesquelles auxquelles desquelles chacune toutes unes"),
}
_PARTITIVES = {"m": word_set("un aucun certains"), "f": word_set("une aucune certaines")}
_PERSONS = {
    "m": re.compile(r"(frère|père|fil|garçon|homme|roi|maître|héro|mari|oncle|neveu|mâle)s?"),
    "f": re.compile(r"(s(œ|oe)ur|mère|fille|femme|reine|maîtresse|héroïne|tante|nièce|femelle)s?"),
}
_EITHER_GENDER = re.compile(r"(\w{3,}(able|iste)|élève|enfant|collègue)s?")
_AVOIR = fr.AVOIR | word_set("""ai as avons avez avais avions aviez aurai auras aurons aurez aurais
    aurions auriez aie aies ayons ayez ayant eu""")
_CLOSED = fr.NOT_ADJECTIVES | fr.ADVERBS | fr.CLITICS | fr.NUMBERS | _AVOIR
_CLOSED = (_CLOSED | word_set("été tous toutes")) - word_set("temps neuf")
_OPENS_PHRASE = (
    fr.DETERMINERS | fr.PREPOSITIONS | fr.NUMBERS | word_set("quel quelle quels quelles")
)
_SUBJECTS = fr.SUBJECTS - word_set("que qu' dont où") | word_set("ceci ç'")
_AFTER_PRONOUN = fr.PREPOSITIONS | fr.SUBJECTS | fr.ETRE | fr.AVOIR | word_set("des ne n' se s'")
_TIMES = re.compile(
    r"(jour|\w+di|dimanche|an|année|matin|soir|nuit|semaine|moi|heure|deux|trois)s?"
)
_OBJECTS = word_set("le la les l'")
_ALONE = re.compile(r"(premi[eè]re?|derni[eè]re?|seule?|meilleure?|même|[mts]ien(ne)?|seconde?)s?")
_STANDS_ALONE = re.compile(r"celui|ceux|celles?|seule?s?|(prem|dern)i[eè]re?s?")
_OPENS_ASIDE = fr.PREPOSITIONS | word_set("du des chaque plupart tous toutes")
_DESCRIBES_OBJECT = re.compile(r"(rend|aid|trouv|laiss|gard|(main)?t(ien|en)|cro[iy]|oblig)\w*")
_PREDICATE_AFTER = re.compile(
    r"(qualifi|trait)\w+ d[e']|(pass|t(ien|en)|laiss|donn)\w+ pour|.* comme"
)
_MOVES = re.compile(r"(r?entr|(res)?sort|arriv|(re)?v(ien|en)|(re)?part|retourn|livr|(re)?mont)\w*")
_STATES = re.compile(r"(intact|seul|vivant|mort|sain|nu|plein|prêt|content)e?s?|neu(f|ve)s?")
_FEMININE_NOUN = re.compile(r".*([st]ion|ison|té|[ae]nce|ette|elle|ure|ière|euse|ie|ade|ude)s?")
_MASCULINE_NOUN = re.compile(
    r".*(age|isme|ège|ment|[^e]au|eau|ier|teur|oir|[^n]t|ent|ant|al|in)[sx]?"
)
_MASCULINE, _FEMININE = word_set("le un ce cet du au"), word_set("la une cette ma ta sa")
_NO_ADJECTIVES = word_set("""aujourd hui hein pourquoi quelquefois autrefois comment quant tiens via
    plupart pays yeux font met""")
_REACH = 30
"""The most words that are looked back over."""


class Doubts:
    """The search of one sentence for one pronoun, which is a subject or an object."""

    def __init__(self, words: Words, index: int, gender: str, plural: bool) -> None:
        self._words, self._index, self._gender, self._plural = words, index, gender, plural
        self._adverbs = fr.adverbs(words)

    def find(self) -> Iterator[int]:
        """In the sentence's order."""
        for k in range(len(self._words.forms)):
            if k != self._index and (
                self._may_stand_for_it(k) or (self._may_agree(k) and not self._is_explained(k))
            ):
                yield k

    def _may_stand_for_it(self, k: int) -> bool:
        """Whether the word is another pronoun of its gender, such as `eux`, `chacun` or `l'un`."""
        words = self._words
        word, before, after = words.at(k), words.at(k - 1), words.at(k + 1)
        if word in _PARTITIVES[self._gender]:
            is_alone = after in _AFTER_PRONOUN or after in ".,;:!?" or before == "l'"
            is_alone |= after in ("seul", "seule") and not self._is_noun(k + 2)
            return is_alone and before != "quelqu'" and (self._plural or not word.endswith("s"))
        if self._shares_verb(k):  # In `il le voit` they are two things.
            return False
        if word == ("le" if self._gender == "m" else "la") and not self._plural:
            return not clitics.is_article(words, k) and "comme" not in words.forms[k - 2 : k]
        if before == "de" and word == ("tous" if self._gender == "m" else "toutes"):
            return not self._is_noun(k + 1) and after not in fr.DETERMINERS  # `la pire de toutes`
        if word not in _PRONOUNS[self._gender, self._plural]:
            return False
        if word in ("tous", "toutes"):
            is_count = words.at(k + 2) in fr.NUMBERS and not self._is_noun(k + 3)
            follows_verb = self._before(k) == fr.verb_of(words, self._index)
            floats = follows_verb and not _TIMES.fullmatch(words.at(k + 2))
            opens_phrase = after in fr.DETERMINERS | word_set("ceux celles sortes")
            return is_count or floats or not (opens_phrase and after.endswith(("s", "x")))
        if "quel" in word:  # A relative pronoun that follows a noun is that noun's.
            at = k - 1 - (before in fr.PREPOSITIONS)
            return not self._is_noun(at - (words.at(at) == ","))
        if word == "lui":
            return not clitics.is_dative(words, k)
        return not fr.is_fixed(words, k)

    def _shares_verb(self, k: int) -> bool:
        first, last = sorted((k, self._index))
        between = set(self._words.forms[first + 1 : last])
        is_pair = self._words.at(first) in _SUBJECTS and self._words.at(last) in _OBJECTS
        return is_pair and between <= fr.CLITICS | {"ne", "n'"}

    def _may_agree(self, k: int) -> bool:
        """Whether the word has the pronoun's gender and number, and may have another gender."""
        words, word = self._words, self._words.at(k)
        is_name = words.written(k).istitle() and words.at(k - 1)[-1:] not in '.!?:-–—«"“(…'
        if not word.isalpha() or word in _CLOSED or is_name or k in self._adverbs:
            return False
        if _PERSONS[self._gender].fullmatch(word) or _ALONE.fullmatch(word):
            return word.endswith("s") == self._plural
        forms = genders(word, self._plural)
        if forms is None or fr.is_inverted(words, k + 2) or word in _NO_ADJECTIVES:
            return False
        if not forms:  # Unknown to the dictionary.
            is_feminine = word.removesuffix("s").endswith("e")
            return len(word) > 3 and is_feminine == (self._gender == "f")
        return forms[self._gender] == word and may_be_adjective(word, self._plural)

    def _is_explained(self, k: int) -> bool:
        """Whether the words before it show that it agrees with something else, or with nothing."""
        words, at = self._words, self._before(k)
        word, before = words.at(k), words.at(at)
        if fr.BEFORE_NOUN.fullmatch(word) and self._is_noun(k + 1):
            return not (_EITHER_GENDER.fullmatch(words.at(k + 1)) and self._is_named(at))
        if fr.VERB_PHRASES.fullmatch(f"{before} {word}"):
            return True
        if fr.BEFORE_NOUN.fullmatch(before) and words.at(self._before(at)) in _OPENS_PHRASE:
            return not self._is_named(self._before(at))  # It is the noun of `d'autres produits`.
        if before in fr.PREPOSITIONS:
            return not _PREDICATE_AFTER.fullmatch(f"{words.at(self._before(at))} {before}")
        if (before in _OPENS_PHRASE or before.isdigit()) and not self._is_object(at):
            return self._is_other_noun(k, at)
        if before in _SUBJECTS | fr.CLITICS and not fr.is_inverted(words, at):
            return before not in ("ça", "cela") or may_be_verb(word)  # It is the verb.
        if before == "fois" or self._may_be_late_predicate(k):
            return False
        if before in fr.COORDINATORS or not before[:1].isalnum():
            return self._is_explained_apart(k, at)
        return self._has_other_head(k)

    def _may_be_late_predicate(self, k: int) -> bool:
        """As in `il sera dans ce cas remplacé` and `il rentre du travail épuisé`."""
        words = self._words
        start = min(self._index + 1, fr.verb_of(words, self._index))
        clause = [words.at(at) for at in range(start, k) if at not in self._adverbs]
        clause = [word for word in clause if word.isalnum() or word.endswith("'")]
        if fr.is_inverted(words, self._index):
            clause = [word for word in clause if word not in ("t", words.at(self._index))]
        verbs = list(itertools.takewhile(lambda word: word not in _OPENS_PHRASE, clause))
        if not verbs:
            return False
        phrase = clause[len(verbs) :]
        is_named = any(_STANDS_ALONE.fullmatch(word) for word in (*verbs, *phrase[1:2]))
        if is_named and any(map(_is_copula, verbs)):
            return True
        is_aside = not _OPENS_ASIDE.isdisjoint(phrase[:2])
        if not is_aside or not fr.SUBJECTS.isdisjoint(set(clause) - {"ce", "nous", "vous"}):
            return False
        is_state = may_be_participle(words.at(k), self._plural) or _STATES.fullmatch(words.at(k))
        return _is_copula(verbs[-1]) or bool(is_state and _MOVES.fullmatch(verbs[-1]))

    def _is_other_noun(self, k: int, determiner: int) -> bool:
        """Not so in `ils sont mes amis`, nor in `il arrive le premier`."""
        words = self._words
        if self._is_noun(k + 1) and words.at(k) not in ("ami", "amis", "amie", "amies"):
            return not _PERSONS[self._gender].fullmatch(words.at(k)) or not self._is_named(
                determiner
            )
        if _ALONE.fullmatch(words.at(k)) or words.at(k - 1) in ("plus", "moins"):
            is_adverb = words.at(k) == "même" and words.at(determiner) not in ("le", "la")
            return is_adverb or self._has_other_head(determiner)
        return not self._is_named(determiner)

    def _is_named(self, determiner: int) -> bool:
        """Whether the phrase that starts here says what the pronoun is."""
        verb = self._words.at(self._before(determiner))
        if fr.is_inverted(self._words, self._index) and self._before(determiner) == self._index:
            verb = self._words.at(fr.verb_of(self._words, self._index))
        return (_is_copula(verb) or verb == "air") and not self._has_other_head(determiner)

    def _is_explained_apart(self, k: int, joiner: int) -> bool:
        """After a comma or `et`: a further verb, or more of a list that belongs to a noun."""
        words, word = self._words, self._words.at(k)
        if not self._plural and is_surely_finite(word) and words.at(k + 1) in fr.DETERMINERS:
            return True
        if joiner < 1 or words.at(joiner) not in fr.COORDINATORS | {","}:
            return False
        last = joiner - 1 - (words.at(joiner - 1) == ",")
        is_listed = words.at(joiner) != "," or words.at(k + 1) in fr.COORDINATORS | {","}
        is_like = genders(words.at(last), self._plural) or words.at(last).endswith(("e", "es"))
        if not is_listed or not self._is_noun(last):
            return False
        if words.at(self._before(last)) in _OPENS_PHRASE:  # `des fruits et produits`
            return not (
                is_surely_adjective(word, self._plural) or may_be_participle(word, self._plural)
            )
        return bool(is_like) and self._has_other_head(last)

    def _has_other_head(self, k: int) -> bool:
        """Walks back to the noun or the subject that a word in this place would describe."""
        words, start = self._words, self._before(k)
        passed: list[str] = []
        at = start
        while at >= 0 and len(passed) < _REACH:
            word = words.at(at)
            is_clitic = word in ("nous", "vous") and words.at(self._before(at)) in _SUBJECTS
            if word in _SUBJECTS and not is_clitic:
                return self._is_other_clause(at, passed)
            if word in _OPENS_PHRASE and not self._is_object(at):
                if not (word in fr.PREPOSITIONS and passed and self._starts_infinitive(at + 1)):
                    if not _OBJECTS.isdisjoint(passed):  # `le facteur l'a laissée`
                        return False
                    has_noun = not {"été", "être"} & set(passed[:-1]) and self._has_noun(at, start)
                    return has_noun or any(map(_is_finite, passed[:-1]))
            elif word in fr.COORDINATORS | (fr.SUBJECTS - _SUBJECTS) or not word[:1].isalnum():
                break
            elif word.isdigit():
                return bool(passed) and (any(map(_is_finite, passed)) or self._has_noun(at, start))
            passed.append(word)
            at = self._before(at)
        if not passed or not _OBJECTS.isdisjoint(passed):
            return False
        is_name = words.written(at + 1).istitle() and any(map(_is_finite, passed[:-1]))
        is_name &= passed[-1] not in _CLOSED
        return is_name or passed[0] in _AVOIR or passed[-1].endswith(("ez", "ons"))

    def _is_other_clause(self, subject: int, passed: list[str]) -> bool:
        """Whether what follows these words, nearest first, is not about the pronoun."""
        words = self._words
        if subject != self._index:
            return _OBJECTS.isdisjoint(passed) or (
                self._plural != ("les" in passed) and words.at(self._index) not in _OBJECTS
            )
        if fr.is_inverted(words, subject):
            passed = [*passed, words.at(fr.verb_of(words, subject))]
        has_object = not word_set("me m' te t' nous vous le la l' les").isdisjoint(passed)
        describes_object = has_object and any(map(_DESCRIBES_OBJECT.fullmatch, passed))
        return bool(passed) and (passed[0] in _AVOIR or describes_object)

    def _has_noun(self, opener: int, last: int) -> bool:
        """Whether the phrase, or one that it completes with `de`, has a noun that could agree."""
        words = self._words
        nouns = [k for k in range(opener + 1, last + 1) if self._is_noun(k)]
        if any(map(is_infinitive, (words.at(k) for k in nouns[1:]))) or not nouns:
            return False
        head = next((k for k in nouns if not fr.BEFORE_NOUN.fullmatch(words.at(k))), nouns[0])
        if words.written(head).istitle() and words.at(opener) in fr.PREPOSITIONS - {"au", "aux"}:
            return False  # `arrivés à Paris fatigués`
        if self._fits(words.at(opener), words.at(head)):
            return True
        link = opener - (words.at(opener - 1) in ("de", "d'", "à"))
        if words.at(link) not in ("de", "d'", "du", "des", "à", "en"):
            return False
        first = link - 1
        while self._is_noun(first) and link - first < 4:
            first -= 1
        is_phrase = first < link - 1 and words.at(first) in _OPENS_PHRASE
        return is_phrase and opener > self._index - _REACH and self._has_noun(first, link - 1)

    def _fits(self, determiner: str, noun: str) -> bool:
        if noun == "air":  # `ils ont l'air fatigués`
            return False
        if determiner in _MASCULINE | _FEMININE:
            return not self._plural and (determiner in _FEMININE) == (self._gender == "f")
        other = _MASCULINE_NOUN if self._gender == "f" else _FEMININE_NOUN
        return noun.endswith(("s", "x")) == self._plural and not other.fullmatch(noun)

    def _before(self, k: int) -> int:
        """The nearest earlier word that is no adverb and no first part of a compound."""
        k -= 1
        while k >= 0:
            if k in self._adverbs:
                k -= 1
            elif self._words.at(k) == "-" and fr.is_inverted(self._words, k + 1):
                k -= 1 if self._words.at(k + 1) in _SUBJECTS | fr.CLITICS else 2
            else:
                break
        return k

    def _is_noun(self, k: int) -> bool:
        word = self._words.at(k)
        return word.isalpha() and word not in _CLOSED and k not in self._adverbs

    def _is_object(self, k: int) -> bool:
        word = self._words.at(k)
        return word in _OBJECTS and (k == self._index or not clitics.is_article(self._words, k))

    def _starts_infinitive(self, k: int) -> bool:
        while self._words.at(k) in fr.CLITICS - _OBJECTS or k in self._adverbs:
            k += 1
        word = self._words.at(k)
        return is_infinitive(word) or (self._words.at(k - 1) == "en" and word.endswith("ant"))


def _is_copula(word: str) -> bool:
    return word in fr.ETRE or word == "été" or bool(fr.COPULA.fullmatch(word))


def _is_finite(word: str) -> bool:
    return word in (fr.ETRE | _AVOIR) - {"être", "avoir", "ayant"} or (
        is_surely_finite(word) or word in ("peut", "doit", "va", "reste", "semble")
    )
