"""Store a teacher's class probabilities for the training lines where a student is weakest.

`train --teacher` reads the file. Run it again to go on, or with more --lines.
"""

import argparse
import functools

from absl import logging

from tfpronoun.cli import common, model_flags


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    model_flags.add_flags(parser, search=False)
    about = "the model whose weakest lines are chosen; given twice or more, an ensemble"
    common.require(parser, "--student", about, metavar="MODEL", action="append")
    common.require(parser, "--input", "a training task file")
    common.add(parser, "--doc-ids")
    common.require(parser, "--lines", "how many lines the teacher scores", type=int, metavar="N")
    common.require(parser, "--output", "the file to write")


def run(flags: argparse.Namespace) -> None:
    """Writes the teacher scores."""
    from tfpronoun.predictors.loading import load
    from tfpronoun.workflows.distil import teach

    student = functools.cache(lambda: load(flags.student, task=flags.task))
    count = common.call(
        teach, flags, teacher=lambda: model_flags.load(flags, student().task), student=student
    )
    logging.info("%s has the teacher's probabilities for %d lines", flags.output, count)
