"""What each option of a recurrent model adds: short runs that differ from the first in one thing.

    python benchmarks/options.py --data DATA --output OUT

recipe_data.sh prepares DATA. The runs are validated on its dev talks, and scored on its test talks.
The same command goes on after a break.
"""

import argparse
import pathlib
import subprocess
import sys

import numpy as np

import tfpronoun
from tfpronoun.evaluation import decision, significance
from tfpronoun.evaluation.cases import GoldSet

TASK = "en-fr-2015"
REFERENCE = {
    "model.context_sentences": 1,
    "model.target_context": "false",
    "train.class_weight": 4,
    "train.weights": "{}",
    "train.final_weights": "{}",
    "train.max_minutes": "null",
    "train.save_every": 50,
    "search.aim": "none",
}
RUNS: dict[str, dict[str, object]] = {
    "reference": {},
    "target-context": {"model.target_context": "true"},
    "weights": {"train.weights": "{'ted*': 3, 'diabla/*': 3, 'europarl/*': 0.4}"},
    "final": {"train.final_weights": "{'ted*': 1, 'diabla/*': 1}"},
    "unweighted-classes": {"train.class_weight": 1},
    "heavy-classes": {"train.class_weight": 16},
    "three-sentences": {"model.context_sentences": 3},
}


def train(data: pathlib.Path, job: pathlib.Path, settings: dict[str, object]) -> None:
    command = [sys.executable, "-m", "trainer.task", "--config", "cpu", "--task", TASK]
    command += ["--train", f"{data}/train.tsv", "--dev", f"{data}/dev.tsv", "--job-dir", str(job)]
    subprocess.run([*command, *(f"--set={k}={v}" for k, v in settings.items())], check=True)


def report(gold: GoldSet, models: dict[str, tfpronoun.Predictor]) -> None:
    """Each row against the first, with 95% intervals over the talks."""
    task, samples = gold.task, significance.SAMPLES
    examples = [case.example for case in gold.cases if not case.position]
    tallies, losses = [], []
    print("| run | macro F1 | change | log-loss | change |\n|---|--:|--:|--:|--:|")
    for name, model in models.items():
        answers = np.concatenate(model.log_probabilities(examples))
        tallies.append(gold.tally([task.classes[index] for index in answers.argmax(1)]))
        losses.append(-answers[decision.one_hot(task, gold.labels)])
        first, score = (significance.score(task, tallies[index]) for index in (0, -1))
        draws = significance.bootstrap(task, [tallies[0], tallies[-1]], samples, seed=1)
        low, high = significance.interval(draws[:, 1] - draws[:, 0])
        change = losses[-1] - losses[0]
        least, most = significance.mean_interval(gold.unit_numbers, change, samples, seed=1)
        print(
            f"| {name} | {score:.1f} | {score - first:+.1f} [{low:+.1f}, {high:+.1f}] "
            f"| {losses[-1].mean():.3f} | {change.mean():+.3f} [{least:+.3f}, {most:+.3f}] |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=pathlib.Path, required=True)
    parser.add_argument("--output", type=pathlib.Path, required=True)
    parser.add_argument("--steps", type=int, default=1200)
    flags = parser.parse_args()
    length = dict.fromkeys(("train.max_steps", "train.validate_every"), flags.steps)
    for name, changes in RUNS.items():
        train(flags.data, flags.output / name, REFERENCE | length | changes)
    models = {name: tfpronoun.load(flags.output / name) for name in RUNS}
    models["decision rule"] = tfpronoun.load(flags.output / "reference", aim="macro")
    models["ensemble of four"] = tfpronoun.Ensemble(list(models.values())[:4])
    report(GoldSet.read(tfpronoun.load_task(TASK), flags.data / "test.tsv"), models)


if __name__ == "__main__":
    main()
