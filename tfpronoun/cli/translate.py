"""Translate freely, one sentence a line, each with the sentence before it in view."""

import argparse

from tfpronoun.cli import file_flags, model_flags


def add_flags(parser: argparse.ArgumentParser) -> None:
    model_flags.add_sentence_flags(parser, ensembles=False)
    parser.add_argument(
        "--input", required=True, metavar="FILE", help="text or a task file; - is standard input"
    )
    file_flags.add_doc_ids(parser)
    file_flags.add_output(parser)


def run(flags: argparse.Namespace) -> None:
    from tfpronoun.workflows.translate import translate_file

    model_flags.protect_model(flags, flags.output)
    translate_file(
        lambda: model_flags.load(flags), flags.input, flags.output, doc_ids=flags.doc_ids
    )
