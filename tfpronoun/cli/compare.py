"""Compare systems: an interval for each score, a test for each pair, and what was mended or broken.

Whole documents are resampled if the gold file has ids, and lines if it has none.
"""

import argparse

from absl import logging

from tfpronoun.cli import file_flags, model_flags, report_flags
from tfpronoun.core.errors import InputError
from tfpronoun.evaluation import report
from tfpronoun.io import document_ids, storage


def add_flags(parser: argparse.ArgumentParser) -> None:
    report_flags.add_gold(parser)
    parser.add_argument(
        "--predictions",
        nargs="+",
        action="extend",
        required=True,
        metavar="FILE",
        help="one file for each system",
    )
    file_flags.add_doc_ids(parser)
    report_flags.add_sampling(parser)
    report_flags.add_json(parser)
    parser.add_argument(
        "--html", metavar="FILE", help="also write a page with confusion matrices and the errors"
    )
    model_flags.add_flags(parser, purpose="whose attention and gates the page shows")


def run(flags: argparse.Namespace) -> None:
    from tfpronoun.evaluation import verdicts
    from tfpronoun.evaluation.comparison import compare
    from tfpronoun.workflows.comparison_page import write_comparison_page

    model_flags.refuse_options_without_model(flags)
    if flags.model and not flags.html:
        raise InputError("--model serves only the page; add --html FILE")
    if flags.html == "-" and flags.json:
        raise InputError("--json needs standard output; name a file for --html")
    if flags.html:
        inputs = [flags.task, flags.gold, flags.doc_ids, document_ids.beside(flags.gold)]
        storage.refuse_overwrite(flags.html, [*inputs, *flags.predictions])
        model_flags.protect_model(flags, flags.html)
    options = report_flags.sampling(flags)
    result = compare(flags.task, flags.gold, flags.predictions, doc_ids=flags.doc_ids, **options)
    if notice := report.absence_notice(result.systems[0].scores):
        logging.warning("%s", notice)
    if flags.html:
        predictor = model_flags.load(flags) if flags.model else None
        write_comparison_page(result, flags.html, predictor, name=model_flags.name(flags))
    if flags.html != "-":
        report_flags.show(flags, verdicts.as_json(result), verdicts.as_text(result))
