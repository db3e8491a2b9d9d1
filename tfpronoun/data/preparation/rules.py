"""Finds subjects from the words around them, where there is no parser.

docs/data.md has each rule's precision; benchmarks/anchor_precision.py measures it.
"""

import functools
import itertools
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tfpronoun.core.tasks import Task
from tfpronoun.data.preparation.anchors import Anchor, Finder, source_words
from tfpronoun.languages.identify import base_language, word_set


def always_subjects(language: str) -> frozenset[str]:
    """Forms on which a parser could only go wrong."""
    return _RULES[language].always if language in _RULES else frozenset()


def finder(task: Task) -> Finder | None:
    """None if no rule knows the task's language and all of its source words."""
    language = base_language(task.source_language)
    if task.dropped_subjects:
        return _SpanishVerbs() if language == "es" else None
    if language not in _RULES or unknown_words(task):
        return None

    def anchors(sentence: Sequence[str]) -> list[Anchor]:
        words = [word.lower() for word in sentence]
        return [Anchor(i) for i in source_words(task, words) if may_be_subject(language, words, i)]

    return lambda sentences: [anchors(sentence) for sentence in sentences]


def may_be_subject(language: str, words: Sequence[str], i: int) -> bool:
    """Of lower-case words. True also where no rule knows the word."""
    if (rule := _RULES.get(language)) is None:
        return True
    return rule.test(words, i) if words[i] in rule.sometimes else words[i] not in rule.never


def unknown_words(task: Task) -> list[str]:
    """The source words that the language's rule, if it has one, cannot judge."""
    if task.dropped_subjects or not (rule := _RULES.get(base_language(task.source_language))):
        return []
    known = rule.always | rule.sometimes | rule.never
    return [word for word in task.source_words if word.lower() not in known]


def _at(words: Sequence[str], i: int) -> str:
    """The word, or nothing for punctuation and beyond the sentence's ends."""
    return words[i] if 0 <= i < len(words) and any(map(str.isalnum, words[i])) else ""


def _skip(words: Sequence[str], i: int, step: int, skipped: frozenset[str]) -> int:
    """The nearest index on one side of `i` whose word is not skipped."""
    i += step
    while _at(words, i) in skipped:
        i += step
    return i


_EN_PREPOSITIONS = word_set("""about against around at behind between by for from in inside into of
    on over through to under upon with within without""")
_EN_OPENERS = word_set("""although and as because before but how if maybe now once or perhaps since
    so that then though unless until what when whenever where whether which while why yet""")
_EN_AUXILIARIES = word_set("""'d 'll 're 's are aren became becomes can cannot comes could couldn
    did didn does doesn had has hasn is isn looks makes may means might must seems should shouldn
    was wasn were will won would wouldn""")
_EN_INVERTED = word_set("are can could is should was were will would")
_EN_ADVERBS = word_set("actually all almost also always just never now often only really still")
_EN_DEMONSTRATIVES = word_set("one that there these this those")


def _english(words: Sequence[str], i: int) -> bool:
    """A subject stands before an auxiliary, opens a clause, or follows a question's verb."""
    before, after = _at(words, i - 1), _at(words, _skip(words, i, 1, _EN_ADVERBS))
    if before in _EN_PREPOSITIONS:
        return False
    if after in _EN_AUXILIARIES or words[i] in _EN_DEMONSTRATIVES:
        return after in _EN_AUXILIARIES
    if not before or before in _EN_OPENERS:
        return bool(after)
    # `does it hurt ?` and `isn 't it ?`, but not `she does it .`.
    asks = before in ("'t", "did", "does", "has") and "?" in words[i:]
    return asks or (before in _EN_INVERTED and bool(after))


_DE_PREPOSITIONS = word_set("an auf durch für gegen in ohne über um unter")
_DE_NOMINATIVES = word_set("du er ich man wir")
_DE_CLAUSE = 60
"""The most words that are looked back over."""


