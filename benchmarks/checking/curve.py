"""False alarms on human translations, and the share of planted errors found, by threshold.

python -m benchmarks.checking.curve --task en-fr --gold FILE
"""

import argparse
import collections
import pathlib
import tempfile
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

import tfpronoun
from benchmarks.checking import planting
from benchmarks.checking.planting import Error, Planted
from tfpronoun.checking import THRESHOLD
from tfpronoun.core.tasks import OTHER
from tfpronoun.data.taskfile import Line, read_task_file
from tfpronoun.languages import language_of
from tfpronoun.languages.writing import finish

CURVE = (0.5, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99)


class Remembering(tfpronoun.Predictor):
    """Pronouns are hidden from the model, so most questions are the same whatever is planted."""

    def __init__(self, predictor: tfpronoun.Predictor) -> None:
        self.task, self._predictor = predictor.task, predictor
        self._answers: dict[tuple[str, tfpronoun.Example], Any] = {}

    def log_probabilities(self, examples: Sequence[tfpronoun.Example]) -> list[np.ndarray]:
        """The model's, asked once for each example."""
        return self._recall(self._predictor.log_probabilities, examples)

    def explain(self, examples: Sequence[tfpronoun.Example]) -> list[list[tfpronoun.Explanation]]:
        """The model's, asked once for each example."""
        return self._recall(self._predictor.explain, examples)

    def _recall(self, method: Callable, examples: Sequence[tfpronoun.Example]) -> list:
        keys = [(method.__name__, example) for example in examples]
        new = [key for key in dict.fromkeys(keys) if key not in self._answers]
        self._answers.update(zip(new, method([example for _, example in new]), strict=True))
        return [self._answers[key] for key in keys]


class Outcome(NamedTuple):
    """What `check` made of one text: its findings, and the one for each planted error."""

    findings: list[tfpronoun.Finding]
    errors: list[tuple[Error, tfpronoun.Finding | None]]
    fixed: list[str]
    """The lines as `--fix` writes them at the default threshold."""
    planted: Sequence[Planted]


def run(model: tfpronoun.Predictor, lines: Sequence[Line], planted: Sequence[Planted]) -> Outcome:
    """Checks the planted text as a user would, from files."""
    task = model.task
    columns = {
        "source": [finish(line.source, [], task.source_language) for line in lines],
        "target": [sentence.text for sentence in planted],
        "doc_ids": [line.document or "" for line in lines],
    }
    with tempfile.TemporaryDirectory() as folder:
        paths = {name: pathlib.Path(folder, name) for name in columns}
        for name, path in paths.items():
            path.write_text("\n".join(columns[name]) + "\n", encoding="utf-8")
        source, target, ids = paths.values()
        findings = tfpronoun.check(model, source, target, doc_ids=ids, threshold=0.3).findings
        tfpronoun.check(model, source, target, doc_ids=ids).write_fixed(f"{folder}/fixed")
        fixed = pathlib.Path(folder, "fixed").read_text("utf-8").split("\n")[:-1]
    at = {(finding.line, finding.column - 1): finding for finding in findings}
    errors = []
    for number, sentence in enumerate(planted, 1):
        words = language_of(task.target_language).split(sentence.text)
        for error in sentence.errors:
            pairs = zip(words.forms, words.spans, strict=True)
            starts = [span[0] for form, span in pairs if task.class_of(form) == error.wrong]
            errors.append((error, at.get((number, [*starts, -1][error.occurrence]))))
    return Outcome(findings, errors, fixed, planted)


def measure(model: tfpronoun.Predictor, gold: str) -> tuple[int, Outcome, dict[str, Outcome]]:
    """The number of pronouns, the outcome on the clean text, and that of each kind of error."""
    task, lines = model.task, list(read_task_file(gold, model.task))

    def outcome(swap: planting.Swap, agree: bool = False) -> Outcome:
        return run(model, lines, [planting.plant(task, line, swap, agree) for line in lines])

    planted = {"gender": outcome(planting.other_gender)}
    if task.target_language == "fr":
        planted["gender and agreement"] = outcome(planting.other_gender, agree=True)
    planted["any class"] = outcome(planting.other_class)
    pronouns = sum(label != OTHER for line in lines for label in line.classes)
    return pronouns, outcome(planting.keep), planted


def report(
    task: tfpronoun.Task, pronouns: int, clean: Outcome, planted: dict[str, Outcome]
) -> None:
    """Prints the curve as a Markdown table, and the details below it."""
    names = [f"{name} ({len(outcome.errors):,})" for name, outcome in planted.items()]
    print(f"| threshold | false alarms per 100 ({pronouns:,}) | {' | '.join(names)} |")
    print("|--:" * (len(names) + 2) + "|")
    for threshold in CURVE:
        alarms = sum(finding.confidence >= threshold for finding in clean.findings)
        cells = [f"{threshold}", f"{100 * alarms / pronouns:.1f}"]
        for outcome in planted.values():
            found = [(e, f) for e, f in outcome.errors if f and f.confidence >= threshold]
            right = sum(task.class_of(f.suggested) == e.right for e, f in found)
            shares = (100 * count / len(outcome.errors) for count in (len(found), right))
            cells.append("{:.0f}% ({:.0f}%)".format(*shares))
        print(f"| {' | '.join(cells)} |")
    print("\nIn brackets: found, and with the translator's own pronoun suggested.")
    print(f"Swapped genders found at {THRESHOLD}, by the right pronoun:")
    by_kind = collections.defaultdict(list)
    for error, finding in planted["gender"].errors:
        is_found = finding is not None and finding.confidence >= THRESHOLD
        by_kind[f"{error.source_word} as {error.right}"].append(is_found)
    for kind, hits in sorted(by_kind.items()):
        print(f"  {kind}: {100 * np.mean(hits):.0f}% of {len(hits)}")
    for name, outcome in planted.items():
        rows = zip(outcome.planted, outcome.fixed, clean.planted, strict=True)
        same = [new == own.text for old, new, own in rows if old.errors and new != old.text]
        print(f"{name}: --fix changed {len(same)} such lines, {sum(same)} to the translator's own")


def main() -> None:
    """Measures and prints the curve of one model."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="masked-lm")
    parser.add_argument("--task", required=True)
    parser.add_argument("--gold", required=True, help="a task file whose target is not lemmatised")
    flags = parser.parse_args()
    model = Remembering(tfpronoun.load(flags.model, task=flags.task))
    report(model.task, *measure(model, flags.gold))


if __name__ == "__main__":
    main()
