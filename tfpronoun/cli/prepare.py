"""Turn parallel documents into a task file.

Tokenises, aligns the words, and puts a labelled placeholder where each source pronoun is
translated. Give several corpora at once: the aligner learns from all of them.
"""

import argparse

from absl import logging


def add_flags(parser: argparse.ArgumentParser) -> None:
    def add_files(flag: str, help: str, required: bool = False) -> None:
        parser.add_argument(
            flag, nargs="+", action="extend", default=[], required=required, metavar="F", help=help
        )

    parser.add_argument("--task", required=True, help="a task's name, or a task's YAML file")
    add_files("--source", "sentences, one a line; one file per corpus", required=True)
    add_files("--target", "their translations, in the same order", required=True)
    add_files("--doc-ids", "each sentence's document id (default: a corpus is one document)")
    add_files("--alignments", "your own links (0-0 1-2) for tokenised text (default: run eflomal)")
    parser.add_argument("--lemmatize", action="store_true", help="write the target as lemmas")
    parser.add_argument(
        "--parser",
        metavar="NAME|DIR|rule",
        help="the spaCy pipeline that finds subjects (default: an installed one, or else a rule)",
    )
    parser.add_argument("--output", required=True, metavar="F", help="the task file to write")


def run(flags: argparse.Namespace) -> None:
    from tfpronoun.data.preparation.prepare import prepare

    result = prepare(
        task=flags.task,
        source=flags.source,
        target=flags.target,
        output=flags.output,
        doc_ids=flags.doc_ids,
        alignments=flags.alignments,
        lemmatize=flags.lemmatize,
        parser=flags.parser,
    )
    classes = ", ".join(f"{name} {count:,}" for name, count in result.classes.items())
    logging.info(
        "wrote %s lines to %s; placeholders: %s", f"{result.lines:,}", flags.output, classes
    )
