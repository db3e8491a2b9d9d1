"""Turn parallel documents into a task file.

Tokenises, aligns the words, and puts a labelled placeholder where each source pronoun is
translated. Give several corpora at once: the aligner learns from all of them.
With --task translate:en-it, or any other two languages, the text is kept as it is.
"""

import argparse

from absl import logging

from tfpronoun.cli import common


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    common.require_task(parser)
    common.require(parser, "--source", "sentences, one a line; one file per corpus", **common.MANY)
    common.require(parser, "--target", "their translations, in the same order", **common.MANY)
    for name, about in (
        ("--doc-ids", "each sentence's document id (default: a corpus is one document)"),
        ("--alignments", "your own links (0-0 1-2) for tokenised text (default: run eflomal)"),
    ):
        parser.add_argument(name, **common.MANY, default=[], metavar="FILE", help=about)
    parser.add_argument("--lemmatize", action="store_true", help="write the target as lemmas")
    parser.add_argument(
        "--parser",
        metavar="NAME|DIR|rule",
        help="the spaCy pipeline that finds subjects (default: an installed one, or else a rule)",
    )
    common.require(parser, "--output", "the task file to write")


def run(flags: argparse.Namespace) -> None:
    """Writes the task file, and counts its classes."""
    from tfpronoun.data.preparation.prepare import prepare

    result = common.call(prepare, flags)
    classes = ", ".join(f"{name} {count:,}" for name, count in result.classes.items())
    counts = classes and f"; placeholders: {classes}"
    logging.info(f"wrote {result.lines:,} lines to %s%s", flags.output, counts)
