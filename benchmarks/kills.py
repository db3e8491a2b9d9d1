"""Kills a trainer at random moments, and checks that it ends as an undisturbed one does.

python benchmarks/kills.py [--kills 20]
"""

import argparse
import pathlib
import random
import signal
import subprocess
import sys
import tempfile
import time

import numpy as np

from tfpronoun.workflows.demo.corpus import TASK, write_corpus


def start(command: list[str], job: pathlib.Path) -> subprocess.Popen[str]:
    return subprocess.Popen([*command, "--job-dir", str(job)], stderr=subprocess.PIPE, text=True)


def kill_once(command: list[str], job: pathlib.Path, chance: random.Random, early: bool) -> str:
    """An `early` kill falls in start-up. The others fall among steps, saves and validations."""
    with start(command, job) as process:
        assert process.stderr is not None
        if not early:
            next((line for line in process.stderr if ": loss" in line), None)
        time.sleep(chance.uniform(0, 8 if early else 1))
        number = chance.choice([signal.SIGKILL] * 3 + [signal.SIGTERM])
        process.send_signal(number)
        log = process.stderr.read()
    if process.returncode not in (-number, 128 + number):
        sys.exit(f"the trainer ended with status {process.returncode} by itself:\n{log}")
    return number.name + (" in mid-save" if list(job.glob("checkpoints/.*.partial")) else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    flags = parser.parse_args()
    chance = random.Random(flags.seed)
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        corpus = write_corpus(folder)
        command = [sys.executable, "-m", "trainer.task", "--config", "tiny", "--task", TASK]
        command += ["--train", corpus.train, "--dev", corpus.dev]
        # Saving at every step puts many of the kills inside a save.
        for key, value in {"max_steps": 30 * flags.kills, "log_every": 1}.items():
            command += ["--set", f"train.{key}={value}"]
        often = [*command, "--set", "train.save_every=1"]
        for kill in range(flags.kills):
            how = kill_once(often, folder / "killed", chance, early=kill % 5 == 0)
            print(f"kill {kill + 1}: {how}", flush=True)
        for job in ("killed", "undisturbed"):
            with start(command, folder / job) as process:
                if process.communicate() and process.returncode:
                    sys.exit(f"the {job} run failed")
        for which in ("last", "best"):
            ours, theirs = (
                np.load(folder / job / "checkpoints" / f"{which}.npz")
                for job in ("killed", "undisturbed")
            )
            if any(not np.array_equal(ours[k], theirs[k]) for k in theirs if k != "header.json"):
                sys.exit(f"the {which} checkpoints differ")
    print(f"after {flags.kills} kills both checkpoints equal the undisturbed run's, bit for bit")


if __name__ == "__main__":
    main()
