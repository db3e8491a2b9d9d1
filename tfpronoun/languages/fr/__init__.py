"""French."""

import re
from collections.abc import Sequence
from typing import ClassVar

from tfpronoun.languages.base import DECIMAL_COMMA, Language
from tfpronoun.languages.fr import address, agreement, spelling
from tfpronoun.languages.fr import words as fr
from tfpronoun.languages.fr.inflection import is_known, is_surely_verb
from tfpronoun.languages.fr.nouns import FrenchNouns
from tfpronoun.languages.words import Address, Dependent, SourceWord, Words, word_at, word_set

_BEFORE_STRESSED = word_set("""à après avant avec chez contre d' dans de derrière devant en entre
    envers par parmi pour sans selon sous sur vers""")
_OPENERS = word_set("alors car comme donc et lorsque mais où puis quand que si") | {""}
_AFTER_STRESSED = word_set("même mêmes qui seule seules")
_AGREEMENT_ENDING = re.compile(r"(?<=\w[éiust])es?$|(?<=\w[éit])s$")

_PLURAL = word_set("ils elles")
_NEUTER = word_set("ce c' cela ça ç' ca")
_AFTER_CE = fr.ETRE | fr.AVOIR | fr.REFLEXIVES | word_set("doit peut va me m' nous vous")
_AFTER_CE_ONLY = word_set("moi toi lui elle nous vous eux elles ça ce pourquoi parce que qu' comme")


class French(Language):
    """Tokens are Moses': `qu' il`, `c' est`."""

    joins, hyphens, elisions = spelling.JOINS, spelling.HYPHENS, spelling.ELISIONS
    numbers = DECIMAL_COMMA
    spaced = "?!:;%«»"

    clitics = spelling.CLITICS
    always_subjects = word_set("c' il ils j' je on tu")
    sometimes_subjects = word_set("cela elle elles nous vous ça")
    never_subjects = word_set("eux la le les leur lui")
    inflected_forms = "est sont était étaient ont avait suis été doit peut devez pouvez les"
    lemma_forms = "être avoir"

    word = re.compile(r"\w+(?:['’ʼ](?= ?[\w«\"“]))?|\S")
    genders: ClassVar = {
        **dict.fromkeys(("il", "ils", "on", "ce", "cela", "ça"), "m"),
        **dict.fromkeys(("elle", "elles"), "f"),
    }
    families = (word_set("il elle"), _PLURAL)
    synonyms = ("cela", "ça")
    nouns = FrenchNouns()
    singular, plural = word_set("il elle"), _PLURAL
    also_translates: ClassVar = {
        "en": {"il": "he there", "elle": "she", "on": "we you one"}
        | dict.fromkeys(("ce", "cela", "ça"), "this that these those")
    }

    def is_subject(self, words: Sequence[str], i: int) -> bool:
        """Stressed `elle` is no subject: after a preposition, or with no verb to follow."""
        before, after = word_at(words, i - 1), word_at(words, i + 1)
        if words[i] in ("nous", "vous"):  # These are object clitics too.
            return bool(after) and before in _OPENERS
        if i and words[i - 1] == "-" and word_at(words, i - 2):  # `vient - elle`
            return True
        return before not in _BEFORE_STRESSED and bool(after) and after not in _AFTER_STRESSED

    def lemmatise(self, words: Sequence[str]) -> list[str]:
        """After *être*, `parties` is a participle, though the dictionary says it is a noun."""
        lemmas = super().lemmatise(words)
        for i, word in enumerate(words):
            if "être" in lemmas[max(0, i - 3) : i] and word.islower():
                masculine = _AGREEMENT_ENDING.sub("", word)
                if masculine != word and is_known(masculine):
                    lemmas[i] = self.lemma(masculine)
        return lemmas

    def is_choice(self, words: Words, index: int) -> bool:
        """Not in a fixed phrase such as `il faut`, nor stressed, nor the determiner `ce`."""
        word = words.at(index)
        if word == "ce":
            return _is_pronoun_ce(words, index)
        is_stressed = word.startswith("elle") and words.at(index + 1) in ("aussi", "non")
        return not (fr.is_fixed(words, index) or is_stressed) and super().is_choice(words, index)

    def dependents(self, words: Words, index: int, source: Words) -> list[Dependent]:
        """Participles, adjectives and stressed pronouns."""
        return agreement.dependents(words, index)

    def doubts(self, words: Words, index: int, source: Words) -> list[int]:
        """Other pronouns, and adjectives and participles that belong to nothing else."""
        return agreement.doubts(words, index)

    def synonym(self, words: Words, index: int, usual: str) -> str:
        """`ça est` is not written."""
        return "cela" if words.at(index + 1).startswith(("est", "ét")) else usual

    def addresses(self, words: Words, source: Words) -> list[Address]:
        """`tu` and `vous`."""
        return list(address.forms(words, source))

    def can_replace(self, words: Words, index: int, new: str, source: SourceWord) -> bool:
        """The verb must keep its number, and `ce` goes only with some uses of *être*."""
        if new in self.family(words.at(index)):
            return True
        verb, plural = fr.verb_of(words, index), fr.has_plural_verb(words, index)
        later = (words.at(k) for k in range(max(verb, index) + 1, len(words.forms)))
        predicate = next((word for word in later if word not in fr.ADVERBS), "")
        if new == "ce":  # `c'est beau` and `ce sont des chats`, but not `ce sont beaux`.
            is_bare = words.at(verb - 1) not in fr.CLITICS and not predicate.endswith(("é", "ée"))
            agrees = not plural or predicate in fr.DETERMINERS
            return words.at(verb) in fr.ETRE and is_bare and agrees
        if new in self.synonyms:
            return not plural and not fr.is_inverted(words, index)
        needs_neuter = words.at(index - 1) == "tout" or predicate in _AFTER_CE_ONLY
        return plural == (new in _PLURAL) and not (words.at(index) in _NEUTER and needs_neuter)


def _is_pronoun_ce(words: Words, index: int) -> bool:
    """Not as in `ce livre`, `ce qui`, `est-ce que` or `n'est-ce pas`."""
    after = words.at(index + 1)
    if fr.is_inverted(words, index):
        return words.at(index - 2) in fr.ETRE and after not in ("que", "qu'", "qui", "pas")
    verb = words.at(index + 2) if after in ("ne", "n'") else after
    return verb in _AFTER_CE or is_surely_verb(verb)
