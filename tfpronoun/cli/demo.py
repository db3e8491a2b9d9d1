"""Trains a model with context and one without on a generated corpus, and compares them."""

import argparse


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--output",
        default="tfpronoun-demo",
        metavar="DIR",
        help="gets the corpus, the models and their predictions (default: %(default)s)",
    )


def run(flags: argparse.Namespace) -> None:
    from tfpronoun.workflows.demo.run import demo

    print(demo(flags.output))
