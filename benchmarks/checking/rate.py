"""One predictor's pronouns a second, once it is warm. `speed` runs this in a process of its own."""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from typing import Any

import tfpronoun
from tfpronoun.artifacts.names import default_model
from tfpronoun.data.taskfile import read_task_file, with_context


def plain(predictor: Any, examples: Sequence[tfpronoun.Example]) -> Callable[[slice], object]:
    """The rows of the predictor's own inputs, made beforehand, through `plain_onnx`."""
    from benchmarks.checking.plain_onnx import Plain
    from tfpronoun.xlmr import layout, lines

    encoder, config = predictor.encoder, predictor.job.config.model
    read = [lines.read(vars(example), config, encoder.vocabulary) for example in examples]
    rows = [[window.tokens for window in layout.lay_out(line, encoder.mask)] for line in read]
    model = Plain(encoder.weights)
    return lambda part: [model(row) for own in rows[part] for row in own]


def main() -> None:
    """Prints the rate as JSON."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test")
    parser.add_argument("lines", type=int)
    parser.add_argument("model")
    parser.add_argument("--plain", action="store_true")
    flags = parser.parse_args()
    model, task = flags.model, tfpronoun.load_task("en-fr-2015")
    examples = [x for _, x in with_context(read_task_file(flags.test, task)) if x.placeholders]
    examples = examples[:: max(1, len(examples) // flags.lines)][: flags.lines]
    if model == "default":
        model, task = default_model(task)
    predictor = tfpronoun.load(model, task=task)

    def predict(part: slice) -> object:
        return predictor.log_probabilities(examples[part])

    answer = plain(predictor, examples) if flags.plain else predict
    answer(slice(2))
    started = time.monotonic()
    answer(slice(None))
    seconds = time.monotonic() - started
    count = sum(example.placeholders for example in examples)
    print(json.dumps({"rate": count / seconds}))


if __name__ == "__main__":
    main()
