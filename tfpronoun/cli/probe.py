"""Measure how much a model uses its context.

It predicts a task file three times: with the true context, with none, and with one drawn from
another document.
"""

import argparse

from tfpronoun.cli import common, model_flags


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    model_flags.add_flags(parser)
    common.require(parser, "--input", "a task file with the right classes")
    common.add(parser, "--doc-ids", "--samples", "--seed", "--json")


def run(flags: argparse.Namespace) -> None:
    """Prints the scores with each kind of context."""
    from tfpronoun.evaluation import effects
    from tfpronoun.workflows.probe import probe

    result = common.call(probe, flags, predictor=lambda: model_flags.load(flags))
    common.show(flags, effects.as_json(result), effects.as_text(result))
