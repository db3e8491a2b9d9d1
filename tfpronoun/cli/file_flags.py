"""The flags that several commands have for their files."""

import argparse


def add_doc_ids(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--doc-ids",
        metavar="FILE",
        help="one document id per line (default: column 6, else NAME.doc-ids beside the input)",
    )


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--output", default="-", metavar="FILE", help="where to write (default: standard output)"
    )
