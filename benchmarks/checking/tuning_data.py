"""Chooses and damages the lines that masked-lm-fr and masked-lm-de are tuned on.

DATA is what data.sh wrote. Only freely licensed corpora are trained on. A passage is a
short line, mostly with a noun for its pronoun to stand for, after the line before it. The classes
get about the shares that they have in talks, and the recipe's `train.class_rates` draws from them.
As in machine output, and as `check` asks, many words that agree with a pronoun are wrong or gaps.
"""

import argparse
import bisect
import collections
import dataclasses
import itertools
import pathlib
import random
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tfpronoun.checking.formats.original import Edit, apply
from tfpronoun.core.io import files
from tfpronoun.core.markup import NONE, PLACEHOLDER
from tfpronoun.core.tasks import OTHER
from tfpronoun.data.taskfile import Line
from tfpronoun.languages import language_of

Passage = list[Line]


class Plan(NamedTuple):
    """What is chosen for one language."""

    corpora: Mapping[str, float]
    """Those whose licence allows it, each with the weight of its lines."""
    kinds: Mapping[str, int]
    """How many lines of each. A line is of the first kind that one of its pronouns has."""
    nouns: Mapping[str, str]
    """By class, what shows a noun that it could stand for. `""` is for any class."""
    words: int
    """The most in a passage's source."""


_EITHER, _PLURAL = "l'|notre|votre|leur", "les|des|ces|ses|mes|nos|vos|leurs|aux|deux"
_MASCULINE, _FEMININE = "le|un|ce|cet|son|mon|ton|du|au", "la|une|cette|sa|ma|ta"
PLANS = {
    "fr": Plan(
        {"diabla": 25, "fiction": 8, "ntrex": 10, "europarl": 1},
        {"elles": 260, "elle": 340, "il": 360, "on": 90, "ils": 900, "impersonal il": 270}
        | {"cela": 700, "ce": 1200, OTHER: 1800},
        {
            name: rf"(?i)(?<!\w)({'|'.join(words)}) \w"
            for name, *words in (
                ("il", _MASCULINE, _EITHER),
                ("elle", _FEMININE, _EITHER),
                ("ils", _PLURAL),
                ("elles", _PLURAL),
                ("", _MASCULINE, _FEMININE, _EITHER, _PLURAL),
            )
        },
        28,
    ),
    "de": Plan(
        {"chat-bcontrast": 1, "news-ntrex": 3}
        | dict.fromkeys(("europarl-maruf18", "europarl-maruf19", "europarl-nltk"), 1),
        {"er": 200, "sie": 320, "man": 25, "plural sie": 180, "es": 1300, OTHER: 320},
        {"": r"\w (?!Sie |Ih[nr]|REPLACE)[A-ZÄÖÜ]"},
        42,
    ),
}
_GAPS, _WRONG = 0.45, 0.2
"""The shares of lines whose agreeing words are left out, and have the other gender."""
_WITH_NOUN, _SPOKEN = 0.85, 0.6
"""The shares of passages that must show a noun, and in which `cela` becomes `ça`."""
_SHORT_CONTEXT = 12
_DEV_PASSAGES, _DEV_WORDS = 60, 28
_IMPERSONAL = re.compile(r"it ('s|is|was|(\w+ ){1,2}be(en)?|seem\w*) (\w+ ){0,4}(to|that|for)\b")
_IMPERSONAL_VERB = re.compile(
    r" (n' |ne |m' |me |nous |vous )*(y|fa(u|ll|ill|it)|s' agi|convien|import|suffi|va[ul]|pleu"
    r"|(est|était|sera|serait|semble|paraît) (\w+ ){0,3}(de|d'|que|qu'|temps|tard|l' heure) )"
)
_INVERTED = re.compile(r"(\w+-(?:t-)?)(ils?|elles?|ce|on)")


