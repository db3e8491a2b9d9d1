"""The French forms of address: `tu` and `vous`, with their object and possessive forms."""

import re
from collections.abc import Iterator

from tfpronoun.languages.fr import words as fr
from tfpronoun.languages.words import Address, Words, skip, word_set

_FORMAL_OF = {
    **dict.fromkeys(("tu", "te", "t'", "toi"), "vous"),
    **{"ton": "votre", "ta": "votre", "tes": "vos"},
    **{"tien": "vôtre", "tienne": "vôtre", "tiens": "vôtres", "tiennes": "vôtres"},
}
_INFORMAL_OF = {"votre": "ton/ta", "vos": "tes", "vôtre": "tien/tienne", "vôtres": "tiens/tiennes"}
_ARTICLES = word_set("le la les au aux du des")
_BEFORE_NOUN = fr.DETERMINERS | word_set("au quel même bon mauvais autre demi tel")
_TONES = word_set("tone tones toned shade hue ton tons")
_AFTER_NOUN = fr.PREPOSITIONS | word_set("et ou qui que du des")
_BEFORE_PARTICIPLE = fr.ETRE | fr.AVOIR | word_set("ai as avais avons avez suis es")
_STRESSING = fr.PREPOSITIONS | word_set("est était")
_PLURAL_AFTER = word_set("tous toutes deux trois quatre autres")
_GROUP = re.compile(
    r"\b(yourselves|y'all|you (all|both|two|three|guys|people|folks|lot)|ladies|gentlemen"
    r"|(all|both|each|any|some|many|most|none|one|few|those|two) of you|(among|between) you)\b"
)
_PLURAL_PREDICATE = re.compile(r"\w+ée?s|(prête?|sûre?|seule?|contente?|bienvenue?|amie?|venue?)s")


def forms(words: Words, source: Words) -> Iterator[Address]:
    """`vous` and its possessives are left out where the sentence shows that it speaks to many."""
    is_plural = "vous" in words.forms or not _INFORMAL_OF.keys().isdisjoint(words.forms)
    is_plural = is_plural and _is_to_many(words, source)
    for index, form in enumerate(words.forms):
        if form in _FORMAL_OF:
            if _is_informal(words, index, source):
                yield Address(index, "informal", _FORMAL_OF[form])
        elif is_plural:
            continue
        elif form in _INFORMAL_OF:
            yield Address(index, "formal", _INFORMAL_OF[form], may_be_plural=True)
        elif form == "vous" and not _is_fixed(words, index):
            yield Address(index, "formal", _informal(words, index), may_be_plural=True)


def _is_informal(words: Words, index: int, source: Words) -> bool:
    """Not `le ton`, `il s'est tu`, `qu'il tienne`, the `t` of `a-t'il`, a name or an acronym."""
    form, written = words.at(index), words.written(index)
    before, after = words.at(index - 1), words.at(index + 1)
    is_name = not written.islower() and before.isalnum()
    if (is_name or (written.isupper() and form != "t'")) and not words.text.isupper():
        return False
    if form.startswith("tien"):
        return before in _ARTICLES and "yours" in source.forms
    if form == "t'":
        return after not in ("il", "elle", "on", "ils", "elles")
    if form == "tu":
        return words.at(skip(words.forms, index, -1, fr.ADVERBS)) not in _BEFORE_PARTICIPLE
    if form == "ton":
        is_article = before in _BEFORE_NOUN and not fr.is_inverted(words, index - 1)
        is_noun = is_article or after in _AFTER_NOUN
        has_your, has_tone = "your" in source.forms, not _TONES.isdisjoint(source.forms)
        return after[:1].isalpha() and not is_noun and (has_your or not has_tone)
    return form == "toi" or after[:1].isalpha()


def _is_fixed(words: Words, index: int) -> bool:
    """The nouns `rendez-vous` and `garde-à-vous`, and `s'il vous plaît`."""
    if fr.is_inverted(words, index) and words.at(index - 2) in ("rendez", "à"):
        return True
    return words.at(index - 1) == "il" and words.at(index + 1) in ("plaît", "plait")


def _is_to_many(words: Words, source: Words) -> bool:
    for index in (k for k, form in enumerate(words.forms) if form == "vous"):
        verb = fr.verb_of(words, index)
        later = (word for word in words.forms[max(verb, index) + 1 :] if word not in fr.ADVERBS)
        predicate = next(later, "") if words.at(verb) in ("êtes", "étiez", "serez") else ""
        if (
            words.at(index + 1) in _PLURAL_AFTER
            or words.at(index + 2) == "mêmes"
            or words.at(index - 1) in ("entre", "parmi")
            or predicate in _PLURAL_AFTER
            or _PLURAL_PREDICATE.fullmatch(predicate)
        ):
            return True
    return bool(_GROUP.search(source.text.lower().replace("’", "'")))


def _informal(words: Words, index: int) -> str:
    """`tu`, `te` or `toi`, by the place of `vous`."""
    before, after = words.at(index - 1), words.at(index + 1)
    if fr.is_inverted(words, index):
        return "tu" if "?" in words.forms[index:] else "toi"
    verb = words.at(fr.verb_of(words, index))
    if verb.endswith(("ez", "êtes", "faites", "dites")) and verb not in ("chez", "assez"):
        return "te" if before in ("vous", "ne") else "tu"
    is_clitic = after.isalpha() and after not in fr.PREPOSITIONS | fr.COORDINATORS | {"qui"}
    if before in _STRESSING:
        return "te" if is_clitic and verb.endswith(("er", "ir", "re")) else "toi"
    return "te" if is_clitic or after.endswith("'") else "toi"
