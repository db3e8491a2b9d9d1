"""What the labels of spaCy's dependency parses mean, in any language."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokens import Token

# Universal Dependencies, and the labels of spaCy's English (ClearNLP) and German (TIGER) parsers.
SUBJECTS = {"nsubj", "nsubj:pass", "csubj", "csubj:pass", "expl:subj"}
SUBJECTS |= {"nsubjpass", "expl", "sb", "ep", "ph"}


def subjects_of(head: "Token") -> list["Token"]:
    """A verb's own subjects, or else those of the verb that it is coordinated with."""
    while True:
        subjects = [child for child in head.children if child.dep_ in SUBJECTS]
        if subjects or head.dep_ != "conj":
            return subjects
        head = head.head


def is_third_person_pronoun(word: "Token") -> bool:
    """Polite `usted` takes the third person too. `él y Ana` is more than a pronoun."""
    if "PronType=Prs" not in word.morph or any(c.dep_ == "conj" for c in word.children):
        return False
    return "Polite=Form" in word.morph or not {"1", "2"} & set(word.morph.get("Person", []))
