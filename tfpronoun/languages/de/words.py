"""Tells apart the German words that are spelt alike, such as the four kinds of `ihr`."""

import re

from tfpronoun.languages.de.address import WITH_IHR
from tfpronoun.languages.words import Words, word_set
from tfpronoun.languages.writing import starts_sentence

POSSESSIVE = re.compile(r"(?:sein|ihr)(e[mnrs]?)?")
ADJECTIVE = re.compile(r"\w{3,}e[nrs]?")
FINITE = word_set("ist war hat hatte wird wurde kann konnte muss soll sind waren haben werden")
_ENDS_PHRASE = FINITE | word_set("""aber als das dem den der des die dies diese diesem diesen dieser
    dieses ein eine einem einen einer eines er es ich ihnen ihr ihre im in kein keine mein meine
    sein seine sie unser unsere von wenn wir""")
_BEFORE_DATIVE = word_set("aus bei gegenüber mit nach seit von zu")


def is_polite(words: Words, index: int) -> bool:
    """`Sie`, `Ihnen` or `Ihr` with a capital that its place does not explain."""
    is_first = starts_sentence(words.text, words.spans[index][0]) or words.at(index - 1) == ":"
    is_formal = words.at(index) in ("sie", "ihnen") or words.at(index).startswith("ihr")
    return is_formal and words.written(index).istitle() and not is_first


def has_noun(words: Words, index: int) -> bool:
    """Whether a noun follows a word that may be a determiner, at once or after its adjectives."""
    for k in range(index + 1, min(index + 7, len(words.forms))):
        word = words.at(k)
        if word in _ENDS_PHRASE:
            return False
        if words.written(k)[0].isupper():
            before = words.at(k - 1)
            return k == index + 1 or not before.isalpha() or bool(ADJECTIVE.fullmatch(before))
        is_alike = words.at(k + 1)[-2:] == words.at(k - 1)[-2:]  # `alten, roten`
        is_listed = word == "," and k > index + 1 and is_alike
        if not (word.isalnum() or is_listed or word in '-"„“»«%#'):
            return False
    return False


def is_dative(words: Words, index: int) -> bool:
    """Of `ihr`, which is also a possessive, as in `ihr Konto`, and the subject of `ihr habt`."""
    if words.at(index - 1) in _BEFORE_DATIVE:  # A possessive would have an ending here.
        return True
    is_subject = not WITH_IHR.isdisjoint(words.forms)
    return words.written(index).islower() and not is_subject and not has_noun(words, index)
