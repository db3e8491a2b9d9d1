"""Finds the Spanish verbs whose subject is dropped, by rule and with no parser."""

import itertools
import re
from collections.abc import Sequence

import simplemma

from tfpronoun.languages.words import skip, word_at, word_set

PREPOSITIONS = word_set("""a ante con contra de desde en entre hacia hasta para por según sin
    sobre tras""")
PRONOUNS = word_set("él ella ellas ello ellos usted ustedes")
CLITICS = word_set("la las le les lo los me nos os se te")

_IRREGULAR = word_set("""da dan dice dicen dieron dijeron dijo dio era eran es está estaba
    estaban están estuvo fue fueron ha había habían habrá habría hace han hay haya hizo hubo iba
    iban pudo puede pueden puso quiso sea sean será serán sería son tuvo va van ve ven vio""")
_LOOKALIKES = word_set("cerca entre fuera hacia hasta nada para sobre una")
_THIRD_ENDING = re.compile(
    r".*(?:[aáe]n?|ó|ron|dijo|dujo|hizo|puso|trajo|[dt]uvo|vino)"
    r"|dé|dio|es|estén?|hay|hubo|pudo|quiso|son|supo|vio"
)
_OTHER_PRETERITE = re.compile(r".*(?:dije|duje|hice|puse|traje|[dt]uve)|pude|quise|supe|vine")
_IMPERFECT = re.compile(r".*(?:aba|ía|[ae]ra)|iba")
_TIMES = re.compile(r"(?:año|día|década|hora|minuto|rato|semana|siglo|tiempo)s?|mes(?:es)?")
_THIRD_PERSON = re.compile(r".{2,}(?:[ae]n?|ó|ron|rán?)")
_NOT_FINITE = re.compile(r".+(?:[aií]d[oa]s?|ndo|[aei]r(?:me|te|se|l[aeo]s?))")
_BEFORE_VERB = CLITICS | word_set("""ahora aquí aún no nunca quizá quizás realmente siempre
    simplemente solo sólo también tampoco todavía ya""")
_OPENERS = word_set("aunque como cuando entonces luego mientras pero porque pues si") | {""}
_DETERMINERS = word_set("el la las los mi mis su sus un una")
_BEFORE_QUE = word_set("así creo de es hasta para parece pensé sé ya")


def is_excluded(words: Sequence[str], i: int) -> bool:
    """Whether the lower-case words show that this one is no third-person verb of a clause.

    A parser needs this check as much as the rule does.
    """
    word = words[i]
    if not _THIRD_ENDING.fullmatch(word) or _OTHER_PRETERITE.fullmatch(word) or word == "he":
        return True
    # `tenía` is the first person too, and only its pronoun tells.
    if word_at(words, subject_end(words, i)) == "yo":
        return True
    if word_at(words, i + 1) == "yo" and _IMPERFECT.fullmatch(word):
        return True
    return word in ("hace", "hacía") and _means_ago(words, i)


def subject_end(words: Sequence[str], i: int) -> int:
    """Where a subject would end: the index before the verb's clitics and adverbs, or -1."""
    return skip(words, i, -1, _BEFORE_VERB)


def _means_ago(words: Sequence[str], i: int) -> bool:
    """`hace unos dos años` and `hace poco`, but not `lo hace cada día` or `hace mucho frío`."""
    if word_at(words, i - 1) in CLITICS:
        return False
    phrase = list(itertools.takewhile(bool, (word_at(words, j) for j in range(i + 1, i + 6))))
    if word_at(words, i - 1) == "desde" or phrase[:1] == ["poco"] or phrase == ["mucho"]:
        return True
    span = itertools.takewhile(
        lambda word: word not in ("buen", "cada", "el", "mal", "que"), phrase
    )
    return any(map(_TIMES.fullmatch, span))


def without_subject(words: Sequence[str]) -> dict[int, tuple[int, ...]]:
    """The third-person verbs that open their clause, or follow a personal pronoun.

    It cannot see a subject that stands after its verb.
    """
    found = {}
    for i in range(len(words)):
        if is_excluded(words, i) or not _is_verb(words, i):
            continue
        j = subject_end(words, i)
        has_pronoun = word_at(words, j) in PRONOUNS and word_at(words, j - 1) not in PREPOSITIONS
        if has_pronoun or _opens_clause(words, j):
            rest = [i + 1] if _NOT_FINITE.fullmatch(word_at(words, i + 1)) else []
            found[i] = (*[j] * has_pronoun, i, *rest)
    return found


def _is_verb(words: Sequence[str], i: int) -> bool:
    word = words[i]
    if word in _IRREGULAR:
        return (word_at(words, i - 1), word) != ("o", "sea")
    if word in _LOOKALIKES or _NOT_FINITE.fullmatch(word):
        return False
    if word_at(words, i - 1) == "la" and word_at(words, i - 2) not in _BEFORE_VERB:
        return False  # `la cuenta` is likelier a noun.
    if not _THIRD_PERSON.fullmatch(word) or word.endswith("ste"):
        return False
    return simplemma.lemmatize(word, "es").removesuffix("se").endswith(("ar", "er", "ir", "ír"))


def _opens_clause(words: Sequence[str], i: int) -> bool:
    """Whether a verb after this word starts afresh, and does not go on with an earlier subject."""
    if word_at(words, i) == "y":
        return not word_at(words, i - 1)
    if word_at(words, i) == "que":  # After a noun it is a relative pronoun, and often the subject.
        return word_at(words, i - 1) in _BEFORE_QUE
    if i >= 0 and words[i] == "," and words[0] in _DETERMINERS and "," not in words[:i]:
        return False  # `el otro barco , es ...`
    return word_at(words, i) in _OPENERS
