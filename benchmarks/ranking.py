"""How each score ranks translation systems, against the errors that people marked in them.

    python -m benchmarks.ranking REAL_ERRORS/talks-en-de [--cache FILE]

The folder's ids are `SYSTEM/DOCUMENT`, and the system `ref` is the human translation. A positive
correlation means that a score orders the systems as the marks do. Intervals resample the source's
lines, the same ones for all systems: five talks are too few to resample.
"""

import argparse
import collections
import pathlib
import tempfile
from collections.abc import Sequence

import numpy as np
from absl import logging

import tfpronoun
from benchmarks.checking import marked
from benchmarks.judge.texts import Remembering
from tfpronoun.evaluation.report import bracketed, table
from tfpronoun.evaluation.significance import interval
from tfpronoun.predictors.signature import SignaturePredictor
from tfpronoun.scoring.system import APT, FINDINGS

_SAMPLES = 2_000
_REFERENCE = "ref"


def spearman(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Along the last axis. Ties share their mean rank, and a constant gives 0."""
    a, b = (np.sign(x[..., :, None] - x[..., None, :]).sum(-1) for x in (one, other))
    return (a * b).sum(-1) / np.maximum(np.sqrt((a * a).sum(-1) * (b * b).sum(-1)), 1e-9)


def compare(
    model: tfpronoun.Predictor | str, systems: dict[str, list[marked.Row]], rows: list[marked.Row]
) -> tfpronoun.TranslationComparison:
    """`rows` are the reference's."""
    with tempfile.TemporaryDirectory() as folder:
        source, reference, ids = marked.write(rows, folder)
        paths = [pathlib.Path(folder, name) for name in systems]
        for path, own in zip(paths, systems.values(), strict=True):
            assert [row.source for row in own] == [row.source for row in rows], path.name
            path.write_text("".join(f"{row.target}\n" for row in own), encoding="utf-8")
        return tfpronoun.compare_translations(
            source, paths, reference=reference, doc_ids=ids, model=model
        )


def scores(comparison: tfpronoun.TranslationComparison) -> dict[str, np.ndarray]:
    """`[systems, lines, 2]`: each score's two sums, with the sign that makes higher worse."""
    counts = [system.by_line() for system in comparison.details]
    apt, findings = (np.array([own[key] for own in counts]) for key in (APT, FINDINGS))
    excused = apt.copy()
    for own, system in zip(excused, comparison.details, strict=True):
        for one in system.apt.outcomes if system.apt else ():
            own[one.source.line - 1, 0] += one.has_other_noun
    return {
        "APT": apt * (-1, 1),
        "APT, with other_noun as right": excused * (-1, 1),
        "findings per 100": findings,
    }


def marks(systems: Sequence[Sequence[marked.Row]]) -> dict[str, np.ndarray]:
    """`[systems, lines]`."""
    wrong = [[sum(x["wrong_subject"] for x in row.spans) for row in own] for own in systems]
    every = [[len(row.spans) for row in own] for own in systems]
    return {"wrong subjects": np.array(wrong), "all marked errors": np.array(every)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=pathlib.Path)
    parser.add_argument("--language", default="de")
    parser.add_argument("--cache", type=pathlib.Path, help="keeps the model's answers")
    flags = parser.parse_args()
    logging.set_verbosity(logging.ERROR)
    systems = collections.defaultdict(list)
    for row in marked.read(flags.folder, flags.language):
        systems[row.document.partition("/")[0]].append(row)
    reference = systems.pop(_REFERENCE)
    model = tfpronoun.load(f"masked-lm-{flags.language}")
    assert isinstance(model, SignaturePredictor)
    model = Remembering(model, flags.cache) if flags.cache else model
    comparison, counted = compare(model, systems, reference), marks(list(systems.values()))

    rows = [["system", *counted, "APT", "different", "other_noun", "findings per 100", "checked"]]
    for n, one in enumerate(comparison.systems):
        cells = [*(x[n].sum() for x in counted.values()), f"{one.apt:.1f}"]
        cells += [(one.cases or {})["different"], one.other_noun, f"{one.findings_per_100:.1f}"]
        rows.append([one.name, *map(str, cells), str(one.checked)])
    print(table(rows), end="\n\n")

    lines, random = len(reference), np.random.default_rng(1)
    draws = random.multinomial(lines, np.full(lines, 1 / lines), _SAMPLES)
    weights = np.vstack([np.ones(lines), draws])  # The first row is the set itself.
    rows = [["Spearman's ρ [95%]", *counted]]
    for name, counts in scores(comparison).items():
        values = (weights @ counts[..., 0].T) / (weights @ counts[..., 1].T)
        found = [spearman(values, weights @ own.T) for own in counted.values()]
        rows.append([name, *(bracketed(x[0], interval(x[1:]), "+.2f") for x in found)])
    print(table(rows), end="\n\n")

    halves = random.integers(2, size=(_SAMPLES, lines))
    for name, own in counted.items():
        agreement = spearman(halves @ own.T, (1 - halves) @ own.T).mean()
        print(f"{name}: {own.sum():,}; mean ρ between random halves of the lines {agreement:+.2f}")
    print(f"{comparison.systems[0].source_pronouns} source pronouns in {lines} lines")
    print(comparison.systems[0].signature)


if __name__ == "__main__":
    main()
