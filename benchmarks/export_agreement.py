"""Whether an export, run without tfpronoun, gives its job directory's answers on a task file.

python benchmarks/export_agreement.py --job job --export exports/1 --input teddev.tsv
"""

import argparse
import json
import pathlib
import subprocess
import sys

import numpy as np

import tfpronoun
from tfpronoun.data.taskfile import read_task_file, with_context
from tfpronoun.predictors.signature import SignaturePredictor

CONSUMER = pathlib.Path(__file__).parents[1] / "tests" / "consumers" / "plain_tensorflow.py"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--job", "--export", "--input"):
        parser.add_argument(name, required=True)
    flags = parser.parse_args()
    examples = [e for _, e in with_context(read_task_file(flags.input, labels="ignored"))]
    model = tfpronoun.load(flags.job)
    assert isinstance(model, SignaturePredictor)
    columns = model.columns(examples)
    printed = subprocess.check_output(
        [sys.executable, CONSUMER, flags.export], input=json.dumps(columns), text=True
    )
    outputs = {key: np.array(value) for key, value in json.loads(printed).items()}
    real = outputs["classes"] != ""
    choices = [c for line in model.predict_batch(examples) for c in line]
    same = int(np.sum(outputs["classes"][real] == [c.label for c in choices]))
    ours = [list(c.probabilities.values()) for c in choices]
    difference = np.abs(outputs["probabilities"][real] - ours).max()
    print(
        f"{same} of {len(choices)} classes agree; probabilities differ by at most {difference:.0e}"
    )
    sys.exit(same < len(choices) or bool(difference > 1e-3))


if __name__ == "__main__":
    main()