def _german(words: Sequence[str], i: int) -> bool:
    """A clause has one subject, which comes first among its pronouns."""
    if _at(words, i - 1) in _DE_PREPOSITIONS | {"zu"}:
        return False
    start = i
    while _at(words, start - 1) not in ("", "aber", "oder", "und") and i - start < _DE_CLAUSE:
        start -= 1
    earlier = set(words[start:i])
    if earlier & (_DE_NOMINATIVES | {"es", "sie"}) or _at(words, i + 1) in _DE_NOMINATIVES:
        return False
    if i == start + 1 and _at(words, i - 2) == "und" and words[start].endswith(("te", "ten")):
        return False  # `und kochte es` goes on with the first clause's subject.
    # `und sie zu wiegen`: an infinitive has no subject.
    return not (i == start and _at(words, i + 1) == "zu")


_FR_PREPOSITIONS = word_set("""à après avant avec chez contre d' dans de derrière devant en entre
    envers par parmi pour sans selon sous sur vers""")
_FR_OPENERS = word_set("alors car comme donc et lorsque mais où puis quand que si") | {""}
_FR_AFTER_STRESSED = word_set("même mêmes qui seule seules")


def _french(words: Sequence[str], i: int) -> bool:
    """`elle` is a subject unless it is stressed: after a preposition, or with no verb to follow."""
    before, after = _at(words, i - 1), _at(words, i + 1)
    if words[i] in ("nous", "vous"):  # These are object clitics too.
        return bool(after) and before in _FR_OPENERS
    if i and words[i - 1] == "-" and _at(words, i - 2):  # `vient - elle`
        return True
    return before not in _FR_PREPOSITIONS and bool(after) and after not in _FR_AFTER_STRESSED


_ES_PREPOSITIONS = word_set("""a ante con contra de desde en entre hacia hasta para por según sin
    sobre tras""")


def _spanish(words: Sequence[str], i: int) -> bool:
    return _at(words, i - 1) not in _ES_PREPOSITIONS


class _Rule(NamedTuple):
    """A language's pronouns by whether they are subjects, and the test for the doubtful ones."""

    always: frozenset[str]
    sometimes: frozenset[str]
    never: frozenset[str]
    test: Callable[[Sequence[str], int], bool]


_ES_PRONOUNS = word_set("él ella ellas ello ellos usted ustedes")
_ES_CLITICS = word_set("la las le les lo los me nos os se te")
_RULES = {
    "en": _Rule(
        always=word_set("he i she they we"),
        sometimes=word_set("it you") | _EN_DEMONSTRATIVES,
        never=word_set("her him me them us"),
        test=_english,
    ),
    "de": _Rule(
        always=_DE_NOMINATIVES,
        sometimes=word_set("es sie"),
        never=word_set("dich dir euch ihm ihn ihnen mich mir uns"),
        test=_german,
    ),
    "fr": _Rule(
        always=word_set("c' il ils j' je on tu"),
        sometimes=word_set("cela elle elles nous vous ça"),
        never=word_set("eux la le les leur lui"),
        test=_french,
    ),
    "es": _Rule(
        always=word_set("tú yo"),
        sometimes=_ES_PRONOUNS | word_set("nosotras nosotros vosotras vosotros"),
        never=_ES_CLITICS,
        test=_spanish,
    ),
}

_ES_IRREGULAR = word_set("""da dan dice dicen dieron dijeron dijo dio era eran es está estaba
    estaban están estuvo fue fueron ha había habían habrá habría hace han hay haya hizo hubo iba
    iban pudo puede pueden puso quiso sea sean será serán sería son tuvo va van ve ven vio""")
_ES_LOOKALIKES = word_set("cerca entre fuera hacia hasta nada para sobre una")
_ES_THIRD_ENDING = re.compile(
    r".*(?:[aáe]n?|ó|ron|dijo|dujo|hizo|puso|trajo|[dt]uvo|vino)"
    r"|dé|dio|es|estén?|hay|hubo|pudo|quiso|son|supo|vio"
)
_ES_OTHER_PRETERITE = re.compile(r".*(?:dije|duje|hice|puse|traje|[dt]uve)|pude|quise|supe|vine")
_ES_IMPERFECT = re.compile(r".*(?:aba|ía|[ae]ra)|iba")
_ES_TIMES = re.compile(r"(?:año|día|década|hora|minuto|rato|semana|siglo|tiempo)s?|mes(?:es)?")
_ES_THIRD_PERSON = re.compile(r".{2,}(?:[ae]n?|ó|ron|rán?)")
_ES_NOT_FINITE = re.compile(r".+(?:[aií]d[oa]s?|ndo|[aei]r(?:me|te|se|l[aeo]s?))")
_ES_BEFORE_VERB = _ES_CLITICS | word_set("""ahora aquí aún no nunca quizá quizás realmente siempre
    simplemente solo sólo también tampoco todavía ya""")
