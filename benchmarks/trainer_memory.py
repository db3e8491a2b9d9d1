"""The trainer's peak memory on a corpus and on a tenth of it, and the time that resuming takes.

python benchmarks/trainer_memory.py --task en-fr-2015 --train train.tsv --dev dev.tsv
"""

import argparse
import os
import pathlib
import subprocess
import sys
import tempfile
import time

from tfpronoun.core.io import files


def run(command: list[str], steps: int) -> tuple[float, float]:
    """Peak resident MiB, and seconds until the first step is done."""
    settings = ["--set", f"train.max_steps={steps}", "--set", "train.log_every=1"]
    started = time.monotonic()
    with subprocess.Popen([*command, *settings], stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr is not None
        log = [(time.monotonic() - started, line) for line in process.stderr]
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("".join(line for _, line in log))
    return usage.ru_maxrss / 1024, next(seconds for seconds, line in log if ": loss" in line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--task", "--train", "--dev"):
        parser.add_argument(name, required=True)
    parser.add_argument("--steps", type=int, default=100)
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, peaks = pathlib.Path(name), {}
        with files.write_lines(folder / "tenth.tsv") as write:
            for number, line in enumerate(files.read_lines(flags.train)):
                if number // 100 % 10 == 0:
                    write(line)
        for part, path in (("tenth", str(folder / "tenth.tsv")), ("all", flags.train)):
            command = [sys.executable, "-m", "trainer.task", "--config", "cpu"]
            command += ["--task", flags.task, "--train", path, "--dev", flags.dev]
            command += ["--job-dir", str(folder / part), "--set", "train.allow_overlap=true"]
            peaks[part], seconds = run(command, flags.steps)
            print(
                f"{part}: peak {peaks[part]:.0f} MiB, first step after {seconds:.0f} s", flush=True
            )
        print(f"all / tenth: {peaks['all'] / peaks['tenth']:.2f}")
        print(f"resumed on all: first step after {run(command, flags.steps + 1)[1]:.1f} s")


if __name__ == "__main__":
    main()
