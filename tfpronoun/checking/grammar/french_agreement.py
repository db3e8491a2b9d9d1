"""Finds the words that agree in gender with a French subject pronoun, by rule and with no parser.

It follows the chain of verbs from the pronoun to a copula, and takes the participles and
adjectives after that: `ils ne peuvent pas tous être restés seuls et contents`.
"""

import enum
import re
from collections.abc import Iterator

from tfpronoun.checking.grammar.base import Dependent, Words, word_set
from tfpronoun.checking.grammar.french_inflection import genders

ETRE = word_set(
    "est sont était étaient sera seront serait seraient soit soient fut furent fût être"
)
_AVOIR = word_set("a ont avait avaient aura auront aurait auraient ait aient eut eurent eût avoir")
_COPULA = re.compile(
    r"(re)?dev(ien|en|in)\w+|(rest|sembl|demeur|tomb)[eaéè]\w*|(ap)?par(a[iî]\w+|u)"
)
_REFLEXIVE_COPULA = re.compile(r"sen[t]\w*|((re)?trouv|montr|r[ée]v[éè]l|av[éè]r)\w+|cro[iy]\w+")
_HAS_OWN_AGENT = re.compile(r"(perm|aid|suffi|agi|fa[ilu]|laiss|oblig|demand|empêch)\w*")
"""Verbs whose infinitive is not about their subject."""
_SINGULAR_IN_NT = re.compile(r".*[vt]ient|(res|con|pres)?sent|(dé)?ment|.*[aeo]int")
_INDIRECT = word_set("demandé dit donné fait laissé parlé permis plu promis souri succédé")
"""After `se` these participles do not agree."""

_REFLEXIVES = word_set("se s'")
_CLITICS = _REFLEXIVES | word_set("me m' te t' nous vous le la l' les lui leur y en")
_SUBJECTS = word_set("je j' tu il elle on nous vous ils elles ce c' cela ça qui que qu' dont où")
_ADVERBS = word_set("""ne n' pas plus moins jamais guère rien déjà encore toujours souvent parfois
    très trop assez bien mal mieux si aussi plutôt presque quasi super donc alors même ainsi
    ensuite enfin désormais maintenant pourtant cependant toutefois néanmoins beaucoup peu juste
    vite tôt bientôt longtemps surtout autant tant certes là ici tout toute""")
_ADVERB_PHRASES = re.compile(
    r"(tout à fait|un (petit )?peu|de (plus en plus|moins en moins|nouveau|toute façon)|du tout"
    r"|en (fait|effet|général|réalité|partie|quelque sorte)|sans doute|bien sûr|peut - être"
    r"|à (peine|nouveau|la fois|peu près|moitié)|quand même|aujourd' hui|d' (abord|ailleurs)"
    r"|là - bas|fort(?= \w+(ble|ée?s?)\b)|, (lui|eux|elles?) aussi ,|(lui|eux|elles?) aussi)( |$)"
)
_DETERMINERS = word_set("""le la l' les un une des du ce cet cette ces mon ma mes ton ta tes son sa
    ses notre nos votre vos leur leurs quelques plusieurs certains certaines chaque aucun aucune""")
_NOT_ADJECTIVES = (
    _DETERMINERS
    | _SUBJECTS
    | word_set("""à au aux de d' en dans sur sous pour par avec sans chez vers entre contre devant
    derrière avant après depuis pendant selon parmi malgré près loin hors lors comme et ou mais car
    quand parce ni debout dehors dedans dessus dessous partout ailleurs ensemble autour tard temps
    non oui moi toi lui eux quoi deux trois cinq six sept huit neuf dix cent cool ok""")
)
_COORDINATORS = word_set("et ou mais ni puis voire")
_SUPERLATIVES = re.compile(r"(premi[eè]re?|derni[eè]re?|seule?|meilleure?)s?")
_FLOATING = {"m": "tous", "f": "toutes"}
_STRESSED = {False: {"m": "lui", "f": "elle"}, True: {"m": "eux", "f": "elles"}}


class _Next(enum.Enum):
    """What the chain goes on with."""

    VERB = enum.auto()
    PARTICIPLE = enum.auto()  # After `avoir`, with which nothing agrees.
    INFINITIVE = enum.auto()
    PREDICATE = enum.auto()


