"""Score given translations: one number a line, and lower is better.

This is the protocol of contrastive test sets such as ContraPro, whose own script reads the output.
With --contrastive, it reads such a set itself and prints the accuracy.
"""

import argparse
import functools

from tfpronoun.cli import common, model_flags
from tfpronoun.core.errors import InputError

_FILES = {
    "--source": "sentences, one a line",
    "--target": "their translations, with real pronouns",
    "--contrastive": "a test set in ContraPro's JSON form, in place of those two",
    "--source-context": "the sentences before each source: as many lines for each, oldest first",
    "--target-context": "their translations, for a model that reads them",
}


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    model_flags.add_sentence_flags(parser, ensembles=True)
    for name, about in _FILES.items():
        parser.add_argument(name, metavar="FILE", help=about)
    common.add(parser, "--output", "--json")


def run(flags: argparse.Namespace) -> None:
    """Writes the scores, or prints the accuracy."""
    from tfpronoun.workflows import contrastive
    from tfpronoun.workflows.score import score_contrastive, score_file

    is_set = flags.contrastive is not None
    if any((path is not None) == is_set for path in (flags.source, flags.target)):
        raise InputError("give either --source and --target, or --contrastive")
    if flags.json and not is_set:
        raise InputError("--json is for the accuracy; add --contrastive, or drop it")
    load = functools.partial(model_flags.load, flags)
    if not is_set:
        common.call(score_file, flags, predictor=load)
        return
    output = None if flags.output == "-" else flags.output  # The report goes there.
    result = common.call(
        score_contrastive, flags, predictor=load, test_set=flags.contrastive, output=output
    )
    common.show(flags, contrastive.as_json(result), contrastive.as_text(result))
