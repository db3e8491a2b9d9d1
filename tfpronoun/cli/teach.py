"""Store a teacher's class probabilities for the training lines where a student is weakest.

`train --teacher` reads the file. Run it again to go on, or with more --lines.
"""

import argparse
import functools

from absl import logging

from tfpronoun.cli import file_flags, model_flags


def add_flags(parser: argparse.ArgumentParser) -> None:
    model_flags.add_flags(parser, search=False)
    parser.add_argument(
        "--student", required=True, metavar="MODEL", help="the model whose weak lines are chosen"
    )
    parser.add_argument("--input", required=True, metavar="FILE", help="a training task file")
    file_flags.add_doc_ids(parser)
    parser.add_argument(
        "--lines", required=True, type=int, metavar="N", help="how many lines the teacher is asked"
    )
    parser.add_argument("--output", required=True, metavar="FILE", help="the file to write")


def run(flags: argparse.Namespace) -> None:
    from tfpronoun.predictors.loading import load
    from tfpronoun.workflows.distil import teach

    model_flags.protect_model(flags, flags.output, flags.student)
    student = functools.cache(lambda: load(flags.student, task=flags.task))
    count = teach(
        lambda: model_flags.load(flags, student().task),
        student,
        flags.input,
        flags.output,
        lines=flags.lines,
        doc_ids=flags.doc_ids,
    )
    logging.info("%s has the teacher's probabilities for %d lines", flags.output, count)