def is_inverted(words: Words, index: int) -> bool:
    """`sont-ils`, `a-t-elle`; not a dash that opens a line of dialogue."""
    is_joined = index >= 2 and words.spans[index - 1][1] == words.spans[index][0]
    return is_joined and words.at(index - 1) == "-" and words.at(index - 2).isalpha()


def has_plural_verb(words: Words, index: int) -> bool:
    verb = words.at(_verb(words, index))
    return verb.endswith("nt") and not _SINGULAR_IN_NT.fullmatch(verb)


def dependents(words: Words, index: int) -> list[Dependent]:
    plural, verb = has_plural_verb(words, index), _verb(words, index)
    end = next(
        (k for k in range(max(verb, index) + 1, len(words.forms)) if _is_subject(words, k)),
        len(words.forms),
    )
    start = verb - (words.at(verb - 1) in _REFLEXIVES)
    chain = [*range(start, verb + 1)] if verb < index else []
    found = [*_before(words, index, plural), *_Chain(words, plural).follow(chain, index + 1)]
    for k in range(max(verb, index) + 1, end):
        if words.at(k) in _COORDINATORS and _is_finite(words, k, plural):
            found += _Chain(words, plural).follow([], k + 1)
        elif words.at(k) in _STRESSED[plural].values() and _is_emphatic(words, k):
            found.append(Dependent(k, _STRESSED[plural]))
    return list({dependent.word: dependent for dependent in found}.values())


def _verb(words: Words, index: int) -> int:
    if is_inverted(words, index):
        return index - (4 if words.at(index - 2) == "t" else 2)
    index += 1
    while words.at(index) in _CLITICS | {"ne", "n'"}:
        index += 1
    return index


def _is_subject(words: Words, index: int) -> bool:
    return words.at(index) in _SUBJECTS and not _is_emphatic(words, index)


def _is_emphatic(words: Words, index: int) -> bool:
    after = words.at(index + 1) + words.at(index + 2)
    return after.startswith("-même") or words.at(index + 1) == "aussi"


def _is_finite(words: Words, coordinator: int, plural: bool) -> bool:
    """Whether another verb of the same subject follows, and one that a predicate can come after."""
    verb = words.at(_verb(words, coordinator))
    is_known = verb in ETRE | _AVOIR or re.fullmatch(r"peu(t|vent)|doi(t|vent)", verb)
    is_verb = bool(is_known or _COPULA.fullmatch(verb)) and words.at(coordinator + 1) not in (
        _DETERMINERS
    )
    return is_verb and has_plural_verb(words, coordinator) == plural


def _before(words: Words, index: int, plural: bool) -> Iterator[Dependent]:
    """`Eux, ils`, and `Arrivés à Paris, ils`."""
    if words.at(index - 1) != ",":
        return
    first = next(k for k, form in enumerate(words.forms) if form[0].isalnum())
    if words.at(index - 2) in _STRESSED[plural].values() and (
        index - 2 == first or words.at(index - 3) in _COORDINATORS
    ):
        yield Dependent(index - 2, _STRESSED[plural])
    elif re.fullmatch(r".{3,}ée?s?", words.at(first)) and "," not in words.forms[: index - 1]:
        forms = genders(words.at(first), plural)
        if forms and words.at(first) not in ("malgré", "désolé", "excepté"):
            yield Dependent(first, forms)


