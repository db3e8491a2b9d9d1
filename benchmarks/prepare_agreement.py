"""How often `prepare` gives a pronoun the class that an official file gives it.

Rebuilds the translations from columns 2 and 4 of the gold file and prepares them afresh, aligned
together with the corpora of --source and --target. The gold alignments are never used.
"""

import argparse
import collections
import itertools
import re
import tempfile

from tfpronoun.core.errors import InputError
from tfpronoun.core.io import files, storage
from tfpronoun.core.process import command
from tfpronoun.data.preparation.prepare import prepare
from tfpronoun.data.taskfile import Line, read_task_file
from tfpronoun.data.tasks import load_task


def add_flags(parser: argparse.ArgumentParser) -> None:
    """The gold file, and more text for the aligner."""
    parser.add_argument("--task", default="en-fr-2015")
    parser.add_argument("--gold", required=True, help="an official file with inflected targets")
    for flag in ("--source", "--target"):
        parser.add_argument(flag, nargs="+", action="extend", default=[], metavar="F")


def classes_by_pronoun(line: Line) -> dict[str, str]:
    """Keyed by source index, since two files may order their placeholders differently."""
    return dict(zip(re.findall(r"\bREPLACE_([0-9]+)", line.target), line.classes, strict=True))


def run(flags: argparse.Namespace) -> None:
    """Prints the agreement of each class."""
    task = load_task(flags.task)
    gold = list(read_task_file(flags.gold, task, quiet=True))
    if not any(line.classes for line in gold):
        raise InputError("there is no placeholder to compare; give a labelled file", flags.gold)
    with tempfile.TemporaryDirectory() as folder:
        source, target, output = (storage.join(folder, n) for n in ("gold.en", "gold.fr", "out"))
        with files.write_lines(source) as write_source, files.write_lines(target) as write_target:
            for line in gold:
                write_source(line.source)
                write_target(line.plain_target())
        prepare(
            task=task, source=[source, *flags.source], target=[target, *flags.target], output=output
        )
        fresh = list(itertools.islice(read_task_file(output, task), len(gold)))

    total = collections.Counter(name for line in gold for name in line.classes)
    agreed: collections.Counter[str] = collections.Counter()
    for official, ours in zip(gold, fresh, strict=True):
        found = classes_by_pronoun(ours)
        agreed.update(c for i, c in classes_by_pronoun(official).items() if found.get(i) == c)
    for name in task.classes:
        print(f"{name:<8}{agreed[name]:>5} of {total[name]}")
    share = agreed.total() / total.total()
    print(f"{agreed.total()} of {total.total()} classes agree ({share:.1%})")
    print(f"prepare placed {sum(line.placeholders for line in fresh)} placeholders")


if __name__ == "__main__":
    command.run("prepare_agreement.py", __doc__, add_flags, run)
