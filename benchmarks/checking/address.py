"""The recall and the false alarms of the rule `address`, on real text. It needs no model.

    python -m benchmarks.checking.address --errors REAL_ERRORS --corpora CORPORA [--show]

REAL_ERRORS has talks-en-de/ and products-en-fr/: machine output, with the spans that people marked.
CORPORA has human translations, under en-de/ and en-fr/. Each folder holds text.en.gz, text.LANG.gz
and doc-ids.gz. The rule was tuned on talks 1 and 4, on the first 2,500 lines of the products, and
on the first lines of the corpora, whose last lines are measured here.
"""

import argparse
import collections
import pathlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from absl import logging

import tfpronoun
from benchmarks.checking import marked
from benchmarks.checking.marked import Row, covers, read, share
from tfpronoun.languages import language_of

HUMAN = {
    "talks": ("en-de/ted-attituted", "en-fr/ted-qi2018"),
    "news": ("en-de/news-wmt", "en-fr/newstest"),
    "dialogues": ("en-de/chat-bcontrast", "en-de/chat-wmt24", "en-fr/diabla"),
    "fiction": ("en-fr/fiction",),
}
THRESHOLD = 0.5
_HUMAN_LINES = 3_500


class NoModel(tfpronoun.Predictor):
    """The rule reads only the task's languages."""

    def __init__(self, language: str) -> None:
        self.task = tfpronoun.load_task(f"en-{language}")

    def log_probabilities(self, examples: Sequence[tfpronoun.Example]) -> list[np.ndarray]:
        raise AssertionError("the rule address asks no model")


def check(rows: Sequence[Row], language: str, address: str | None = None) -> tfpronoun.Review:
    return marked.check(
        NoModel(language), rows, rules="address", address=address, threshold=THRESHOLD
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
    inside = [(f.source, any(covers(s, f) for s in rows[f.line - 1].spans)) for f in findings]
    print(f"| {name} | {address or '–'} | {share(found)} | {share(inside)} |", flush=True)
    outside = [f for f, (_, is_marked) in zip(findings, inside, strict=True) if not is_marked]
    return [] if address else show(name, rows, outside)


def human(name: str, rows: Sequence[Row], language: str) -> list[str]:
    """Prints one row of the table, and gives its findings."""
    review = check(rows, language)
    forms, count = review.pronouns + len(review.unchecked), len(review.findings)
    rate = 100 * count / max(1, forms)
    print(f"| {name} | {forms:,} | {review.pronouns:,} | {count} | {rate:.1f} |", flush=True)
    return show(name, rows, review.findings)


def _is_for_tuning(row: marked.Row, language: str) -> bool:
    """German talks 1 and 4, and the first half of the French products. The rest is held out."""
    return row.document.endswith((".1", ".4")) if language == "de" else row.number <= 2_500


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
    shown = []
    print("| machine output | `--address` | marked errors found | findings in a marked span |")
    print("|---|---|--:|--:|")
    for name, rows, language in (
        ("German talks", by_machine, "de"),
        ("French products", products, "fr"),
    ):
        for part, wanted in (("tuning", True), ("held out", False)):
            own = [row for row in rows if _is_for_tuning(row, language) == wanted]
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