def passages(path: pathlib.Path, most_words: int) -> Iterator[Passage]:
    """Each short line with a pronoun, after the line before it if there is one."""
    rows = (text.split("\t") for text in files.read_lines(path))
    for before, row in itertools.pairwise(itertools.chain([[""] * 6], rows)):
        if row[0] and row[2].count(" ") < most_words:
            yield [_line(cells) for cells in (before, row) if cells[5] == row[5]]


def _line(cells: Sequence[str]) -> Line:
    """`prepare` takes `est-elle` for one word, where `check` sees a pronoun."""
    classes, removed, target = cells[0].split(), cells[1].split(), cells[3]
    for k, word in enumerate(removed):
        if found := _INVERTED.fullmatch(word):
            start = list(PLACEHOLDER.finditer(target))[k].start()
            target = target[:start] + found[1] + target[start:]
            classes[k] = removed[k] = found[2]
    return Line(tuple(classes), tuple(removed), cells[2], target, document=cells[5])


def kind_of(line: Line, plan: Plan) -> str:
    """The first of the plan's kinds that the line has."""
    source, kinds = line.source.lower().split(), set()
    for name, match in zip(line.classes, PLACEHOLDER.finditer(line.target), strict=True):
        rest = " ".join(source[int(match[0].partition("_")[2]) :])
        if name == "il" and (
            _IMPERSONAL.match(rest) or _IMPERSONAL_VERB.match(line.target, match.end())
        ):
            name = "impersonal il"
        elif name == "sie" and rest.startswith("they"):
            name = "plural sie"
        kinds.add("cela" if name == "ça" else name)
    return next(kind for kind in plan.kinds if kind in kinds)


def _shows_noun(passage: Passage, plan: Plan) -> bool:
    *before, line = passage
    context = "".join(f"{one.target}\n" for one in before)
    return all(
        re.search(plan.nouns.get(name, plan.nouns[""]), context + line.target[: match.start()])
        for name, match in zip(line.classes, PLACEHOLDER.finditer(line.target), strict=True)
    )


def _is_doubtful(line: Line, code: str) -> bool:
    """Whether a pronoun may translate `he`, `she` or `you`, and be aligned to `it` by mistake."""
    others = {"il": "he", "er": "he", "elle": "she", "sie": "she", "Sie": "you"}
    source, family = line.source.lower().split(), language_of(code).family
    return any(
        family(name) and {others.get(word), others.get(name)} & set(source)
        for name, word in zip(line.classes, line.removed, strict=True)
    )


def _fitted(passage: Passage, code: str, needs_noun: bool) -> Passage:
    """The passage, or its last line if that will do alone; nothing if it is not of use."""
    plan, sizes = PLANS[code], [len(line.source.split()) for line in passage]
    # The line before is trained on too, with no context, if it has a pronoun.
    is_unclear = any(map(language_of(code).family, passage[0].classes))
    is_unclear = is_unclear and not _shows_noun(passage[:1], plan)
    fits = sum(sizes) <= plan.words and not is_unclear
    if _shows_noun(passage[-1:], plan) and not (fits and sizes[0] <= _SHORT_CONTEXT):
        passage = passage[-1:]
    elif not fits or (needs_noun and not _shows_noun(passage, plan)):
        return []
    return [] if any(_is_doubtful(line, code) for line in passage) else passage


def choose(found: Iterator[Passage], code: str, chance: random.Random) -> list[Passage]:
    """Draws by the corpora's weights until each kind has its lines, or there are no more."""
    plan, chosen = PLANS[code], []
    weighted = ((plan.corpora.get(str(p[0].document).partition("/")[0]), p) for p in found)
    drawn = [(chance.expovariate(weight), passage) for weight, passage in weighted if weight]
    wanted, seen = collections.Counter(plan.kinds), set[str]()
    for _, passage in sorted(drawn, key=lambda pair: pair[0]):
        if wanted[kind_of(passage[-1], plan)] > 0:
            passage = _fitted(passage, code, chance.random() < _WITH_NOUN)
            lines = [line for line in passage if line.classes]
            if lines and seen.isdisjoint(line.source for line in lines):
                seen.update(line.source for line in lines)
                wanted.subtract(kind_of(line, plan) for line in lines)
                chosen.append(passage)
    return chosen


