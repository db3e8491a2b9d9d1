"""What the predictors share that run the `serving_default` signature, wherever it runs."""

import abc
from collections.abc import Mapping, Sequence

import numpy as np

from tfpronoun.inference.predictor import Predictor, Refused
from tfpronoun.text.example import Example
from tfpronoun.text.limits import OK
from tfpronoun.text.writing import detokenize, restore_case

Columns = Mapping[str, Sequence[str]]
Outputs = Mapping[str, Sequence]


class SignaturePredictor(Predictor):
    """A subclass gives `run`."""

    @abc.abstractmethod
    def run(self, signature: str, inputs: Columns) -> Outputs:
        """Runs a signature. Each output has one entry per row, and text is `str`."""

    def log_probabilities(self, examples: Sequence[Example]) -> list[np.ndarray]:
        counts = [example.placeholders for example in examples]
        results = [np.zeros((0, len(self.task.classes)), np.float32) for _ in examples]
        asked = [index for index, count in enumerate(counts) if count]
        if not asked:
            return results
        outputs = self._ask("serving_default", examples, asked, ("source", "context", "target"))
        for index, rows in zip(asked, outputs["probabilities"], strict=True):
            results[index] = np.log(np.asarray(rows[: counts[index]], np.float32))
        return results

    def translate(self, examples: Sequence[Example]) -> list[str]:
        if not examples:
            return []
        outputs = self._ask("translate", examples, range(len(examples)), ("source", "context"))
        language = self.task.target_language
        return [
            detokenize(restore_case(text, example.source, language=language), language)
            for text, example in zip(outputs["translation"], examples, strict=True)
        ]

    def _ask(
        self, signature: str, examples: Sequence[Example], rows: Sequence[int], keys: Sequence[str]
    ) -> Outputs:
        outputs = self.run(signature, {k: [getattr(examples[i], k) for i in rows] for k in keys})
        for index, status in zip(rows, outputs["status"], strict=True):
            if status != OK:
                raise Refused(status, index)
        return outputs
