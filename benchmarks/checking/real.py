"""How many of the errors that people marked in machine translations does `check` find?

    python -m benchmarks.checking.real --errors REAL_ERRORS --corpora CORPORA [--model M] [--show]

REAL_ERRORS has talks-en-de/ and products-en-fr/. Their held-out parts are read, or with --tuning
the others. False alarms are counted on the first lines of CORPORA's `ted-iwslt`.
"""

import argparse
import collections
import pathlib
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from absl import logging

import tfpronoun
from benchmarks.checking import marked
from benchmarks.checking.marked import Row, covers, share
from tfpronoun.artifacts import names
from tfpronoun.checking import antecedents
from tfpronoun.xlmr.encoder import Encoder, Rows

FOLDERS = {"fr": "products-en-fr", "de": "talks-en-de"}
_OBJECT = re.compile(r"ihn|ihm|(sein|ihr)(e[mnrs]?)?|(?<=-)l(e|a|es)\b")


def remember(encoder: Encoder) -> None:
    """Fourteen systems translate one text, which then need be read only once."""
    compute = encoder.states_at
    known: dict[tuple[int, ...], list[np.ndarray]] = {}

    def states_at(
        rows: Rows, depths: Sequence[int], tuned: bool = True, at: Rows | None = None
    ) -> list[list[np.ndarray]]:
        if tuned or at is not None:
            return compute(rows, depths, tuned, at)
        keys = [(*row, -1, *depths) for row in rows]
        new = {key: row for key, row in zip(keys, rows, strict=True) if key not in known}
        for key, *states in zip(new, *compute(list(new.values()), depths, tuned), strict=True):
            known[key] = states
        return [[known[key][index] for key in keys] for index in range(len(depths))]

    encoder.states_at = states_at  # type: ignore[method-assign]


def is_wrong_object(row: Row, span: dict[str, Any]) -> bool:
    """A span of one word that can only be an object or a possessive, where the source has one."""
    word = _OBJECT.match(row.target, span["start"])
    is_whole = word is not None and word[0] == span["text"].strip()
    return is_whole and re.search(r"(?i)\b(it|its|them)\b", row.source) is not None


def machine(name: str, rows: Sequence[Row], findings: Sequence[tfpronoun.Finding]) -> list[str]:
    """Prints the figures, and gives each finding and miss for reading."""
    by_line = collections.defaultdict(list)
    for finding in findings:
        by_line[finding.line].append(finding)
    spans = [
        (row, span, any(covers(span, finding) for finding in by_line[n]))
        for n, row in enumerate(rows, 1)
        for span in row.spans
    ]
    subjects = [(row.source, hit) for row, span, hit in spans if span["wrong_subject"]]
    objects = [(row.source, hit) for row, span, hit in spans if is_wrong_object(row, span)]
    inside = {f: any(covers(span, f) for span in rows[f.line - 1].spans) for f in findings}
    print(f"{name}: wrong subjects found {share(subjects)}; wrong objects {share(objects)}")
    kinds = {
        "all": list(findings),
        **{rule: [f for f in findings if f.rule == rule] for rule in ("subject", "object")},
        "under 0.7": [f for f in findings if f.confidence < 0.7],
        "from 0.7": [f for f in findings if f.confidence >= 0.7],
    }
    for kind, own in kinds.items():
        print(f"  findings in a marked span, {kind}: {share([(f.source, inside[f]) for f in own])}")
    print(f"  left to the reviewer: {sum(f.obstacle is not None for f in findings)}", flush=True)
    shown = [f"{'MARKED' if inside[f] else 'UNMARKED'} {f.to_json()}" for f in findings]
    return shown + [
        f"MISSED line {row.number}, column {span['start'] + 1}: {row.target}"
        for row, span, hit in spans
        if span["wrong_subject"] and not hit
    ]


def human(name: str, review: tfpronoun.Review) -> list[str]:
    """Prints the findings per 100 pronouns, with Wilson's 95% interval."""
    count, total, z = len(review.findings), max(1, review.pronouns), 1.96
    middle, half = count + z**2 / 2, z * (count * (total - count) / total + z**2 / 4) ** 0.5
    low, high = (100 * (middle + sign * half) / (total + z**2) for sign in (-1, 1))
    rules = dict(collections.Counter(finding.rule for finding in review.findings))
    rate = f"{100 * count / total:.1f} per 100 [{low:.1f}, {high:.1f}]"
    print(f"{name}: {count} findings in {total} pronouns, {rate}; by rule {rules}", flush=True)
    return [f"HUMAN {finding.to_json()}" for finding in review.findings]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--errors", type=pathlib.Path, required=True)
    parser.add_argument("--corpora", type=pathlib.Path, required=True)
    parser.add_argument("--model", help="(default: that of check)")
    parser.add_argument("--languages", nargs="+", choices=FOLDERS, default=list(FOLDERS))
    parser.add_argument("--human-lines", type=int, default=2_000)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--show", action="store_true", help="list the findings and the misses")
    flags = parser.parse_args()
    logging.set_verbosity(logging.ERROR)
    shown = []
    for language in flags.languages:
        task = tfpronoun.load_task(f"en-{language}")
        model, task = (flags.model, task) if flags.model else names.default_model(task)
        predictor = tfpronoun.load(model, task=task)
        rules = "subject,object" if antecedents.can_find(predictor) else "subject"
        if language == "de" and (encoder := antecedents.encoder_of(predictor)):
            remember(encoder)
        rows = marked.read(flags.errors / FOLDERS[language], language)
        rows = [row for row in rows if marked.is_for_tuning(row, language) == flags.tuning]
        rows = [row for row in rows if not row.document.startswith("ref")]
        findings = marked.check(predictor, rows, rules=rules).findings
        shown += machine(FOLDERS[language], rows, findings)
        if flags.human_lines:
            talks = marked.read(flags.corpora / f"en-{language}" / "ted-iwslt", language)
            review = marked.check(predictor, talks[: flags.human_lines], rules=rules)
            shown += human(f"human talks, en-{language}", review)
    if flags.show:
        print("", *shown, sep="\n")


if __name__ == "__main__":
    main()
