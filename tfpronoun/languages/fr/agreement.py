"""Finds the words that agree in gender with a French subject pronoun, by rule and with no parser.

A word that looks as if it might, but that no rule reaches, is given with no forms: it is then named
and not changed.
"""

import re
from collections.abc import Iterator

from tfpronoun.languages.fr import words as fr
from tfpronoun.languages.fr.chain import Chain
from tfpronoun.languages.fr.doubts import Doubts
from tfpronoun.languages.fr.inflection import genders, is_surely_adjective
from tfpronoun.languages.words import Dependent, Words

_STRESSED = {False: {"m": "lui", "f": "elle"}, True: {"m": "eux", "f": "elles"}}
_MODAL = re.compile(r"peu(t|vent)|doi(t|vent)")


def dependents(words: Words, index: int) -> list[Dependent]:
    """Those of the pronoun at `index`, in the sentence's order."""
    gender = "f" if words.at(index).startswith("elle") else "m"
    plural, verb = fr.has_plural_verb(words, index), fr.verb_of(words, index)
    first = max(verb, index) + 1
    rest = range(first, len(words.forms))
    clause = range(first, next((k for k in rest if _is_subject(words, k)), len(words.forms)))
    inverted = range(verb - (words.at(verb - 1) in fr.REFLEXIVES), verb + 1) if verb < index else ()

    found = [*_doubts(words, verb, clause, plural, gender), *_before(words, index, plural)]
    found += Chain(words, plural, gender).follow(index + 1, inverted)
    for k in clause:
        if words.at(k) in fr.COORDINATORS and _is_finite(words, k, plural):
            found += Chain(words, plural, gender).follow(k + 1)
        elif words.at(k) in _STRESSED[plural].values() and _points_back(words, k):
            found.append(Dependent(k, _STRESSED[plural]))
    return sorted({dependent.word: dependent for dependent in found}.values())


def doubts(words: Words, index: int) -> list[int]:
    """The words that could agree with the pronoun and that are none of its `dependents`."""
    gender = "f" if words.at(index).startswith("elle") else "m"
    known = {dependent.word for dependent in dependents(words, index)}
    search = Doubts(words, index, gender, fr.has_plural_verb(words, index))
    return [k for k in search.find() if k not in known]


def _is_subject(words: Words, index: int) -> bool:
    return words.at(index) in fr.SUBJECTS and not _points_back(words, index)


def _points_back(words: Words, index: int) -> bool:
    """`eux-mêmes`, `elle aussi`, `entre eux`."""
    after = words.at(index + 1) + words.at(index + 2)
    is_mutual = words.at(index - 1) == "entre" and words.at(index) in _STRESSED[True].values()
    return after.startswith("-même") or words.at(index + 1) == "aussi" or is_mutual


def _is_finite(words: Words, coordinator: int, plural: bool) -> bool:
    """Whether another verb of the same subject follows, and one that a predicate can come after."""
    verb = words.at(fr.verb_of(words, coordinator))
    is_verb = verb in fr.ETRE | fr.AVOIR or _MODAL.fullmatch(verb) or fr.COPULA.fullmatch(verb)
    has_noun = words.at(coordinator + 1) in fr.DETERMINERS
    return bool(is_verb) and not has_noun and fr.has_plural_verb(words, coordinator) == plural


def _before(words: Words, index: int, plural: bool) -> Iterator[Dependent]:
    """`Eux, ils`, `Arrivés à Paris, ils` and `Une fois cuits, ils`."""
    if words.at(index - 1) != "," or "," in words.forms[: index - 1]:
        return
    first = next(k for k, form in enumerate(words.forms) if form[0].isalnum())
    first += words.at(first) in fr.COORDINATORS
    first += 2 * ((words.at(first), words.at(first + 1)) == ("une", "fois"))
    word = words.at(first)
    if word in _STRESSED[plural].values() and first == index - 2:
        yield Dependent(first, _STRESSED[plural])
    elif re.fullmatch(r".{2,}(é|it)e?s?", word) and is_surely_adjective(word, plural):
        is_formula = word.startswith(("désolé", "excepté", "enchanté", "soit", "fait"))
        if not is_formula and (forms := genders(word, plural)):
            # In the singular it could be a name, or about whoever is spoken to.
            yield Dependent(first, forms if plural or first < index - 2 else {})


def _doubts(
    words: Words, verb: int, clause: range, plural: bool, gender: str
) -> Iterator[Dependent]:
    """Adjectives of the subject's gender with no noun before them: `faits ici et vendus là`."""
    has_copula = False
    for k in clause:
        has_copula |= words.at(k - 1) in fr.ETRE | {"été"} or words.at(verb) in fr.ETRE
        word, forms = words.at(k), genders(words.at(k), plural) if words.at(k).isalpha() else None
        if not forms or forms[gender] != word or words.written(k).istitle():
            continue
        before = k - 1
        while words.at(before) in fr.ADVERBS - {"ni"}:
            before -= 1
        is_apart = words.at(before) in fr.COORDINATORS or not words.at(before)[:1].isalnum()
        follows_verb = before == verb and words.at(verb) not in fr.AVOIR | fr.ETRE
        is_phrase = any(
            fr.ADVERB_PHRASES.match(" ".join(words.forms[start : start + 7]))
            for start in (k - 1, k)
        )
        is_phrase |= bool(fr.VERB_PHRASES.fullmatch(f"{words.at(before)} {word}"))
        is_phrase |= word == "tout" or (
            word.startswith("tout") and words.at(k + 1) in fr.DETERMINERS
        )
        is_adjective = word not in fr.NOT_ADJECTIVES and is_surely_adjective(word, plural)
        if ((is_apart and has_copula) or follows_verb) and is_adjective and not is_phrase:
            yield Dependent(k, {})
