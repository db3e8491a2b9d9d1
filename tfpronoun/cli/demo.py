"""Train a model with context and one without on a generated corpus, and compare them."""

import argparse

from tfpronoun.cli import common


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    parser.add_argument(
        "--output",
        default="tfpronoun-demo",
        metavar="DIR",
        help="the folder for the corpus, the models and their predictions (default: %(default)s)",
    )


def run(flags: argparse.Namespace) -> None:
    """Prints the demo's report."""
    from tfpronoun.workflows.demo.run import demo

    common.say(demo(flags.output))
