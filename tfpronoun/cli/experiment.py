"""Train tasks × variants × seeds from one file, and write the dev and test tables.

Run it again to go on: only what is missing is trained.
"""

import argparse

from tfpronoun.io import files


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plan", required=True, metavar="FILE", help="the experiment, such as configs/grid.yaml"
    )
    parser.add_argument(
        "--data", required=True, metavar="DIR", help="the folder that the plan's data files are in"
    )
    parser.add_argument(
        "--output", required=True, metavar="DIR", help="for the runs, their results and the tables"
    )
    parser.add_argument(
        "--task",
        nargs="+",
        action="extend",
        default=[],
        help="train only these of the plan's tasks (default: all)",
    )


def run(flags: argparse.Namespace) -> None:
    from tfpronoun.workflows.experiment.run import run_experiment

    tables = run_experiment(plan=flags.plan, data=flags.data, output=flags.output, tasks=flags.task)
    with files.write_lines("-") as write:
        write(tables.rstrip())
