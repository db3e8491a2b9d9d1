"""Find and correct the wrong pronouns of a translation.

It reads plain text, subtitles (SRT, WebVTT, ASS), XLIFF, PO and tables, one file or many at once.
The exit status is 1 if there is a finding, and 2 if a file could not be checked.
"""

import argparse
from typing import TYPE_CHECKING

from absl import logging

from tfpronoun.artifacts import names
from tfpronoun.checking import ADDRESSES
from tfpronoun.cli import common, model_flags
from tfpronoun.core import printable
from tfpronoun.core.errors import InputError
from tfpronoun.core.io import files, places, storage
from tfpronoun.core.tasks import Task
from tfpronoun.data.tasks import load_task

if TYPE_CHECKING:
    from tfpronoun.checking.review import Review

_MANY = "also a folder, a pattern or several files, which are paired by name"


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the command's flags."""
    model_flags.add_flags(parser, default=True)
    about = f"the original, or a file with both languages (XLIFF, PO, CSV, TSV); {_MANY}"
    parser.add_argument("--source", required=True, help=about, **common.MANY)
    about = "the translation, or one for each --source"
    parser.add_argument("--target", help=about, **common.MANY)
    parser.add_argument(
        "--doc-ids",
        metavar="FILE",
        help="for text: one document id per line (default: one document)",
    )
    parser.add_argument(
        "--threshold",
        type=float,
        metavar="P",
        help="the least confidence to report, such as 0.5; lower finds more (default: the model's)",
    )
    parser.add_argument(
        "--rules",
        metavar="A,B",
        help="the rules to run, out of subject, object and address (default: subject and address)",
    )
    about = "how to address the reader: formal (vous, Sie) or informal (tu, du); adds that rule"
    parser.add_argument("--address", choices=ADDRESSES, help=about)
    about = "files of false alarms not to report again, from the review page or --format jsonl"
    parser.add_argument("--accepted", default=[], help=about, **common.MANY)
    about = "write a copy with the sure findings corrected; for many files, a folder"
    parser.add_argument("--fix", metavar="FILE", help=about)
    about = "also correct the findings that are not sure; this breaks some right pronouns"
    parser.add_argument("--unsafe-fixes", action="store_true", help=about)
    about = "write a page for review; for many files, a folder"
    parser.add_argument("--html", metavar="FILE", help=about)
    parser.add_argument(
        "--format",
        choices=("text", "jsonl"),
        default="text",
        help="text to read (default), or one JSON object per finding",
    )


def run(flags: argparse.Namespace) -> int:
    """Prints the findings, writes the files asked for, and gives the exit status."""
    from tfpronoun.checking import folder
    from tfpronoun.checking import plan as planning
    from tfpronoun.checking.settings import Settings

    settings = Settings.of(flags.threshold, flags.rules, flags.address, flags.unsafe_fixes)
    task = _task(flags)
    plan = planning.plan(flags.source, flags.target or [], flags.fix, flags.html, task)
    if plan.is_folder and flags.doc_ids is not None:
        raise InputError("document ids go with one text; leave out --doc-ids", flags.doc_ids)
    is_taken = any(map(places.is_standard_output, plan.outputs.values()))
    places.refuse_shared_output({"standard output": None if is_taken else "-", **plan.outputs})
    storage.refuse_shared_pipe(inputs := [*plan.inputs, flags.doc_ids, *flags.accepted])
    for output in plan.outputs.values():
        storage.refuse_overwrite(output, inputs)
    needs_task = flags.task is None and all(map(names.is_masked_lm, flags.model or ()))
    model = folder.Model(
        lambda found: model_flags.load(flags, found if needs_task else None), task, needs_task
    )
    outcome = folder.check_all(model, plan, settings, flags.doc_ids, flags.accepted)
    _print(outcome.reviews, flags.format, is_taken)
    outcome.log(is_fixed=flags.fix is not None)
    return 2 if outcome.errors else int(any(review.findings for review in outcome.reviews))


def _task(flags: argparse.Namespace) -> Task | None:
    """The model's, where that can be had without loading it."""
    from tfpronoun.predictors.loading import find_job

    if all(map(names.is_masked_lm, flags.model or ())):
        return None if flags.task is None else load_task(flags.task)
    jobs = (find_job(name) for name in flags.model if not names.is_masked_lm(name))
    return next((job.task for job in jobs if job), None)


def _print(reviews: "list[Review]", format: str, is_taken: bool) -> None:
    """If an output has taken standard output, the findings go to standard error."""
    findings = (finding for review in reviews for finding in review.findings)
    texts = [finding.to_json() if format == "jsonl" else str(finding) for finding in findings]
    lines = [line for text in texts for line in printable.lines(text).split("\n")]
    if is_taken:
        for line in lines:
            logging.info("%s", line)
    else:
        with files.write_lines("-") as write:
            for line in lines:
                write(line)
