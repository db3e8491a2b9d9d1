"""Compare systems: an interval for each score, a test for each pair, and what was fixed or broken.

Whole documents are resampled if the gold file has ids, and lines if it has none.
"""

import argparse

from absl import logging

from tfpronoun.cli import common, model_flags
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import document_ids, places, storage
from tfpronoun.evaluation import report


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    common.require_task(parser)
    common.require(parser, "--gold", "the task file with the right classes")
    common.require(
        parser, "--predictions", "one file for each system: a task file, or jsonl", **common.MANY
    )
    common.add(parser, "--doc-ids", "--samples", "--seed", "--json")
    parser.add_argument("--html", metavar="FILE", help="also write a page of confusions and errors")
    model_flags.add_flags(parser, purpose="whose attention and gates the page shows")


def run(flags: argparse.Namespace) -> None:
    """Prints the comparison, and writes its page."""
    from tfpronoun.evaluation import verdicts
    from tfpronoun.evaluation.comparison import compare
    from tfpronoun.workflows.comparison_page import write_comparison_page

    model_flags.refuse_options_without_model(flags)
    if flags.model and not flags.html:
        raise InputError("--model serves only the page; add --html FILE")
    is_taken = places.is_standard_output(flags.html)
    if is_taken and flags.json:
        raise InputError("--json needs standard output; name a file for --html")
    inputs = [flags.task, flags.gold, flags.doc_ids, document_ids.beside(flags.gold)]
    for output in filter(None, ("-", flags.html)):
        storage.refuse_overwrite(output, [*inputs, *flags.predictions])
    if flags.html:
        places.refuse_shared_output(
            {"standard output": None if is_taken else "-", "--html": flags.html}
        )
    result = common.call(compare, flags)
    if notice := report.absence_notice(result.systems[0].scores):
        logging.warning("%s", notice)
    if flags.html:
        predictor = model_flags.load(flags) if flags.model else None
        write_comparison_page(result, flags.html, predictor, name=model_flags.name(flags))
    if not is_taken:
        common.show(flags, verdicts.as_json(result), verdicts.as_text(result))
