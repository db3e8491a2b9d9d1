"""Measure how much a model uses its context.

It predicts a task file three times: with the true context, with none, and with one drawn from
another document.
"""

import argparse

from tfpronoun.cli import file_flags, model_flags, report_flags


def add_flags(parser: argparse.ArgumentParser) -> None:
    model_flags.add_flags(parser)
    parser.add_argument(
        "--input", required=True, metavar="FILE", help="a task file with the right classes"
    )
    file_flags.add_doc_ids(parser)
    report_flags.add_sampling(parser)
    report_flags.add_json(parser)


def run(flags: argparse.Namespace) -> None:
    from tfpronoun.evaluation import effects
    from tfpronoun.workflows.probe import probe

    result = probe(
        lambda: model_flags.load(flags),
        flags.input,
        doc_ids=flags.doc_ids,
        **report_flags.sampling(flags),
    )
    report_flags.show(flags, effects.as_json(result), effects.as_text(result))
