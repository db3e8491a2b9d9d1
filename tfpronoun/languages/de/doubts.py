"""Finds the German words that could stand for the same thing as a pronoun, and show its gender."""

import re
from collections.abc import Iterator

from tfpronoun.languages.de import words as de
from tfpronoun.languages.words import Words, word_set

_PERSONAL = {"er": word_set("er ihn ihm"), "sie": word_set("sie ihr"), "es": word_set("es ihm")}
_ARTICLES = {
    "er": word_set("der den dem dessen"),
    "sie": word_set("die der deren"),
    "es": word_set("das dem dessen"),
}
_STEMS = "(?:dies|jen|k?ein|welch|mein|dein|sein|ihr|unser|eur)"
_DEMONSTRATIVES = {
    "er": re.compile(rf"{_STEMS}e[rnm]|de[rnm](jenig|selb)en?"),
    "sie": re.compile(rf"{_STEMS}er?|d(ie|er)(jenig|selb)en?"),
    "es": re.compile(rf"{_STEMS}(e?s|em)|d(as|em)(jenig|selb)en?"),
}
_ALIKE = word_set("einem meine meinen dasselbe")
"""More often a verb, a form of `man`, or about a whole clause."""
_ORDINAL = re.compile(r"(\w+st|zweit|dritt|letzt|einzig|gleich|ander|richtig|solch)e[rs]?")
_OWN = re.compile(r"(sein|ihr)e(|[mnrs]|rseits|sgleichen|twegen)")
_STRONG_ENDINGS = {"er": "er", "sie": "e", "es": "es"}
_ENDS_CLAUSE = word_set(", ; : . ! ? – — ( ) und oder aber denn sondern")


def doubts(words: Words, index: int, gender: str) -> Iterator[int]:
    """For the pronoun at `index`, whose gender is named by its subject form. No possessives."""
    for k, word in enumerate(words.forms):
        if k == index or de.is_polite(words, k):
            continue
        if word in _PERSONAL[gender]:
            is_doubt = _is_personal(words, k) and not _are_arguments(words, index, k)
        elif word in _ARTICLES[gender]:
            is_doubt = _is_bare_article(words, index, k)
        elif _DEMONSTRATIVES[gender].fullmatch(word):
            # `einer der Flüsse` has the gender of the rivers.
            has_noun = de.has_noun(words, k + (words.at(k + 1) in ("der", "dieser")))
            is_alike = word in _ALIKE and (word != "meine" or "ich" in words.forms)
            is_doubt = not (has_noun or is_alike or _is_relative_of_noun(words, index, k))
        elif own := _OWN.fullmatch(word):
            is_doubt = (own[1] == "ihr") == (gender == "sie") and not de.has_noun(words, k)
        else:
            is_doubt = word.endswith(_STRONG_ENDINGS[gender]) and _is_bare_adjective(words, k)
        if is_doubt:
            yield k


def possessives(words: Words, stem: str) -> list[int]:
    """The indices of the forms of `sein` or `ihr` that have a noun, but for polite ones."""
    own = (k for k, word in enumerate(words.forms) if word.startswith(stem))
    return [k for k in own if _is_possessive(words, k)]


def _is_possessive(words: Words, k: int) -> bool:
    is_owner = de.POSSESSIVE.fullmatch(words.at(k)) and de.has_noun(words, k)
    return bool(is_owner) and not de.is_polite(words, k)


def may_have_other_owner(words: Words, index: int, possessive: int) -> bool:
    """Whether it is in another clause than the pronoun, and a noun comes before it there."""
    first, last = sorted((index, possessive))
    before = range(index + 1 if index < possessive else 1, possessive)
    return "," in words.forms[first:last] and any(words.written(k).istitle() for k in before)


def _is_bare_adjective(words: Words, k: int) -> bool:
    """As in `er kam als erster` and `er ist ein guter`."""
    before = words.at(k - 1)
    is_ordinal = before == "als" and _ORDINAL.fullmatch(words.at(k))
    is_bare = before in ("ein", "kein") and words.written(k).islower()
    return bool(is_ordinal or is_bare) and not de.has_noun(words, k)


def _is_personal(words: Words, k: int) -> bool:
    if words.at(k) == "ihr":
        return de.is_dative(words, k)
    return words.at(k) != "es" or not {"gibt", "gab"} & {words.at(k - 1), words.at(k + 1)}


def _are_arguments(words: Words, one: int, other: int) -> bool:
    """Two personal pronouns of one verb are two things, or else one would be `sich`."""
    first, last = sorted((one, other))
    return not _is_possessive(words, one) and _ENDS_CLAUSE.isdisjoint(words.forms[first:last])


def _is_bare_article(words: Words, index: int, k: int) -> bool:
    """As in `er, der alles sah`, `den kenne ich` and `er ist der größte`."""
    if words.at(k - 1) == "," and k - 2 == index:
        return True
    if _ORDINAL.fullmatch(words.at(k + 1)) and not de.has_noun(words, k + 1):
        return words.at(k + 1).endswith("e") and not _is_relative_of_noun(words, index, k)
    is_about_clause = words.at(k) in ("das", "dem", "dessen")  # `das stimmt`, `trotz dem`
    return not (is_about_clause or _is_article(words, k) or _is_relative_of_noun(words, index, k))


def _is_article(words: Words, k: int) -> bool:
    """A long attribute may precede the noun, as in `die von uns gebaute Brücke`."""
    after = words.at(k + 1)
    is_verb_next = after in de.FINITE or words.at(k + 2) in word_set("ich du er wir man")
    if is_verb_next and after.isalpha() and words.written(k + 1).islower():
        return False
    for later in range(k + 1, len(words.forms)):
        if words.at(later) in _ENDS_CLAUSE - {"und", "oder"}:
            return later > k + 1 and words.at(later - 1).endswith(("e", "en"))
        if not words.written(later).islower() and words.at(later).isalnum():
            return True
    return False


def _is_relative_of_noun(words: Words, index: int, k: int) -> bool:
    """Whether it opens a clause, with a noun before it that is nearer than the pronoun."""
    comma = k - 1 if words.at(k - 1) == "," else k - 2
    if words.at(comma) != "," or not words.at(k).startswith(("d", "welch")):
        return False
    start = index + 1 if index < comma else 0
    return any(words.written(noun)[0].isupper() for noun in range(start, comma))
