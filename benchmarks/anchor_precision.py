"""The precision of `prepare`'s rules on 100 model-labelled cases each, from held-out talks.

Also gives each rule's recall against spaCy's parser and, for es-en, the precision of the parser's
verbs and of the classes that the rule for English subjects gives them. CORPORA holds
PAIR/ted-iwslt/{text.LANG.gz,doc-ids.gz}.

A row of the labels is: language, the corpus's line from 1, the token's index from 0, `yes` or `no`,
and for a verb of the parser's the class that the English sentence calls for. `yes` means a subject
or, in Spanish, a finite third-person verb whose subject is dropped or a personal pronoun.
Impersonal verbs, polite imperatives and verbs whose subject is a later clause count; a first-person
`tenía` and a verb whose subject is a relative pronoun do not. A language model gave all the labels.
"""

import argparse
import hashlib
import pathlib
import re
from collections.abc import Iterable
from typing import NamedTuple

from tfpronoun.core.errors import InputError
from tfpronoun.core.io import files, storage
from tfpronoun.core.process import command
from tfpronoun.core.tasks import OTHER, Task
from tfpronoun.data.preparation import parsing
from tfpronoun.data.preparation.anchors import Finder
from tfpronoun.data.preparation.finders import RULE, choose_finder
from tfpronoun.data.preparation.tokenise import Tokeniser
from tfpronoun.data.taskfile import read_task_file
from tfpronoun.data.tasks import load_task
from tfpronoun.languages import language_of

SIZE, SEED = 100, 1
LABELS = pathlib.Path(__file__).with_name("anchor_labels.tsv")
HELD_OUT = {
    "en-fr": ("en-fr", ""),
    "de-en": ("en-de", "tst201[12]-"),
    "fr-en": ("en-fr", ""),
    "es-en": ("es-en", "tst201[12]-"),
}
"""Each task's folder of corpora, and how the ids of its test talks start."""

Case = tuple[int, int]
"""A line's number and a token's index."""


class Label(NamedTuple):
    """Whether a case is a true anchor, and for a verb the class that it calls for."""

    is_anchor: bool
    name: str | None


class Talks:
    """A task's held-out sentences by line number: the source tokenised, the target as it is."""

    def __init__(self, corpora: str, task: Task) -> None:
        pair, ids = HELD_OUT[task.name]
        names = (f"text.{task.source_language}.gz", f"text.{task.target_language}.gz", "doc-ids.gz")
        rows = files.read_parallel([storage.join(corpora, pair, "ted-iwslt", n) for n in names])
        kept = {n: row for n, row in rows if re.match(ids, row[2])}
        tokenise = Tokeniser(task.source_language)
        self.sources = {n: tokenise(row[0]) for n, row in kept.items()}
        self.targets = {n: row[1] for n, row in kept.items()}

    def cases(self, find: Finder) -> set[Case]:
        """Every anchor that the finder gives."""
        found = zip(self.sources, find(list(self.sources.values())), strict=True)
        return {(n, anchor.position) for n, anchors in found for anchor in anchors}

    def show(self, case: Case, with_target: bool) -> str:
        """A row for labelling, with the token marked."""
        n, index = case
        words = (f"[[{word}]]" if i == index else word for i, word in enumerate(self.sources[n]))
        return f"{n}\t{index}\t{' '.join(words)}" + f"\t{self.targets[n]}" * with_target

    def classes(self, prepared: str, task: Task) -> dict[Case, str]:
        """The classes in a task file of the same talks."""
        lines = list(read_task_file(prepared, task))
        if [line.source.split() for line in lines] != list(self.sources.values()):
            raise InputError("these are other sentences; give those of tst2011 and 2012", prepared)
        return {
            (n, int(i)): name
            for n, line in zip(self.sources, lines, strict=True)
            for i, name in zip(
                re.findall(r"\bREPLACE_(\d+)", line.target), line.classes, strict=True
            )
        }


