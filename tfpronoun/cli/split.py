"""Cut a task file into train.tsv, dev.tsv and test.tsv by whole documents.

Dev and test each take a share of the documents, or those whose ids match patterns. Train takes the
rest.
"""

import argparse

from absl import logging

from tfpronoun.cli import common
from tfpronoun.data.split import DEFAULT_SHARE, split


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    common.require(parser, "--input", "a task file")
    common.add(parser, "--doc-ids")
    common.require(parser, "--output-dir", "the folder for the three files", metavar="DIR")
    for part in ("dev", "test"):
        about = f"ids of the {part} documents, such as 'talks/*' (with the quotes)"
        parser.add_argument(f"--{part}", **common.MANY, default=[], metavar="PATTERN", help=about)
        parser.add_argument(
            f"--{part}-share",
            type=float,
            metavar="SHARE",
            help=f"fraction of the documents (default: {DEFAULT_SHARE}, or 0 beside any pattern)",
        )
    parser.add_argument("--seed", type=int, default=1, help="the seed of the draw (default: 1)")


def run(flags: argparse.Namespace) -> None:
    """Writes the three files, and gives their sizes."""
    for part in common.call(split, flags).values():
        counts = f"{part.documents:,} documents, {part.lines:,} lines"
        logging.info("%s: %s, %s placeholders", part.path, counts, f"{part.placeholders:,}")