def damaged(line: Line, code: str, gaps: bool) -> Line:
    """With a gap, or else the other gender, for each word that agrees with a pronoun."""
    language, marks = language_of(code), list(PLACEHOLDER.finditer(line.target))
    # Each word is as wide as its placeholder, so that places are the same in both texts.
    shown = [
        Edit(*mark.span(), word.ljust(len(mark[0])))
        for mark, word in zip(marks, line.removed, strict=True)
        if word != NONE and len(word) <= len(mark[0])
    ]
    words, source = language.split(apply(shown, line.target)), language_of("en").split(line.source)
    starts, edits = [start for start, _ in words.spans], {}
    places = [bisect.bisect_left(starts, mark.start()) for mark in marks]
    for name, place in zip(line.classes, places, strict=True):
        for k, forms in language.dependents(words, place, source) if language.family(name) else ():
            if gaps:
                edits[k] = "..."
            elif others := [x for gender, x in forms.items() if gender != language.genders[name]]:
                edits[k] = others[0].capitalize() if words.written(k).istitle() else others[0]
    hidden = {k for k, start in enumerate(starts) for x in marks if x.start() <= start < x.end()}
    changes = [Edit(*words.spans[k], text) for k, text in edits.items() if k not in hidden]
    return dataclasses.replace(line, target=apply(changes, line.target))


def spoken(line: Line) -> Line:
    """With the `ça` of speech, which these corpora seldom have, but not before `est`."""
    following = [line.target[mark.end() :] for mark in PLACEHOLDER.finditer(line.target)]
    pairs = [
        ("ça", "ça") if name == "cela" and not rest.startswith((" est", " ét")) else (name, word)
        for name, word, rest in zip(line.classes, line.removed, following, strict=True)
    ]
    target = re.sub(
        r"\b([Cc])ela\b(?! est| ét)", lambda x: "Ça" if x[1] == "C" else "ça", line.target
    )
    classes, removed = (tuple(pair[k] for pair in pairs) for k in (0, 1))
    return dataclasses.replace(line, classes=classes, removed=removed, target=target)


def _altered(passage: Passage, code: str, chance: random.Random) -> Passage:
    if chance.random() < _SPOKEN:
        passage = list(map(spoken, passage))
    draws = [chance.random() for _ in passage]
    return [
        damaged(line, code, gaps=draw < _GAPS) if draw < _GAPS + _WRONG else line
        for line, draw in zip(passage, draws, strict=True)
    ]


def _write(path: pathlib.Path, chosen: Sequence[Passage]) -> None:
    with files.write_lines(path) as write:
        for number, passage in enumerate(chosen):
            document = f"{str(passage[0].document).partition('#')[0]}#{number}"
            for line in passage:
                write(dataclasses.replace(line, document=document).format())


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.checking.tuning_data", description=__doc__
    )
    parser.add_argument("data", type=pathlib.Path, metavar="DATA")
    parser.add_argument("output", type=pathlib.Path, help="a folder for dev.tsv and train.tsv")
    parser.add_argument("language", choices=PLANS)
    flags = parser.parse_args()
    code, plan, chance = flags.language, PLANS[flags.language], random.Random(1)
    flags.output.mkdir(parents=True, exist_ok=True)
    dev = list(passages(flags.data / "dev.tsv", plan.words))
    dev = [passage for passage in dev if sum(len(x.source.split()) for x in passage) <= _DEV_WORDS]
    _write(flags.output / "dev.tsv", chance.sample(dev, min(len(dev), _DEV_PASSAGES)))
    chosen = choose(passages(flags.data / "train.tsv", plan.words), code, chance)
    _write(flags.output / "train.tsv", [_altered(passage, code, chance) for passage in chosen])
    kinds = collections.Counter(kind_of(x, plan) for one in chosen for x in one if x.classes)
    print(", ".join(f"{kind} {kinds[kind]} of {count}" for kind, count in plan.kinds.items()))


if __name__ == "__main__":
    main()
