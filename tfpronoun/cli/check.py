"""Find the wrong pronouns of a translation: line-parallel text, SRT or WebVTT subtitles, or XLIFF.
The exit status is 1 if there is a finding."""

import argparse

from absl import logging

from tfpronoun.artifacts import names
from tfpronoun.checking import THRESHOLD
from tfpronoun.cli import model_flags
from tfpronoun.core import printable
from tfpronoun.io import files, places, storage


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the command's flags."""
    model_flags.add_flags(parser)
    parser.add_argument("--source", required=True, metavar="FILE", help="the original, or XLIFF")
    parser.add_argument("--target", metavar="FILE", help="its translation; not with XLIFF")
    parser.add_argument(
        "--doc-ids", metavar="FILE", help="for text: one id per line (default: one document)"
    )
    parser.add_argument(
        "--threshold",
        type=float,
        default=THRESHOLD,
        metavar="P",
        help=f"the least confidence that is reported; lower finds more (default: {THRESHOLD})",
    )
    parser.add_argument(
        "--accepted", metavar="FILE", help="findings, from --format jsonl, to leave out"
    )
    parser.add_argument("--fix", metavar="FILE", help="write a corrected copy of the translation")
    parser.add_argument("--html", metavar="FILE", help="write a page for review")
    parser.add_argument(
        "--format",
        choices=("text", "jsonl"),
        default="text",
        help="for people (default), or one JSON object per finding",
    )


def run(flags: argparse.Namespace) -> int:
    """Prints the findings, writes the files asked for, and gives the exit status."""
    from tfpronoun.checking.check import check  # Late: NumPy would slow `--help` down.

    outputs = [path for path in (flags.fix, flags.html) if path is not None]
    is_taken = any(map(places.is_standard_output, outputs))
    named = {"standard output": None if is_taken else "-", "--fix": flags.fix, "--html": flags.html}
    places.refuse_shared_output(named)
    inputs = [flags.source, flags.target, flags.doc_ids, flags.accepted]
    for output in outputs:
        storage.refuse_overwrite(output, inputs)
        model_flags.protect_model(flags, output)
    needs_task = flags.task is None and all(map(names.is_masked_lm, flags.model))
    review = check(
        lambda task: model_flags.load(flags, task if needs_task else None),
        flags.source,
        flags.target,
        doc_ids=flags.doc_ids,
        threshold=flags.threshold,
        accepted=flags.accepted,
    )
    with storage.together():
        if flags.fix is not None:
            review.write_fixed(flags.fix)
        if flags.html is not None:
            review.write_page(flags.html)
    texts = [f.to_json() if flags.format == "jsonl" else str(f) for f in review.findings]
    lines = [line for text in texts for line in printable.lines(text).split("\n")]
    if is_taken:
        for line in lines:
            logging.info("%s", line)
    else:
        with files.write_lines("-") as write:
            for line in lines:
                write(line)
    logging.info("%s", review.summary(flags.fix is not None))
    return int(bool(lines))
