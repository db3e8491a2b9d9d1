"""Whether an export, run through TensorFlow's C API, gives its model's answers on a task file.

python -m benchmarks.export_agreement --job job --export exports/1 --input teddev.tsv
"""

import argparse
import sys

import numpy as np

import tfpronoun
from tests.consumers.driver import through_c_api
from tfpronoun.core.io.files import batched
from tfpronoun.data.taskfile import read_task_file, with_context
from tfpronoun.predictors.signature import SignaturePredictor


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("--job", "--export", "--input"):
        parser.add_argument(name, required=True)
    parser.add_argument("--task", help="for masked-lm")
    flags = parser.parse_args()
    examples = [e for _, e in with_context(read_task_file(flags.input, labels="ignored"))]
    model = tfpronoun.load(flags.job, task=flags.task)
    assert isinstance(model, SignaturePredictor)
    calls = [("serving_default", model.columns(batch)) for batch in batched(examples, 256)]
    answers = through_c_api(flags.export, calls)
    classes, probabilities = (
        np.array([x for answer in answers for x in answer[key]])
        for key in ("classes", "probabilities")
    )
    real = classes != ""
    choices = [c for line in model.predict_batch(examples) for c in line]
    same = int(np.sum(classes[real] == [c.label for c in choices]))
    ours = [list(c.probabilities.values()) for c in choices]
    difference = np.abs(probabilities.reshape(len(classes), -1)[real] - ours).max()
    print(
        f"{same} of {len(choices)} classes agree; probabilities differ by at most {difference:.0e}"
    )
    sys.exit(same < len(choices) or bool(difference > 1e-3))


if __name__ == "__main__":
    main()
