"""How many wrong pronouns does `check` find and fix, and how many right ones does it break?

    python -m benchmarks.checking.modern --errors REAL_ERRORS [--model M]

REAL_ERRORS has modern-en-fr/ and modern-en-de/, the labelled output of current translation systems,
and human-po/, catalogues that people translated. Every finding in those counts as a false one.
"""

import argparse
import json
import pathlib
from collections.abc import Sequence

from absl import logging

import tfpronoun
from benchmarks.checking import marked
from tfpronoun.artifacts import names
from tfpronoun.core.io import files

# Which findings each column counts, by their obstacle.
COLUMNS = {
    "reported": lambda obstacle: True,
    "--fix": lambda obstacle: obstacle is None,
    "--fix --unsafe-fixes": lambda obstacle: obstacle in (None, "unsure"),
}


def row(name: str, pronouns: Sequence[tuple[str, tfpronoun.Finding | None]]) -> None:
    """Prints the share of the pronouns, each with its source sentence, that has such a finding."""
    cells = (
        marked.share([(source, bool(one and counts(one.obstacle))) for source, one in pronouns])
        for counts in COLUMNS.values()
    )
    print("|", " | ".join([name, *cells]), "|", flush=True)


def machine(predictor: tfpronoun.Predictor, folder: pathlib.Path, language: str) -> None:
    lines = marked.read(folder, language)
    found = {(f.line, f.column - 1): f for f in marked.check(predictor, lines).findings}
    labels = [json.loads(line) for line in files.read_lines(folder / "labels.jsonl.gz")]
    groups: dict[str, list[tuple[str, tfpronoun.Finding | None]]] = {}
    for label in labels:
        finding = found.pop((label["line"], label["start"]), None)
        if label["verdict"] == "wrong" and finding:
            is_right = finding.suggested.lower() == label["right"].lower()
            finding = finding if is_right else None
        if label["verdict"] != "unsure":
            kind = f"{label['verdict']} {'subjects' if label['role'] == 'subject' else 'objects'}"
            groups.setdefault(kind, []).append((lines[label["line"] - 1].source, finding))
    for kind, pronouns in sorted(groups.items()):
        row(f"{folder.name}, {kind}", pronouns)
    others = [f.obstacle for f in found.values() if f.rule != "address"]
    counts = (str(sum(map(counts, others))) for counts in COLUMNS.values())
    print("|", " | ".join([f"{folder.name}, words without a label", *counts]), "|", flush=True)


def human(predictor: tfpronoun.Predictor, path: pathlib.Path) -> None:
    review = tfpronoun.check(predictor, path)
    judged = tfpronoun.check(predictor, path, rules="address").pronouns
    found = [f.obstacle for f in review.findings if f.rule != "address"]
    cells = (f"{sum(map(own, found))} of {review.pronouns - judged}" for own in COLUMNS.values())
    print("|", " | ".join([path.name, *cells]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--errors", type=pathlib.Path, required=True)
    parser.add_argument("--model", help="(default: that of check)")
    parser.add_argument("--languages", nargs="+", choices=("fr", "de"), default=["fr", "de"])
    flags = parser.parse_args()
    logging.set_verbosity(logging.ERROR)
    print("| |", " | ".join(COLUMNS), "|")
    for language in flags.languages:
        task = tfpronoun.load_task(f"en-{language}")
        model, task = (flags.model, task) if flags.model else names.default_model(task)
        predictor = tfpronoun.load(model, task=task)
        machine(predictor, flags.errors / f"modern-en-{language}", language)
        human(predictor, flags.errors / "human-po" / f"gnome-help.{language}.po.gz")


if __name__ == "__main__":
    main()
