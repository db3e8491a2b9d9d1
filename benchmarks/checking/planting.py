"""Plants wrong pronouns in the human translations of a task file.

What is swapped comes from `prepare`'s word alignment, and what agrees with it from spaCy's parser.
So a pronoun that `check` does not link, or agreement that it overlooks, counts against it. Only
the other gender's spelling is `check`'s own: a word that it cannot inflect stays as it was.
"""

import functools
import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from tfpronoun.core.markup import NONE, PLACEHOLDER
from tfpronoun.core.tasks import OTHER, Task
from tfpronoun.data.taskfile import Line
from tfpronoun.languages import language_of
from tfpronoun.languages.fr.inflection import genders
from tfpronoun.languages.writing import finish


class Error(NamedTuple):
    """A planted pronoun, and the one that the translator wrote."""

    wrong: str
    occurrence: int
    """Among the sentence's words of that class."""
    right: str
    source_word: str


class Planted(NamedTuple):
    """A sentence and the errors in it."""

    text: str
    errors: list[Error]


Swap = Callable[[Task, str, random.Random], str]


def keep(task: Task, label: str, draw: random.Random) -> str:
    """Plants nothing."""
    return label


def other_gender(task: Task, label: str, draw: random.Random) -> str:
    """Another pronoun of the same family, if it has one."""
    return draw.choice(sorted(language_of(task.target_language).family(label) - {label}) or [label])


def other_class(task: Task, label: str, draw: random.Random) -> str:
    """Any other of the task's pronouns."""
    return draw.choice([name for name in task.classes if name not in (label, OTHER)])


def plant(task: Task, line: Line, swap: Swap, agree: bool = False) -> Planted:
    """With `agree`, the agreement is swapped too, and only pronouns that have some are errors."""
    words, places = _filled(line)
    draw, original = random.Random(line.number), list(words)
    changed = {}
    for place in places:
        right = task.class_of(words[place]) or OTHER
        if (wrong := swap(task, right, draw)) != right:
            agreeing = dict(_swapped_agreement(tuple(original), place)) if agree else {}
            words = [agreeing.get(k, word) for k, word in enumerate(words)]
            words[place] = wrong
            changed[place] = right if agreeing or not agree else None
    labels = [task.class_of(word) for word in words]
    errors = [
        Error(words[place], labels[:place].count(words[place]), right, places[place])
        for place, right in changed.items()
        if right
    ]
    marked = " ".join("REPLACE" if k in changed else word for k, word in enumerate(words))
    return Planted(finish(marked, [words[k] for k in changed], task.target_language), errors)


def _filled(line: Line) -> tuple[list[str], dict[int, str]]:
    """The target's words, and the source word for each place that has one of the task's classes."""
    words: list[str] = []
    places, answers = {}, zip(line.classes, line.removed, strict=True)
    for word in line.target.split():
        if PLACEHOLDER.fullmatch(word):
            source_word = line.source.split()[int(word.partition("_")[2])].lower()
            label, word = next(answers)
            if label != OTHER:
                places[len(words)] = source_word
        words += [word] * (word != NONE)
    return words, places


@functools.cache
def _parser() -> Any:
    import spacy

    return spacy.load("fr_core_news_md", exclude=["ner", "lemmatizer"])


def _swapped_agreement(words: Sequence[str], place: int) -> Iterator[tuple[int, str]]:
    from spacy.tokens import Doc

    pronoun = _parser()(Doc(_parser().vocab, list(words)))[place]
    own, other = "fm" if pronoun.lower_.startswith("elle") else "mf"
    heads = [pronoun.head] if pronoun.dep_.startswith("nsubj") else []
    for head in heads:
        children = list(head.children)
        has_object = any(child.dep_ == "obj" and child.pos_ != "PRON" for child in children)
        for child in children:
            if child.dep_ == "conj" or (child.dep_ == "xcomp" and not has_object):
                heads += [child] * (not any("subj" in c.dep_ for c in child.children))
            if child.lower_ == {"m": "tous", "f": "toutes"}[own] and child.dep_ != "det":
                yield child.i, {"m": "tous", "f": "toutes"}[other]
        auxiliaries = [child.lower_ for child in children if child.pos_ == "AUX"]
        has_avoir = auxiliaries and auxiliaries[-1].startswith(("a", "ont", "eu"))
        if head.pos_ == "ADJ" or ("Part" in head.morph.get("VerbForm") and not has_avoir):
            forms = genders(head.lower_, pronoun.lower_.endswith("s"))
            if forms and forms[own] == head.lower_:
                yield head.i, forms[other]
