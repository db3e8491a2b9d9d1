"""Finds French nouns that are joined in a list: `le poste, le chauffage ou les lampes`."""

import re
from collections.abc import Iterator

from tfpronoun.languages.fr import words as fr
from tfpronoun.languages.fr.inflection import is_infinitive, is_surely_verb
from tfpronoun.languages.words import Words, word_set

# The patterns read one letter for each word, which `_kind` gives.
_PHRASE = r"[PQ]?D{0,2}A{0,2}(?P<head>N)(?:B?N){0,2}(?:PD?A?[NI]N?){0,2}"
_FIRST = re.compile(rf"(?=[PQD]|^){_PHRASE}")
_NEXT = re.compile(rf"(?P<joiner>,?C|,){_PHRASE}")
_BEFORE_INFINITIVE = word_set("à d' de pour sans")


def coordinated(words: Words, index: int) -> Iterator[int]:
    """The other nouns of the lists that hold this one. A list needs more than commas."""
    kinds = "".join(_kind(words, k) for k in range(len(words.forms)))
    kinds = kinds.replace("cq", ",C")
    found: set[int] = set()
    for start in range(max(0, index - 40), index + 1):
        if (nouns := _list_at(kinds, start)) and index in nouns:
            found.update(nouns)
    yield from sorted(found - {index})


def _list_at(kinds: str, start: int) -> list[int]:
    if not (match := _FIRST.match(kinds, start)):
        return []
    nouns, length = [match.start("head")], 0
    while match := _NEXT.match(kinds, match.end()):
        # `il nourrit les vaches et le fermier dort` joins two clauses.
        if kinds.startswith("V", match.end()) and "V" in kinds[:start].rpartition("q")[2]:
            break
        nouns.append(match.start("head"))
        length = len(nouns) if "C" in match["joiner"] else length
    return nouns[:length]


def _kind(words: Words, index: int) -> str:
    word = words.at(index)
    kinds = {
        ",": word == ",",
        "C": word in ("et", "ou", "ni"),
        "c": word == "ainsi",
        "q": word in ("que", "qu'"),
        "P": word in ("de", "d'", "du", "des", "à", "au", "aux", "en"),
        "Q": word in fr.PREPOSITIONS,
        "D": word in fr.DETERMINERS | fr.NUMBERS or word.isdigit(),
        "V": word in fr.ETRE | fr.AVOIR or is_surely_verb(word),
        "I": _takes_infinitive(words, index - 1) and is_infinitive(word),
        "B": word in fr.ADVERBS,
        "A": bool(fr.BEFORE_NOUN.fullmatch(word)),
        "N": word.isalpha() and word not in fr.NOT_ADJECTIVES | fr.CLITICS,
    }
    return next((kind for kind, fits in kinds.items() if fits), "-")


def _takes_infinitive(words: Words, index: int) -> bool:
    """As in `de leur permettre`. After an article alone it may be a noun: `leur pouvoir`."""
    return words.at(index - (words.at(index) in ("les", "leur"))) in _BEFORE_INFINITIVE
