"""The recall and the false alarms of the rule `address`, on real text. It needs no model.

    python -m benchmarks.checking.address --errors REAL_ERRORS --corpora CORPORA [--show]

REAL_ERRORS has talks-en-de/ and products-en-fr/: machine output, with the spans that people marked.
CORPORA has human translations, under en-de/ and en-fr/. Each folder holds text.en.gz, text.LANG.gz
and doc-ids.gz. The rule was tuned on talks 1 and 4, on the first 2,500 lines of the products, and
on the first lines of the corpora, whose last lines are measured here.
"""

import argparse
import collections
import json
import pathlib
import tempfile
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from absl import logging

import tfpronoun
from tfpronoun.io import files
from tfpronoun.languages import language_of

HUMAN = {
    "talks": ("en-de/ted-attituted", "en-fr/ted-qi2018"),
    "news": ("en-de/news-wmt", "en-fr/newstest"),
    "dialogues": ("en-de/chat-bcontrast", "en-de/chat-wmt24", "en-fr/diabla"),
    "fiction": ("en-fr/fiction",),
}
THRESHOLD = 0.5
_HUMAN_LINES, _TUNING_PRODUCTS, _SAMPLES = 3_500, 2_500, 2_000


class Row(NamedTuple):
    """One line, with the spans that people marked in it."""

    number: int
    source: str
    target: str
    document: str
    spans: Sequence[dict[str, Any]]


class NoModel(tfpronoun.Predictor):
    """The rule reads only the task's languages."""

    def __init__(self, language: str) -> None:
        self.task = tfpronoun.load_task(f"en-{language}")

    def log_probabilities(self, examples: Sequence[tfpronoun.Example]) -> list[np.ndarray]:
        raise AssertionError("the rule address asks no model")


def read(folder: pathlib.Path, language: str) -> list[Row]:
    spans = collections.defaultdict(list)
    if (errors := folder / "errors.jsonl.gz").exists():
        for span in map(json.loads, files.read_lines(errors)):
            spans[span["line"]].append(span)
    names = ("text.en.gz", f"text.{language}.gz", "doc-ids.gz")
    lines = zip(*(files.read_lines(folder / name) for name in names), strict=True)
    return [Row(n, one, other, name, spans[n]) for n, (one, other, name) in enumerate(lines, 1)]


def check(rows: Sequence[Row], language: str, address: str | None = None) -> tfpronoun.Review:
    with tempfile.TemporaryDirectory() as folder:
        source, target, ids = (pathlib.Path(folder, name) for name in ("en", language, "ids"))
        for column, path in enumerate((source, target, ids), 1):
            path.write_text("".join(f"{row[column]}\n" for row in rows), encoding="utf-8")
        options: dict[str, Any] = {"rules": "address", "address": address, "threshold": THRESHOLD}
        return tfpronoun.check(NoModel(language), source, target, doc_ids=ids, **options)


def share(hits: Sequence[tuple[str, bool]]) -> str:
    """With a 95% interval over the source sentences, since one error recurs in many systems."""
    if not hits:
        return "–"
    groups = collections.defaultdict(list)
    for source, is_hit in hits:
        groups[source].append(is_hit)
    sums = np.array([(sum(own), len(own)) for own in groups.values()])
    draws = sums[np.random.default_rng(1).integers(len(sums), size=(_SAMPLES, len(sums)))].sum(1)
    low, high = np.percentile(100 * draws[:, 0] / draws[:, 1], [2.5, 97.5])
    count, total = sums.sum(0)
    return f"{count} of {total}, {100 * count / total:.0f}% [{low:.0f}, {high:.0f}]"


def covers(span: dict[str, Any], finding: tfpronoun.Finding) -> bool:
    return bool(
        span["start"] < finding.column - 1 + len(finding.found) and finding.column <= span["end"]
    )


def is_address_error(row: Row, span: dict[str, Any], language: str) -> bool:
    """Every German span of register counts. The French ones are mostly about other words."""
    words = language_of(language).split(row.target[span["start"] : span["end"]]).forms
    has_form = not {"tu", "te", "t'", "toi", "ton", "ta", "tes", "vous"}.isdisjoint(words)
    return "Register" in span["category"] and (language == "de" or has_form)


def show(name: str, rows: Sequence[Row], findings: Sequence[tfpronoun.Finding]) -> list[str]:
    return [
        f"{name}, line {rows[f.line - 1].number}: {f.found} ({f.confidence}): {f.target}"
        for f in findings
    ]


def machine(name: str, rows: Sequence[Row], language: str, address: str | None) -> list[str]:
    """Prints one row of the table, and gives the findings outside every span."""
    findings = check(rows, language, address).findings
    by_line = collections.defaultdict(list)
    for finding in findings:
        by_line[finding.line].append(finding)
    found = [
        (row.source, any(covers(span, finding) for finding in by_line[n]))
        for n, row in enumerate(rows, 1)
        for span in row.spans
        if is_address_error(row, span, language)
    ]
    marked = [(f.source, any(covers(s, f) for s in rows[f.line - 1].spans)) for f in findings]
    print(f"| {name} | {address or '–'} | {share(found)} | {share(marked)} |", flush=True)
    outside = [f for f, (_, is_marked) in zip(findings, marked, strict=True) if not is_marked]
    return [] if address else show(name, rows, outside)


def human(name: str, rows: Sequence[Row], language: str) -> list[str]:
    """Prints one row of the table, and gives its findings."""
    review = check(rows, language)
    forms, count = review.pronouns + len(review.unchecked), len(review.findings)
    rate = 100 * count / max(1, forms)
    print(f"| {name} | {forms:,} | {review.pronouns:,} | {count} | {rate:.1f} |", flush=True)
    return show(name, rows, review.findings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--errors", type=pathlib.Path, required=True)
    parser.add_argument("--corpora", type=pathlib.Path, required=True)
    parser.add_argument("--show", action="store_true", help="list the findings in no marked span")
    flags = parser.parse_args()
    logging.set_verbosity(logging.ERROR)
    talks, products = (
        read(flags.errors / "talks-en-de", "de"),
        read(flags.errors / "products-en-fr", "fr"),
    )
    by_machine = [row for row in talks if not row.document.startswith("ref")]
    parts: list[tuple[str, list[Row], str, Callable[[Row], bool]]] = [
        ("German talks", by_machine, "de", lambda row: row.document.endswith((".1", ".4"))),
        ("French products", products, "fr", lambda row: row.number <= _TUNING_PRODUCTS),
    ]
    shown = []
    print("| machine output | `--address` | marked errors found | findings in a marked span |")
    print("|---|---|--:|--:|")
    for name, rows, language, is_tuning in parts:
        for part, wanted in (("tuning", True), ("held out", False)):
            own = [row for row in rows if is_tuning(row) == wanted]
            for address in (None, "formal") if language == "de" else (None,):
                shown += machine(f"{name}, {part}", own, language, address)
    print("\n| human translation | forms of address | judged | findings | per 100 forms |")
    print("|---|--:|--:|--:|--:|")
    shown += human("the talks' reference", [r for r in talks if r.document.startswith("ref")], "de")
    for kind, corpora in HUMAN.items():
        for corpus in corpora:
            rows = read(flags.corpora / corpus, corpus[3:5])[-_HUMAN_LINES:]
            shown += human(f"{kind}, `{corpus}`", rows, corpus[3:5])
    if flags.show:
        print("", *shown, sep="\n")


if __name__ == "__main__":
    main()
