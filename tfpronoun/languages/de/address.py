"""The German forms of address: `du`, `ihr` and `Sie`, with their object and possessive forms."""

import re
from collections.abc import Iterator

from tfpronoun.languages.words import Address, Words, word_set

_FORMAL_OF = {"du": "Sie", "dich": "Sie", "dir": "Ihnen", "euch": "Sie/Ihnen"}
_INFORMAL_POSSESSIVE = re.compile(r"(?:dein|euer|eur(?=e))(e[mnrs]?|s)?")
_FORMAL_POSSESSIVE = re.compile(r"ihr(e[mnrs]?)?")
WITH_IHR = word_set("""seid habt könnt müsst müßt wollt sollt werdet wisst wißt dürft mögt wart
    wärt wäret hattet hättet würdet könntet konntet solltet müsstet möchtet wolltet seht nehmt""")
"""Verbs in a form that only the subject `ihr` takes."""
_YOU = word_set("you yourself yourselves")
_YOUR = word_set("your yours")
_THIRD = word_set("they she it them her these those")
_THIRD_POSSESSIVE = word_set("their theirs her hers its")
_BEFORE_FRENCH = word_set("jour soleil monde nord sud")
_PREPOSITIONS = word_set("an auf durch für gegen ohne über um")


def forms(words: Words, source: Words) -> Iterator[Address]:
    """Where every word would have a capital, the source tells `Sie` from `sie`."""
    for index, form in enumerate(words.forms):
        if form in _FORMAL_OF:
            if not _is_foreign(words, index, source):
                yield Address(index, "informal", _FORMAL_OF[form])
        elif match := _INFORMAL_POSSESSIVE.fullmatch(form):
            yield Address(index, "informal", f"Ihr{match[1] or ''}")
        elif form == "ihr" and WITH_IHR & {words.at(index - 1), words.at(index + 1)}:
            if _YOU.intersection(source.forms) and not _has_noun(words, index):
                yield Address(index, "informal", "Sie")
            elif words.written(index) == "Ihr":
                yield from _capitalised(words, index, source)
        elif form in ("sie", "ihnen") or _FORMAL_POSSESSIVE.fullmatch(form):
            yield from _capitalised(words, index, source)


def _is_foreign(words: Words, index: int, source: Words) -> bool:
    """`Cirque du Soleil` stands in the source too."""
    is_name = words.at(index) in source.forms or words.at(index + 1) in _BEFORE_FRENCH
    return is_name or (words.written(index).isupper() and not words.text.isupper())


def _has_noun(words: Words, index: int) -> bool:
    """Whether `ihr` is followed by its noun, and not preceded by its verb."""
    is_inverted = words.at(index - 1) in WITH_IHR
    return not is_inverted and words.at(index + 1).isalpha() and words.written(index + 1).istitle()


def _capitalised(words: Words, index: int, source: Words) -> Iterator[Address]:
    form, written = words.at(index), words.written(index)
    if written.islower():
        return
    possessive = _FORMAL_POSSESSIVE.fullmatch(form)
    other = f"dein{possessive[1] or ''}" if possessive else _informal(words, index)
    before = words.at(index - 1)
    if written.istitle() and (before.isalnum() or before == ","):
        yield Address(index, "formal", other)
        return
    ours, theirs = (_YOUR, _THIRD_POSSESSIVE) if possessive else (_YOU, _THIRD)
    pronouns = [word for word in source.forms if word in ours | theirs]
    if ours.isdisjoint(pronouns):
        return
    verb = words.at(index + 1)
    if form == "sie" and not before.isalnum() and not verb.endswith(("n", "sind")):
        return  # `Sie ist` is `she is`.
    is_first = index == next(k for k, word in enumerate(words.forms) if word.isalnum())
    opens_source = is_first and source.at(0) in ours | theirs
    if opens_source and source.at(0) in theirs:
        return
    is_sure = opens_source or theirs.isdisjoint(pronouns)
    yield Address(index, "formal" if is_sure else None, other)


def _informal(words: Words, index: int) -> str:
    """`Sie` is an object after a preposition, and beside another subject."""
    if words.at(index) == "ihnen":
        return "dir"
    near = words.forms[max(0, index - 2) : index]
    has_subject = "," not in near and not {"ich", "wir", "er", "man"}.isdisjoint(near)
    return "dich" if words.at(index - 1) in _PREPOSITIONS or has_subject else "du"
