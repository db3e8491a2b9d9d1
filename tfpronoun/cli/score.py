"""Score given translations: one number a line, and lower is better.

This is the protocol of contrastive test sets such as ContraPro, whose own script reads the output.
With --contrastive, it reads such a set itself and prints the accuracy of a model, or of any other
system whose --scores you give.
"""

import argparse
import functools

from tfpronoun.cli import common, model_flags
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import storage

_FILES = {
    "--source": "sentences, one a line",
    "--target": "their translations, with real pronouns",
    "--contrastive": "a test set in ContraPro's JSON form, in place of --source and --target",
    "--source-context": "the sentences before each source, oldest first; equally many for each",
    "--target-context": "their translations, for a model that reads them",
    "--scores": "for --contrastive, in place of --model: another system's scores, one a line",
}


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    model_flags.add_flags(parser, False, "Without --contrastive, it must be a recurrent model.")
    parser.add_argument("--task", help="the language pair, for an untuned model")
    for name, about in _FILES.items():
        parser.add_argument(name, metavar="FILE", help=about)
    parser.add_argument("--maximize", action="store_true", help="higher --scores are better")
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
    if flags.scores is not None:
        _refuse_beside_scores(flags)
        storage.refuse_overwrite("-", [flags.contrastive, flags.scores])
        result = contrastive.measure_file(flags.contrastive, flags.scores, maximize=flags.maximize)
        common.show(flags, contrastive.as_json(result), contrastive.as_text(result))
        return
    if flags.maximize:
        raise InputError("--maximize is for another system's scores; add --scores, or drop it")
    if not flags.model:
        raise InputError("give --model, or --contrastive with another system's --scores")
    load = functools.partial(model_flags.load, flags)
    if not is_set:
        common.call(score_file, flags, predictor=load)
        return
    output = None if flags.output == "-" else flags.output  # The report goes there.
    result = common.call(
        score_contrastive, flags, predictor=load, test_set=flags.contrastive, output=output
    )
    common.show(flags, contrastive.as_json(result), contrastive.as_text(result))


def _refuse_beside_scores(flags: argparse.Namespace) -> None:
    if flags.contrastive is None:
        raise InputError("--scores go with a test set; give --contrastive, not --source")
    for key in ("model", "task", "source_context", "target_context", "output"):
        if getattr(flags, key) not in (None, "-" if key == "output" else None):
            flag = f"--{key.replace('_', '-')}"
            raise InputError(f"{flag} has no use with --scores, which are made already; drop it")
    model_flags.refuse_options_without_model(flags)
