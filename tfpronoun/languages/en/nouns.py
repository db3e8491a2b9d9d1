"""Which English words an `it` or a `they` may stand for, told without a tagger."""

from tfpronoun.languages.words import Words, skip, word_set

SINGULAR_PRONOUNS, PLURAL_PRONOUNS = word_set("it its"), word_set("they them")
_CLOSED = word_set("""a about after against all also although am an and any are around as at be
    because been before being between both but by can could d did do does down each even every for
    from had has have he her here him his how i if in into is it its itself just ll m many may me
    might more most much must my no nor not now of off on only onto or other our out over own re s
    same shall she should since so some still such t than that the their them themselves then there
    these they this those though through to too under until up us ve very was we were what when
    where which while who whom whose why will with without would you your""")
_ADVERBS = word_set("actually always even never often only really simply still then usually")
_DETERMINERS = word_set("a an the your")
_IRREGULAR = word_set("children feet men mice people teeth women")
_PEOPLE = word_set("""actor adult artist author boss boy brother buyer citizen colleague customer
    daughter designer director doctor employee engineer farmer father friend gentleman girl guest
    guy husband kid king lady lawyer man minister mother neighbor neighbour nurse owner parent
    passenger patient person president professor researcher rider scientist sister soldier son
    student teacher user visitor wife woman worker writer""")


def may_be_noun(form: str) -> bool:
    """Any word outside the closed classes."""
    return form.isalpha() and form not in _CLOSED


def may_be_head(words: Words, index: int) -> bool:
    """Of a noun phrase. A word before a determiner is a verb, as in `open the box`."""
    return may_be_noun(words.at(index)) and words.at(index + 1) not in _DETERMINERS


def is_person(form: str) -> bool:
    """One of the commonest nouns that `it` never stands for."""
    return form in _PEOPLE


def is_plural(form: str) -> bool:
    """By its ending."""
    return form in _IRREGULAR or (form.endswith("s") and not form.endswith(("ss", "us", "is")))


def may_modify(words: Words, index: int) -> bool:
    """Whether the phrase seems to go on, as after `door` in `the door handle turns`."""
    after = words.at(index + 1)
    return after == "-" or (after.isalnum() and after not in _CLOSED and not after.endswith("s"))


def precedes_verb(words: Words, index: int) -> bool:
    """Whether a finite verb seems to follow an `it`, as in `sometimes it stops`."""
    after = words.at(skip(words.forms, index, 1, _ADVERBS))
    return may_be_noun(after) and (is_plural(after) or after.endswith("ed"))