_ES_OPENERS = word_set("aunque como cuando entonces luego mientras pero porque pues si") | {""}
_ES_DETERMINERS = word_set("el la las los mi mis su sus un una")
_ES_BEFORE_QUE = word_set("así creo de es hasta para parece pensé sé ya")


def excludes_spanish_verb(words: Sequence[str], i: int) -> bool:
    """Whether the lower-case words show that this one is no third-person verb of a clause.

    A parser needs this check as much as the rule does.
    """
    word = words[i]
    if not _ES_THIRD_ENDING.fullmatch(word) or _ES_OTHER_PRETERITE.fullmatch(word) or word == "he":
        return True
    # `tenía` is the first person too, and only its pronoun tells.
    if _at(words, before_spanish_verb(words, i)) == "yo":
        return True
    if _at(words, i + 1) == "yo" and _ES_IMPERFECT.fullmatch(word):
        return True
    return word in ("hace", "hacía") and _means_ago(words, i)


def before_spanish_verb(words: Sequence[str], i: int) -> int:
    """Where a subject would end: the index before the verb's clitics and adverbs, or -1."""
    return _skip(words, i, -1, _ES_BEFORE_VERB)


def _means_ago(words: Sequence[str], i: int) -> bool:
    """`hace unos dos años` and `hace poco`, but not `lo hace cada día` or `hace mucho frío`."""
    if _at(words, i - 1) in _ES_CLITICS:
        return False
    phrase = list(itertools.takewhile(bool, (_at(words, j) for j in range(i + 1, i + 6))))
    if _at(words, i - 1) == "desde" or phrase[:1] == ["poco"] or phrase == ["mucho"]:
        return True
    span = itertools.takewhile(
        lambda word: word not in ("buen", "cada", "el", "mal", "que"), phrase
    )
    return any(map(_ES_TIMES.fullmatch, span))


class _SpanishVerbs:
    """A `Finder` of third-person verbs that open their clause, or follow a personal pronoun.

    It cannot see a subject that stands after its verb.
    """

    def __init__(self) -> None:
        import simplemma

        self._lemma = functools.partial(simplemma.lemmatize, lang="es")

    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[list[Anchor]]:
        return [self._anchors([word.lower() for word in sentence]) for sentence in sentences]

    def _anchors(self, words: Sequence[str]) -> list[Anchor]:
        anchors = []
        for i in range(len(words)):
            if excludes_spanish_verb(words, i) or not self._is_verb(words, i):
                continue
            j = before_spanish_verb(words, i)
            has_pronoun = _at(words, j) in _ES_PRONOUNS and _spanish(words, j)
            if has_pronoun or _opens_spanish_clause(words, j):
                rest = [i + 1] if _ES_NOT_FINITE.fullmatch(_at(words, i + 1)) else []
                anchors.append(Anchor(i, (*[j] * has_pronoun, i, *rest)))
        return anchors

    def _is_verb(self, words: Sequence[str], i: int) -> bool:
        word = words[i]
        if word in _ES_IRREGULAR:
            return (_at(words, i - 1), word) != ("o", "sea")
        if word in _ES_LOOKALIKES or _ES_NOT_FINITE.fullmatch(word):
            return False
        if _at(words, i - 1) == "la" and _at(words, i - 2) not in _ES_BEFORE_VERB:
            return False  # `la cuenta` is likelier a noun.
        if not _ES_THIRD_PERSON.fullmatch(word) or word.endswith("ste"):
            return False
        return self._lemma(word).removesuffix("se").endswith(("ar", "er", "ir", "ír"))


def _opens_spanish_clause(words: Sequence[str], i: int) -> bool:
    """Whether a verb after this word starts afresh, and does not go on with an earlier subject."""
    if _at(words, i) == "y":
        return not _at(words, i - 1)
    if _at(words, i) == "que":  # After a noun it is a relative pronoun, and often the subject.
        return _at(words, i - 1) in _ES_BEFORE_QUE
    if i >= 0 and words[i] == "," and words[0] in _ES_DETERMINERS and "," not in words[:i]:
        return False  # `el otro barco , es ...`
    return _at(words, i) in _ES_OPENERS
