"""Chooses the evidence from which `--fix` writes a finding: `evidence.SURE`.

    python -m benchmarks.checking.sure --errors REAL_ERRORS --corpora CORPORA

Of the settings that change one pronoun in 500 of human translations, or fewer, it takes the one
that changes most of the marked errors in the tuning part of products-en-fr and talks-en-de.
That errs on the safe side, since translators make mistakes too. It takes a quarter of a core-hour.
"""

import argparse
import itertools
import pathlib
from collections.abc import Iterator, Sequence

from absl import logging

import tfpronoun
from benchmarks.checking import marked
from benchmarks.checking.real import FOLDERS, remember
from tfpronoun.checking import antecedents
from tfpronoun.checking.rules.evidence import Least, is_sure
from tfpronoun.checking.rules.verdict import Verdict

HUMAN = {"fr": ("ted-iwslt", "opensubs-snippets"), "de": ("ted-iwslt", "chat-wmt24")}
_HUMAN_LINES, _MOST_CHANGED = 2_500, 1 / 500
_ANTECEDENT, _GUESS, _ALONE = (1.0, 1.25, 1.5, 1.75, 2.0, 2.25), range(-2, 5), range(5, 10)


def judged(
    predictor: tfpronoun.Predictor, rows: Sequence[marked.Row]
) -> Iterator[tuple[Verdict, bool]]:
    """Each pronoun's verdict, and whether it is a finding inside a marked span."""
    review = marked.check(predictor, rows, rules="subject,object")
    findings = iter(review.findings)
    for fix in review.fixes:
        finding = next(findings) if fix.changes else None
        spans = rows[finding.line - 1].spans if finding else ()
        yield fix.verdict, any(finding and marked.covers(span, finding) for span in spans)


def changed(verdicts: Sequence[Verdict], least: Least) -> int:
    return sum(one.confidence >= 0.5 and is_sure(one.support, least) for one in verdicts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--errors", type=pathlib.Path, required=True)
    parser.add_argument("--corpora", type=pathlib.Path, required=True)
    flags = parser.parse_args()
    logging.set_verbosity(logging.ERROR)
    right, wrong = [], []
    for language, corpora in HUMAN.items():
        predictor = tfpronoun.load(f"masked-lm-{language}")
        for name in corpora:
            rows = marked.read(flags.corpora / f"en-{language}" / name, language)
            right += [verdict for verdict, _ in judged(predictor, rows[:_HUMAN_LINES])]
        if language == "de" and (encoder := antecedents.encoder_of(predictor)):
            remember(encoder)
        rows = marked.read(flags.errors / FOLDERS[language], language)
        rows = [row for row in rows if marked.is_for_tuning(row, language)]
        wrong += [verdict for verdict, is_marked in judged(predictor, rows) if is_marked]
    settings = itertools.starmap(Least, itertools.product(_ANTECEDENT, _GUESS, _ALONE))
    allowed = round(_MOST_CHANGED * len(right))
    safe = [least for least in settings if changed(right, least) <= allowed]
    best = max(safe, key=lambda least: (changed(wrong, least), -changed(right, least)))
    print(f"{best} changes {changed(right, best)} of {len(right)} human pronouns,", end=" ")
    print(f"and {changed(wrong, best)} of the {len(wrong)} marked errors that are reported")


if __name__ == "__main__":
    main()
