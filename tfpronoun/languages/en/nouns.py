"""English nouns and pronouns, told without a tagger."""

from tfpronoun.languages.words import Words, skip, word_set

PRONOUNS = word_set("it its they them their")
_CLOSED = word_set("""a about after against all also although am an and any are around as at be
    because been before being between both but by can could d did do does down each even every for
    from had has have he her here him his how i if in into is it its itself just ll m many may me
    might more most much must my no nor not now of off on only onto or other our out over own re s
    same shall she should since so some still such t than that the their them themselves then there
    these they this those though through to too under until up us ve very was we were what when
    where which while who whom whose why will with without would you your""")
_ADVERBS = word_set("actually always even never often only really simply still then usually")
_IRREGULAR = word_set("children feet men mice people teeth women")


def may_be_noun(form: str) -> bool:
    """Any word outside the closed classes."""
    return form.isalpha() and form not in _CLOSED


def may_end_compound(words: Words, index: int) -> bool:
    """As `chair` in `a garden chair`, but not a word that is a complement itself: `of new pens`."""
    start = index
    while may_be_noun(words.at(start - 1)):
        start -= 1
    return start < index and words.at(start - 1) != "of"


def is_plural(form: str) -> bool:
    """By its ending."""
    return form in _IRREGULAR or (form.endswith("s") and not form.endswith(("ss", "us", "is")))


def precedes_verb(words: Words, index: int) -> bool:
    """Whether a finite verb seems to follow an `it`, as in `sometimes it stops`."""
    after = words.at(skip(words.forms, index, 1, _ADVERBS))
    return may_be_noun(after) and (is_plural(after) or after.endswith("ed"))
