"""Makes a file for the pointer from a human translation, where a noun has its pronoun's gender.

python -m benchmarks.judge.parallel --task en-de --input train.tsv --corpora 'europarl|chat' \
    --count er=350 sie=400 es=400 --output de.jsonl

It takes the pronouns that have a noun of the right gender in view, and one of the wrong gender.
"""

import argparse
import collections
import functools
import json
import pathlib
import random
import re
from collections.abc import Iterator, Sequence
from typing import Any

import tfpronoun
from tfpronoun.core.io import files
from tfpronoun.core.markup import unescape
from tfpronoun.data.taskfile import Line, read_task_file
from tfpronoun.languages import language_of
from tfpronoun.languages.en import nouns as english
from tfpronoun.languages.nouns import Nouns
from tfpronoun.languages.writing import detokenize

_BEFORE, _MOST_WORDS = 2, 70
_PRONOUN, _UNKNOWN = 0.3, 0.1
"""The weights of an earlier pronoun of the same class, and of a word whose gender is unknown."""
_NO_NOUN = {"il": 0.2, "es": 0.3}
"""The weight of no noun. Passages with a fitting noun are chosen, so it is seldom the answer."""
_SHORT = 28


@functools.lru_cache(8)
def genders(line: Line, language: str) -> dict[int, tuple[bool, dict[str, float]]]:
    """For each source word that is aligned to a noun of the dictionary: its number and gender."""
    rules, source, found = language_of(language), line.source.split(), {}
    nouns, words = rules.nouns, rules.split(line.target)
    assert nouns
    ends = {end: k for k, (_, end) in enumerate(words.spans)}
    tokens = [ends.get(match.end()) for match in re.finditer(r"\S+", line.target)]
    for i, j in (map(int, link.split("-")) for link in line.alignments.split()):
        k, word = tokens[j], source[i].lower()
        if k is not None and english.may_be_noun(word) and nouns.may_be_noun(words, k):
            form = nouns.form(words, k, english.is_plural(word))
            if nouns.dictionary.look_up(form.singular) or form.is_plural:
                found[i] = form.is_plural, nouns.genders_of(form, 0)
    return found


def passage(lines: Sequence[Line], nouns: Nouns, language: str, at: int, label: str) -> Any:
    """None unless both a right noun and a wrong one stand before the source word `at`."""
    is_plural, gender = lines[-1].source.split()[at].lower() == "they", nouns.subjects[label]
    texts = [detokenize(unescape(line.source), "en") for line in lines]
    fits, rivals, places = [], 0, []
    for n, (line, text) in enumerate(zip(lines, texts, strict=True)):
        known, places = genders(line, language), list(_characters(line.source, text))
        same = {i for i, name in _pronouns(line) if name == label}
        for i, word in list(enumerate(line.source.split()))[: at if n == len(lines) - 1 else None]:
            if i in known:
                weight = known[i][1].get(gender, 0.0) * (known[i][0] == is_plural)
                rivals += not weight and known[i][0] == is_plural
            else:
                weight = _PRONOUN * (i in same) or _UNKNOWN * english.may_be_noun(word.lower())
            fits += [[n, places[i], weight]] if weight else []
    if not rivals or not any(weight == 1 for *_, weight in fits):
        return None
    pronoun = {"at": [len(lines) - 1, places[at]], "fits": fits}
    return {"sentences": texts, "pronouns": [pronoun | {"no_noun": _NO_NOUN.get(label, 0.0)}]}


def _pronouns(line: Line) -> Iterator[tuple[int, str]]:
    return zip(map(int, re.findall(r"REPLACE_(\d+)", line.target)), line.classes, strict=True)


def _characters(tokenised: str, text: str) -> Iterator[int]:
    at = 0
    for token in unescape(tokenised).split():
        yield (at := max(at, text.find(token, at)))
        at += len(token)


def stretches(flags: argparse.Namespace, task: tfpronoun.Task) -> Iterator[list[Line]]:
    """Each line that has a pronoun, after up to two of its document."""
    recent: list[Line] = []
    for line in read_task_file(flags.input, task):
        recent = [*(x for x in recent[-_BEFORE:] if x.document == line.document), line]
        if line.classes and re.match(flags.corpora, line.document or ""):
            fitting = (recent[k:] for k in range(max(1, len(recent) - 1)))
            short = (x for x in fitting if sum(y.source.count(" ") for y in x) < _MOST_WORDS)
            yield from [own] if (own := next(short, None)) else []


def new_topics(passages: Sequence[Any], count: int) -> Iterator[Any]:
    """Short passages, each after an unrelated one with the same pronoun."""
    short, chance = collections.defaultdict(list), random.Random(1)
    for one in passages:
        (pronoun,) = one["pronouns"]
        first = max(n for n, _, weight in pronoun["fits"] if weight == 1)
        if " ".join(one["sentences"][first:]).count(" ") < _SHORT:
            word = one["sentences"][-1][pronoun["at"][1] :][:2].lower()
            short[word].append((one["sentences"][first:], first, pronoun))
    for word in chance.choices(sorted(short), k=count):
        (before, _, _), (own, first, pronoun) = chance.sample(short[word], 2)
        shift = len(before) - first
        fits = [[n + shift, *rest] for n, *rest in pronoun["fits"] if n >= first]
        at = [pronoun["at"][0] + shift, pronoun["at"][1]]
        yield {"sentences": before + own, "pronouns": [pronoun | {"at": at, "fits": fits}]}


def letters(text: str) -> str:
    return re.sub(r"\W", "", unescape(text).lower())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", required=True)
    parser.add_argument("--input", required=True, help="a task file from `prepare`")
    parser.add_argument("--corpora", default="", help="a pattern for the start of a document's id")
    parser.add_argument("--count", nargs="+", required=True, metavar="CLASS=N")
    parser.add_argument("--new-topics", type=int, default=0, help="so many pairs of passages")
    parser.add_argument("--without", nargs="*", default=[], help="English text that is scored")
    parser.add_argument("--output", type=pathlib.Path, required=True)
    flags = parser.parse_args()
    task, kept = tfpronoun.load_task(flags.task), []
    nouns = language_of(task.target_language).nouns
    assert nouns
    wanted = collections.Counter({x.split("=")[0]: int(x.split("=")[1]) for x in flags.count})
    scored = {letters(line) for path in flags.without for line in files.read_lines(path)}
    found = list(stretches(flags, task))
    random.Random(1).shuffle(found)
    found.sort(
        key=lambda lines: "europarl" in (lines[0].document or "")
    )  # It would drown the rest.
    for lines in found:
        for at, label in _pronouns(lines[-1]):
            is_it = lines[-1].source.split()[at].lower() == "it"
            if wanted[label] > 0 and (is_it or nouns.plural_has_gender):
                own = passage(lines, nouns, task.target_language, at, label)
                if own and not scored & {letters(line.source) for line in lines}:
                    kept.append(own)
                    wanted[label] -= 1
    kept += list(new_topics(kept, flags.new_topics))
    flags.output.write_text("".join(json.dumps(one) + "\n" for one in kept), encoding="utf-8")
    print(f"{len(kept):,} pronouns; too few of {dict(+wanted) or 'no class'}")


if __name__ == "__main__":
    main()
