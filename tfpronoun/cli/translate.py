"""Translate freely, one sentence a line, each with the sentence before it in view."""

import argparse

from tfpronoun.cli import common, model_flags


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    model_flags.add_sentence_flags(parser, ensembles=False)
    common.require(parser, "--input", "text or a task file; - is standard input")
    common.add(parser, "--doc-ids", "--output")


def run(flags: argparse.Namespace) -> None:
    """Writes the translations."""
    from tfpronoun.workflows.translate import translate_file

    model_flags.protect_model(flags, flags.output)
    common.call(translate_file, flags, predictor=lambda: model_flags.load(flags))
