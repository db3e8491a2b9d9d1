"""Train each task, variant and seed that a plan lists, and write the dev and test tables.

Run it again to go on: only what is missing is trained.
"""

import argparse

from tfpronoun.cli import common


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    common.require(parser, "--plan", "the experiment, such as configs/grid.yaml")
    common.require(parser, "--data", "the folder that the plan's data files are in", metavar="DIR")
    common.require(parser, "--output", "the folder for the runs and the tables", metavar="DIR")
    parser.add_argument("--task", **common.MANY, default=[], help="train only these (default: all)")


def run(flags: argparse.Namespace) -> None:
    """Trains what is missing, and prints the tables."""
    from tfpronoun.workflows.experiment.run import run_experiment

    common.say(common.call(run_experiment, flags, tasks=flags.task).rstrip())
