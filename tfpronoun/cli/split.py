"""Cut a task file into train.tsv, dev.tsv and test.tsv by whole documents.

Dev and test each take a share of the documents, or those whose ids match patterns. Train takes the
rest.
"""

import argparse

from absl import logging

from tfpronoun.data.split import DEFAULT_SHARE, split


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--input", required=True, metavar="F", help="a task file")
    parser.add_argument("--doc-ids", metavar="F", help="document ids for a five-column file")
    parser.add_argument("--output-dir", required=True, metavar="DIR", help="gets the three files")
    for part in ("dev", "test"):
        parser.add_argument(
            f"--{part}",
            nargs="+",
            action="extend",
            default=[],
            metavar="PATTERN",
            help=f"ids of the {part} documents, such as 'talks/*' (with the quotes)",
        )
        parser.add_argument(
            f"--{part}-share",
            type=float,
            metavar="SHARE",
            help=f"fraction of the documents (default: {DEFAULT_SHARE}, or 0 beside any pattern)",
        )
    parser.add_argument("--seed", type=int, default=1, help="draws the shares (default: 1)")


def run(flags: argparse.Namespace) -> None:
    parts = split(
        input=flags.input,
        output_dir=flags.output_dir,
        doc_ids=flags.doc_ids,
        dev=flags.dev,
        test=flags.test,
        dev_share=flags.dev_share,
        test_share=flags.test_share,
        seed=flags.seed,
    )
    for part in parts.values():
        counts = f"{part.documents:,} documents, {part.lines:,} lines"
        logging.info("%s: %s, %s placeholders", part.path, counts, f"{part.placeholders:,}")
