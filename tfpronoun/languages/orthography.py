"""How each language is written, as data for `writing`. Any other language gets the defaults."""

import dataclasses

from tfpronoun.languages.identify import base_language

Rules = tuple[tuple[str, str], ...]
"""Pairs of a pattern, matched in any letter case, and its replacement. They apply in order."""

PRONOUN = "\0"
"""Marks the start of the chosen pronoun in the text that `Orthography.sandhi` rewrites."""


@dataclasses.dataclass(frozen=True)
class Orthography:
    joins: Rules = ()
    """Closes the gaps that a tokeniser opens at an apostrophe."""
    numbers: Rules = ()
    """Puts together the numbers that a split at every punctuation mark took apart."""
    hyphens: Rules = ()
    """Joins an inverted pronoun to its verb again."""
    sandhi: Rules = ()
    """Fits a chosen pronoun and its neighbours to each other."""
    spaced: str = ""
    """The marks that are set off from their word by a space."""
    opening: str = "([{«“‘„¿¡"
    closing: str = ")]}»”"
    capitalised: tuple[str, ...] = ()
    """Words that always have a capital."""


_THOUSANDS_COMMA = ((r"(?<!\d{4})(?<=\d) , (?=\d{3}\b)", ","),)
_DECIMAL_COMMA = ((r"(?<!\d{4})(?<=\d) , (?=\d{1,3}\b)", ","),)

_P = PRONOUN
_VOWEL = "[aeiouéèê]"
_ELIDING = r"\b(qu|lorsqu|puisqu|quoiqu|d)"
# Tokenised text does not tell `est - il` from a dash, so a verb must be seen before the hyphen.
_VERB = r"\b(est|a|va|\w{0,2}ont|fait|faut|peut|veut|doit|dit|\w+(?:ait|aient|ront|era|vent))"

_FRENCH_HYPHENS = (
    (rf" ?- ?t ?- ?{_P}", f"-{_P}"),
    (rf"{_VERB} - {_P}", rf"\1-{_P}"),
    (rf"(?<=[td]) - {_P}(?=[^.!]*\?)", f"-{_P}"),
    (rf"(?<=\w)(?:- | -){_P}", f"-{_P}"),
)
_FRENCH_SANDHI = (
    (rf"-t-{_P}(?!{_VOWEL})", f"-{_P}"),
    (rf"(?<=[aec])-{_P}(?={_VOWEL})", f"-t-{_P}"),
    # The l' of `l'on` goes with no other pronoun. After other words it may be an object.
    (rf"(^|\b(?:si|et|ou|où|\w*que) )l['’] ?{_P}(?!on\b)", rf"\1{_P}"),
    (rf"{_ELIDING}['’] ?{_P}(?!{_VOWEL})", rf"\1e {_P}"),
    (rf"{_ELIDING}e {_P}(?={_VOWEL})", rf"\1'{_P}"),
    (rf"\b(s)['’] ?{_P}(?!ils?\b)", rf"\1i {_P}"),
    (rf"\b(s)i {_P}(?=ils?\b)", rf"\1'{_P}"),
    (rf"(?<!\w-){_P}ce (?=(?:est|étai(?:en)?t|e[uû]t|eussent|être|en(?! quoi))\b)", f"{_P}c'"),
    (rf"(?<!\w-){_P}ce (?=(?:a|ait|aura|(?:av|aur|all)ai(?:en)?t)\b)", f"{_P}ç'"),
)

_LANGUAGES = {
    "fr": Orthography(
        joins=((r"\b([cçdjlmnst]|\w*qu|aujourd|prud|entr) ?(['’]) (?=[\w«\"“])", r"\1\2"),),
        numbers=_DECIMAL_COMMA,
        hyphens=_FRENCH_HYPHENS,
        sandhi=_FRENCH_SANDHI,
        spaced="?!:;%«»",
    ),
    "en": Orthography(
        joins=(
            (r"(?<=\w) ?(['’]) ?(s|t|d|m|re|ve|ll|clock)\b(?!-)", r"\1\2"),
            (r"(?<=\w) (n['’]t)\b", r"\1"),
            (r"\b(o['’]) (?=\w)", r"\1"),
            (r"([$£]) (?=\d)", r"\1"),
        ),
        numbers=_THOUSANDS_COMMA,
        capitalised=("I",),
    ),
    "de": Orthography(
        joins=((r"(?<=\w) ?(['’]) ?(s)\b", r"\1\2"),),
        numbers=_DECIMAL_COMMA,
        spaced="%",
        opening="([{„‚»",
        closing=")]}“‘«”",
    ),
    "es": Orthography(numbers=_DECIMAL_COMMA),
}


def orthography(language: str) -> Orthography:
    """The rules for a language code such as `fr` or `fr-CA`."""
    return _LANGUAGES.get(base_language(language), Orthography())
