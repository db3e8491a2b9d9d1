"""A model's score on a gold file, with its interval, calibration, speed and peak memory.

    python benchmarks/accuracy.py --model masked-lm --task en-fr-2015 --gold teddev.tsv

The model is given examples, which have no field for columns 1 and 2.
"""

import argparse
import resource
import time

import numpy as np

import tfpronoun
from tfpronoun.evaluation import decision, gender, report, significance
from tfpronoun.evaluation.cases import GoldSet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", action="append", required=True)
    parser.add_argument("--task", required=True)
    parser.add_argument("--gold", required=True)
    flags = parser.parse_args()
    started = time.monotonic()
    model = tfpronoun.load(flags.model, task=flags.task)
    model.predict("It is.", "REPLACE .")
    loaded = time.monotonic()
    task, gold = model.task, GoldSet.read(model.task, flags.gold)
    examples = [case.example for case in gold.cases if not case.position]
    answers = np.concatenate(model.log_probabilities(examples))
    rate = len(answers) / (time.monotonic() - loaded)

    chosen = [task.classes[index] for index in answers.argmax(1)]
    draws = significance.bootstrap(task, [gold.tally(chosen)], significance.SAMPLES, seed=1)
    print(report.as_text(tfpronoun.Scores.count(task, gold.labels, chosen)))
    low, high = significance.interval(draws)
    print(f"\n95% interval: {low:.1f} to {high:.1f}, from {gold.units} {gold.unit}s")
    if choice := gender.summarise(gold, gender.outcomes(gold, answers), significance.SAMPLES, 1):
        print(f"the right gender of {choice.total:,}: {gender.cells(choice)[0]}")
    print(f"calibration error: {decision.calibration_error(task, answers, gold.labels):.1f}%")
    print(f"first answer after {loaded - started:.0f} s, then {rate:.1f} pronouns a second")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:,.0f} MiB")


if __name__ == "__main__":
    main()
