"""How French joins its words: apostrophes, and the hyphens of an inverted pronoun."""

from tfpronoun.languages.base import PRONOUN as _P

CLITICS = (r"(?:[cçdjlmnst]|[^\W\d_]*qu|aujourd)'", r"[\w-]*[^\W\d_]'")
JOINS = ((r"\b([cçdjlmnst]|\w*qu|aujourd|prud|entr) ?(['’]) (?=[\w«\"“])", r"\1\2"),)

_VOWEL = "[aeiouéèê]"
_ELIDING = r"\b(qu|lorsqu|puisqu|quoiqu|d)"
# Tokenised text does not tell `est - il` from a dash, so a verb must be seen before the hyphen.
_VERB = r"\b(est|a|va|\w{0,2}ont|fait|faut|peut|veut|doit|dit|\w+(?:ait|aient|ront|era|vent))"

HYPHENS = (
    (rf" ?- ?t ?- ?{_P}", f"-{_P}"),
    (rf"{_VERB} - {_P}", rf"\1-{_P}"),
    (rf"(?<=[td]) - {_P}(?=[^.!]*\?)", f"-{_P}"),
    (rf"(?<=\w)(?:- | -){_P}", f"-{_P}"),
)
ELISIONS = (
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