def draw(cases: Iterable[Case]) -> list[Case]:
    """Ranks by a hash, so that a changed rule keeps most of its sample and of its labels."""
    ranked = sorted(cases, key=lambda case: hashlib.sha256(f"{SEED} {case}".encode()).digest())
    return sorted(ranked[:SIZE])


def labels_of(language: str, sample: list[Case]) -> dict[Case, Label]:
    """Refuses a sample in which a case has no label."""
    rows = (line.split("\t") for line in files.read_lines(LABELS))
    labels = {
        (int(row[1]), int(row[2])): Label(row[3] == "yes", row[4] if row[4:] else None)
        for row in rows
        if row[0] == language
    }
    if missing := set(sample) - labels.keys():
        raise InputError(f"{len(missing)} cases have no label; --show prints the sample", LABELS)
    return {case: labels[case] for case in sample}


def share(hits: Iterable[bool]) -> str:
    """`3 of 4 (75%)`."""
    counted = list(hits)
    return f"{sum(counted):,} of {len(counted):,} ({sum(counted) / max(1, len(counted)):.0%})"


def report_classes(labels: dict[Case, Label], given: dict[Case, str]) -> None:
    """Prints how often es-en's prepared class is the labelled one."""
    true = [case for case, label in labels.items() if label.is_anchor]
    if any(case not in given or labels[case].name is None for case in true):
        raise InputError("the file or the labels are from another parser; prepare or label again")
    right = {case: given[case] == labels[case].name for case in true}
    print(f"es class, of the true verbs: {share(right.values())}")
    print(f"  where it is a pronoun: {share(right[c] for c in true if given[c] != OTHER)}")
    print(f"  where it is {OTHER}: {share(right[c] for c in true if given[c] == OTHER)}")
    false = [case for case in labels if case not in right]
    print(f"es false verbs with {OTHER}: {share(given.get(case) == OTHER for case in false)}")
    print(f"es verb and class both right: {share(right.get(case, False) for case in labels)}")


def add_flags(parser: argparse.ArgumentParser) -> None:
    """The corpora, the tasks, and what to print."""
    parser.add_argument("--corpora", required=True, metavar="CORPORA")
    parser.add_argument("--task", nargs="+", choices=list(HELD_OUT), default=list(HELD_OUT))
    parser.add_argument("--prepared", metavar="F", help="es-en's test.tsv, to judge its classes")
    parser.add_argument("--show", choices=[RULE, "parser"], help="only print that one's sample")


def run(flags: argparse.Namespace) -> None:
    """Prints each task's figures, or its sample."""
    for task in map(load_task, flags.task):
        language, talks = task.source_language, Talks(flags.corpora, task)
        pipeline = parsing.installed_parser(language)
        if flags.show:
            name = RULE if flags.show == RULE else pipeline or language_of(language).parser_name()
            for case in draw(talks.cases(choose_finder(task, name))):
                print(f"{language}\t{talks.show(case, task.dropped_subjects)}")
            continue
        ruled = talks.cases(choose_finder(task, RULE))
        labels = labels_of(language, draw(ruled))
        print(f"{language} rule, precision: {share(x.is_anchor for x in labels.values())}")
        if sure := language_of(language).always_subjects & set(task.source_words):
            doubtful = [(n, i) for n, i in labels if talks.sources[n][i].lower() not in sure]
            right = share(labels[case].is_anchor for case in doubtful)
            print(f"  without {' and '.join(sorted(sure))}: {right}")
        if pipeline is None:
            print(f"{language}: no spaCy pipeline is installed, so there is no recall")
            continue
        parsed = talks.cases(choose_finder(task, pipeline))
        print(f"{language} rule, recall against {pipeline}: {share(c in ruled for c in parsed)}")
        if task.dropped_subjects:
            labels = labels_of(language, draw(parsed))
            print(f"{language} parser, precision: {share(x.is_anchor for x in labels.values())}")
            if flags.prepared:
                report_classes(labels, talks.classes(flags.prepared, task))


if __name__ == "__main__":
    command.run("anchor_precision.py", __doc__, add_flags, run)
