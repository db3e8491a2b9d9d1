"""Check that training works on this machine's GPU. The exit status is 1 if a check fails."""

import argparse

from tfpronoun.core.process import runtime


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    parser.add_argument(
        "--allow-cpu", action="store_true", help="without a GPU, run the other checks on the CPU"
    )


def run(flags: argparse.Namespace) -> int:
    """Prints each check's verdict as it comes."""
    runtime.start_tensorflow()
    from tfpronoun.workflows.demo.selfcheck import run_checks

    failed = False
    for verdict, name, detail in run_checks(flags.allow_cpu):
        print(f"{verdict:<8}{name}: {detail}", flush=True)
        failed |= verdict == "FAILED"
    return int(failed)
