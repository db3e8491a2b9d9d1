"""Score given translations: one number a line, and lower is better.

This is the protocol of contrastive test sets such as ContraPro, whose own script reads the output.
"""

import argparse

from tfpronoun.cli import file_flags, model_flags


def add_flags(parser: argparse.ArgumentParser) -> None:
    model_flags.add_sentence_flags(parser, ensembles=True)
    parser.add_argument("--source", required=True, metavar="FILE", help="sentences, one a line")
    parser.add_argument(
        "--target", required=True, metavar="FILE", help="their translations, with real pronouns"
    )
    parser.add_argument(
        "--source-context", metavar="FILE", help="the sentence before each source, or a blank line"
    )
    parser.add_argument(
        "--target-context", metavar="FILE", help="its translation, for a model that reads it"
    )
    file_flags.add_output(parser)


def run(flags: argparse.Namespace) -> None:
    from tfpronoun.workflows.score import score_file

    model_flags.protect_model(flags, flags.output)
    score_file(
        lambda: model_flags.load(flags),
        flags.source,
        flags.target,
        flags.output,
        source_context=flags.source_context,
        target_context=flags.target_context,
    )