class _Chain:
    def __init__(self, words: Words, plural: bool) -> None:
        self._words, self._plural = words, plural
        self._next: _Next | None = _Next.VERB
        self._is_reflexive = self._has_object = self._is_coordinated = False
        self._found: list[Dependent] = []

    def follow(self, first: list[int], at: int) -> list[Dependent]:
        """Reads the words `first`, then on from `at`."""
        for index in first:
            self._read(index)
        while self._next and at < len(self._words.forms):
            at += self._skip(at) or self._read(at)
        return self._found

    def _skip(self, at: int) -> int:
        """How many words of an adverb or a floating `tous` start here."""
        words, word = self._words, self._words.at(at)
        if phrase := _ADVERB_PHRASES.match(" ".join(words.forms[at : at + 5])):
            return len(phrase[1].split())
        if word in ("tous", "toutes") and self._plural:
            is_pair = words.at(at + 1) == "les" and words.at(at + 2) in ("deux", "trois")
            if is_pair or words.at(at + 1) not in _DETERMINERS:
                # `toutes petites` is `all small` or `quite small`: either reading stays French.
                self._found.append(Dependent(at, _FLOATING))
                return 3 if is_pair else 1
        if word in ("tout", "toute") and self._next is _Next.PREDICATE:
            after = words.at(at + 1)
            has_consonant = after not in _NOT_ADJECTIVES and re.match("[^aeiouéèêh]", after)
            if has_consonant and genders(after, self._plural):
                feminine = "toutes" if self._plural else "toute"
                self._found.append(Dependent(at, {"m": "tout", "f": feminine}))
        is_adverb = word.endswith("ment") and len(word) > 7 and self._next is not _Next.VERB
        return int(word in _ADVERBS or is_adverb)

    def _read(self, at: int) -> int:
        """Takes one step along the chain, and gives how many words that was."""
        word, state = self._words.at(at), self._next
        if state is _Next.PREDICATE and word not in ("être", "avoir"):
            return self._read_predicate(at)
        if word in (_CLITICS if state is _Next.VERB else _REFLEXIVES):
            self._is_reflexive |= word in _REFLEXIVES
            self._has_object |= word not in _REFLEXIVES | {"y", "en"}
        elif state is _Next.INFINITIVE and word in ("de", "d'", "à", "par", "pouvoir", "devoir"):
            pass
        elif state is _Next.INFINITIVE and not word.endswith(("er", "ir", "re")):
            self._next = None
        elif word in ETRE or word == "été" or self._is_copula(word):
            self._is_reflexive &= word in ETRE
            self._next = _Next.PREDICATE
        elif word in _AVOIR:
            self._next = _Next.PARTICIPLE
        else:
            ends = state is _Next.INFINITIVE or self._has_object or _HAS_OWN_AGENT.fullmatch(word)
            self._next = None if ends or not word.isalpha() else _Next.INFINITIVE
        return 1

    def _is_copula(self, word: str) -> bool:
        is_reflexive = self._is_reflexive and _REFLEXIVE_COPULA.fullmatch(word)
        return bool(is_reflexive or _COPULA.fullmatch(word))

    def _read_predicate(self, at: int) -> int:
        words = self._words
        word, after = words.at(at), words.at(at + 1)
        if (word, after) == ("en", "train"):
            self._next = _Next.INFINITIVE
            return 2
        if word in ("le", "la", "les") and not self._is_coordinated:
            self._read_superlative(at)
        if word in _NOT_ADJECTIVES or not word.isalpha() or self._is_indirect(word, after):
            self._next = None
            return 1
        forms = genders(word, self._plural)
        is_doubt = forms == {} and words.written(at).islower() and not self._is_coordinated
        if forms or is_doubt:
            self._found.append(Dependent(at, forms or {}))
        if after in _COORDINATORS | {",", "comme"}:
            self._is_coordinated = True
            return 2
        if not self._is_copula(word):
            self._next = _Next.INFINITIVE
        self._is_reflexive = False
        return 1

    def _is_indirect(self, word: str, after: str) -> bool:
        """`elle s'est dit`, `elle s'est lavé les mains`, `elle s'est rendu compte`."""
        has_object = after in _DETERMINERS - {"du", "des"} or after == "compte"
        return self._is_reflexive and (word in _INDIRECT or has_object)

    def _read_superlative(self, article: int) -> None:
        """`le plus grand` and `les premiers`, where no noun follows that they would agree with."""
        words = self._words
        at = article + 1 + (words.at(article + 1) in ("plus", "moins"))
        stands_alone = not words.at(at + 1).isalpha() or words.at(at + 1) in _NOT_ADJECTIVES
        if stands_alone and (at > article + 1 or _SUPERLATIVES.fullmatch(words.at(at))):
            if not self._plural:
                self._found.append(Dependent(article, {"m": "le", "f": "la"}))
            if forms := genders(words.at(at), self._plural):
                self._found.append(Dependent(at, forms))
