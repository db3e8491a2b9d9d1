"""Does the context help to choose a gender? Short runs of the class head of `pronouns`, alone.

    python -m benchmarks.context --task en-fr-2015 --data DATA --output OUT baseline source target

data.sh prepares DATA. The measure is the share of all the test's pronouns with a gender for which
that gender is chosen. Each design is set against the first. The same command goes on after a break.
"""

import argparse
import pathlib
import subprocess
import sys

import numpy as np

import tfpronoun
from tfpronoun.evaluation import gender, significance
from tfpronoun.evaluation.cases import GoldSet
from tfpronoun.languages import language_of
from tfpronoun.workflows.probe import with_foreign_context

DESIGNS = {
    "baseline": ["model.variant=baseline", "model.target_context=false"],
    "source": ["model.target_context=false"],
    "target": [],
}
ALONE = ["train.decoder_share=0", "search.head_share=1", "train.save_every=10000"]


def train(flags: argparse.Namespace, job: pathlib.Path, settings: list[str]) -> None:
    command = [sys.executable, "-m", "trainer.task", "--config", "pronouns", "--task", flags.task]
    command += ["--train", f"{flags.data}/short.tsv", "--dev", f"{flags.data}/dev.tsv"]
    length = [f"train.{key}={flags.steps}" for key in ("max_steps", "validate_every")]
    words = [f"--set={setting}" for setting in (*length, *ALONE, *settings, *flags.set)]
    subprocess.run([*command, "--job-dir", str(job), *words], check=True)


def outcomes(gold: GoldSet, job: pathlib.Path, path: pathlib.Path) -> np.ndarray:
    """`[2, placeholders, 2]`: with the true context and with a random one, as `probe` has them.

    Only the lines that hold a gender are read.
    """
    language, model = language_of(gold.task.target_language), tfpronoun.load(job, aim="none")
    lines = [case for case in gold.cases if not case.position]
    wanted = [n for n, case in enumerate(lines) if any(map(language.family, case.line.classes))]
    found = []
    readings = [[case.example for case in lines], with_foreign_context(lines, 1, path)]
    for examples in readings[: 1 if job.name.startswith("baseline") else 2]:  # It reads no context.
        rows = [np.zeros((one.placeholders, len(gold.task.classes))) for one in examples]
        answers = model.log_probabilities([examples[n] for n in wanted])
        for n, answer in zip(wanted, answers, strict=True):
            rows[n] = answer
        found.append(gender.outcomes(gold, np.concatenate(rows)))
    return np.array([found[0], found[-1]])


def report(gold: GoldSet, results: dict[str, np.ndarray]) -> None:
    """Means over the seeds, with 95% intervals over the documents."""

    def cells(found: np.ndarray, sign: str = "") -> list[str]:
        choice = gender.summarise(gold, found, significance.SAMPLES, 1)
        assert choice
        return gender.cells(choice, sign)

    first = next(iter(results.values())).mean(0)[0]
    print(f"{np.isfinite(first[:, 0]).sum():,} pronouns with a gender")
    print("| design | accuracy | log-loss | by seed | gain | change | random context | change |")
    counts = np.array([gold.labels.count(name) for name in gold.task.classes])
    usual = gender.outcomes(gold, np.tile(np.log(counts / counts.sum()), (len(gold.labels), 1)))
    print("| always the commonest gender |", " | ".join(cells(usual)), "|")
    for name, runs in results.items():
        true, random = runs.mean(0)
        by_seed = ", ".join(f"{np.nanmean(run[0, :, 0]):.1f}" for run in runs)
        changes = [*cells(true - first, "+"), *cells(random - true, "+")]
        print("|", " | ".join([name, *cells(true), by_seed, *changes]), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("designs", nargs="+", choices=DESIGNS)
    parser.add_argument("--task", required=True)
    parser.add_argument("--data", type=pathlib.Path, required=True)
    parser.add_argument("--output", type=pathlib.Path, required=True)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--steps", type=int, default=600)
    parser.add_argument("--part", choices=("dev", "test"), default="test")
    parser.add_argument("--set", action="append", default=[], help="a config key, for every run")
    flags = parser.parse_args()
    path = flags.data / f"{flags.part}.tsv"
    gold = GoldSet.read(tfpronoun.load_task(flags.task), path)
    seeds = range(1, flags.seeds + 1)
    jobs = {name: [flags.output / f"{name}-{seed}" for seed in seeds] for name in flags.designs}
    stored = f"{flags.part}.outcomes.npy"
    # All training comes first: loading a model sets variables that would slow the next run.
    for seed in seeds:
        for name, own in jobs.items():
            if not any(own[seed - 1].glob("*.outcomes.npy")):
                train(flags, own[seed - 1], [*DESIGNS[name], f"train.seed={seed}"])
    for job in (job for own in jobs.values() for job in own if not (job / stored).exists()):
        np.save(job / stored, outcomes(gold, job, path))
    results = {name: np.array([np.load(j / stored) for j in own]) for name, own in jobs.items()}
    report(gold, results)


if __name__ == "__main__":
    main()
