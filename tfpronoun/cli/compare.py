"""Compare systems: an interval for each score, a test for each pair, and what was fixed or broken.

It takes prediction files with their gold, or translations with their source.
Whole documents are resampled if there are ids, and lines if there are none.
"""

import argparse

from absl import logging

from tfpronoun.cli import common, evaluate, model_flags
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import document_ids, places, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.evaluation import report


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    each = "one file for each system"
    evaluate.add_inputs(parser, f"{each}: a task file, or jsonl", each, many=True)
    common.add(parser, "--doc-ids", "--samples", "--seed", "--json")
    parser.add_argument("--html", metavar="FILE", help="also write a page of confusions and errors")
    purpose = (
        "With task files, the page shows this model's attention and gates. With translations, this "
        "model checks them (default: that of `check`)."
    )
    model_flags.add_flags(parser, purpose=purpose)


def run(flags: argparse.Namespace) -> None:
    """Prints the comparison, and writes its page."""
    (_run_on_translations if evaluate.has_translations(flags) else _run_on_task_files)(flags)


def _run_on_task_files(flags: argparse.Namespace) -> None:
    from tfpronoun.evaluation import verdicts
    from tfpronoun.evaluation.comparison import compare
    from tfpronoun.workflows.comparison_page import write_comparison_page

    model_flags.refuse_options_without_model(flags)
    if flags.model and not flags.html:
        raise InputError("--model serves only the page; add --html FILE")
    is_taken = _check_outputs(
        flags, flags.gold, document_ids.beside(flags.gold), *flags.predictions
    )
    result = common.call(compare, flags)
    if notice := report.absence_notice(result.systems[0].scores):
        logging.warning("%s", notice)
    if flags.html:
        predictor = model_flags.load(flags) if flags.model else None
        write_comparison_page(result, flags.html, predictor, name=model_flags.name(flags))
    if not is_taken:
        common.show(flags, verdicts.as_json(result), verdicts.as_text(result))


def _run_on_translations(flags: argparse.Namespace) -> None:
    from tfpronoun.scoring.evaluate import compare_translations
    from tfpronoun.scoring.report import comparison_as_json, comparison_as_text

    # The signature names the model, so no flag may change how it answers.
    evaluate.refuse(flags, ("aim", "head_share", "beam_width"), "task files")
    if flags.weights or flags.exact or flags.checkpoint != "best":
        raise InputError("--weights, --exact and --checkpoint are only for task files; drop them")
    is_taken = _check_outputs(flags, flags.source, flags.reference, *flags.hypothesis)
    result = common.call(compare_translations, flags, hypotheses=flags.hypothesis)
    if flags.html:
        result.write_page(flags.html)
    if not is_taken:
        common.show(flags, comparison_as_json(result), comparison_as_text(result))


def _check_outputs(flags: argparse.Namespace, *inputs: Path | None) -> bool:
    """Gives whether the page takes standard output."""
    is_taken = places.is_standard_output(flags.html)
    if is_taken and flags.json:
        raise InputError("--json needs standard output; name a file for --html")
    for output in filter(None, ("-", flags.html)):
        storage.refuse_overwrite(output, [flags.task, flags.doc_ids, *inputs])
    if flags.html:
        places.refuse_shared_output(
            {"standard output": None if is_taken else "-", "--html": flags.html}
        )
    return is_taken
