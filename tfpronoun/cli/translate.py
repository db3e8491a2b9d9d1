"""Translate text with one sentence a line. Each has the sentences before it as context."""

import argparse

from tfpronoun.cli import common, model_flags
from tfpronoun.core.translation import BEAM_WIDTH


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    model_flags.add_sentence_flags(parser, ensembles=False)
    common.require(parser, "--input", "text or a task file; - is standard input")
    common.add(parser, "--doc-ids", "--output")
    parser.add_argument(
        "--beam-width",
        dest="width",  # `beam_width` is the forced search's, and goes to the loader.
        type=int,
        metavar="N",
        help=f"hypotheses that the search keeps (default: {BEAM_WIDTH}, or --n-best if more)",
    )
    parser.add_argument(
        "--n-best",
        type=int,
        metavar="N",
        help="write the N best translations of each line, with scores, as a Moses n-best list",
    )


def run(flags: argparse.Namespace) -> None:
    """Writes the translations."""
    from tfpronoun.workflows.translate import translate_file

    common.call(
        translate_file, flags, predictor=lambda: model_flags.load(flags), beam_width=flags.width
    )
