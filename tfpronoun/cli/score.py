"""Score given translations: one number a line, and lower is better.

This is the protocol of contrastive test sets such as ContraPro, whose own script reads the output.
"""

import argparse

from tfpronoun.cli import common, model_flags


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    model_flags.add_sentence_flags(parser, ensembles=True)
    common.require(parser, "--source", "sentences, one a line")
    common.require(parser, "--target", "their translations, with real pronouns")
    parser.add_argument(
        "--source-context", metavar="FILE", help="the sentence before each source, or a blank line"
    )
    parser.add_argument(
        "--target-context", metavar="FILE", help="its translation, for a model that reads it"
    )
    common.add(parser, "--output")


def run(flags: argparse.Namespace) -> None:
    """Writes the scores."""
    from tfpronoun.workflows.score import score_file

    model_flags.protect_model(flags, flags.output)
    common.call(score_file, flags, predictor=lambda: model_flags.load(flags))
