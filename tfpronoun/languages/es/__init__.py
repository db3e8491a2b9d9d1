"""Spanish."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tfpronoun.languages import parses
from tfpronoun.languages.base import DECIMAL_COMMA, Language
from tfpronoun.languages.es import verbs
from tfpronoun.languages.words import word_at, word_set

if TYPE_CHECKING:
    from spacy.tokens import Token

_NOMINALS = {"ADJ", "NOUN", "NUM", "PROPN", "SYM"}
_MODIFIERS = {"amod", "compound", "flat", "nmod"}
_ADVERBIALS = {"advcl", "advmod", "fixed", "obl"}


class Spanish(Language):
    """Known as a source language: `check` has no rules of agreement for it."""

    numbers = DECIMAL_COMMA

    always_subjects = word_set("tú yo")
    sometimes_subjects = verbs.PRONOUNS | word_set("nosotras nosotros vosotras vosotros")
    never_subjects = verbs.CLITICS
    dropped_subjects = staticmethod(verbs.without_subject)
    inflected_forms, lemma_forms = "es son era fue ha han está debe puede", "ser haber estar"

    def is_subject(self, words: Sequence[str], i: int) -> bool:
        """Any pronoun that follows no preposition."""
        return word_at(words, i - 1) not in verbs.PREPOSITIONS

    def is_misparsed(self, words: Sequence[str], verb: "Token", head: "Token") -> bool:
        """The parser may mistake the verb's person, or overlook a subject just before it."""
        if verbs.is_excluded(words, verb.i):
            return True
        if (i := verbs.subject_end(words, verb.i)) < 0 or verb.lower_ == "hay":
            return False
        before = verb.doc[i]
        if before.lower_ == "que" and before.dep_ == "obj":
            # A verb has one object, so with another the relative pronoun is its subject.
            return any(c.dep_ == "obj" and c.i > verb.i for c in head.children)
        if before.dep_ in parses.SUBJECTS and before.pos_ == "PRON":
            return not parses.is_third_person_pronoun(before)
        if before.pos_ not in _NOMINALS:
            return False
        while before.dep_ in _MODIFIERS and before.head.i < verb.i:
            before = before.head
        return before.dep_ not in _ADVERBIALS  # `el lunes llegó` has no subject.
