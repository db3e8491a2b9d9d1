"""Runs `masked-lm` and its tuned jobs on ONNX Runtime, without importing TensorFlow."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, cast

import numpy as np

from tfpronoun import pointing
from tfpronoun.artifacts.checkpoint_file import WEIGHTS
from tfpronoun.artifacts.exports import Traits
from tfpronoun.artifacts.job import Job
from tfpronoun.artifacts.judge_files import weighing_of
from tfpronoun.core.config import MaskedConfig
from tfpronoun.core.example import context_inputs
from tfpronoun.core.limits import OK
from tfpronoun.evaluation.decision import normalise
from tfpronoun.pointing import runtime
from tfpronoun.pointing.choice import pointer_of
from tfpronoun.predictors.signature import Columns, Outputs, SignaturePredictor, require
from tfpronoun.xlmr import lines, pretrained
from tfpronoun.xlmr.encoder import Encoder
from tfpronoun.xlmr.filler import Filler

if TYPE_CHECKING:
    from tfpronoun.models.network import Network


class Slot:
    """Takes one array of a checkpoint, as a variable would. It starts at zero."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.value = np.zeros(shape, np.float32)

    def assign(self, value: np.ndarray) -> None:
        """Refuses another shape."""
        if value.shape != self.value.shape:
            raise ValueError(f"an array is {value.shape} and not {self.value.shape}")
        self.value = value.astype(np.float32, copy=False)


class MaskedPredictor(SignaturePredictor):
    """Gives what the job's export gives. `encoder` is the model that it runs.

    `restore` assigns a checkpoint's arrays to the slots of their names, and gives the decision
    rule's bias and temperature. `build` makes the Keras model.
    """

    def __init__(
        self,
        job: Job,
        restore: Callable[[dict[str, Slot]], tuple[np.ndarray, float]],
        build: Callable[[], "Network"],
    ) -> None:
        self.job, self._build = job, build
        self._config = config = cast(MaskedConfig, job.config).model
        inputs = context_inputs(config.context_sentences, config.target_context)
        more = tuple(name for name in inputs if name != "context")
        folder = pretrained.find_for(job, config)
        self.encoder = encoder = Encoder(folder, vocabulary=pretrained.vocabulary_of(job))
        self._pointer = pointer_of(job, encoder.weights)
        points = self._pointer is not None
        super().__init__(Traits(job.task, more, job.lemmatized, False, points, weighing_of(job)))
        self.vocabulary = encoder.vocabulary
        shapes = encoder.weights.tuned_shapes(config.tuned_layers, config.rank)
        shapes["adjust"] = (encoder.width + 1, len(job.task.classes))
        slots = {WEIGHTS + name: Slot(shape) for name, shape in shapes.items()}
        self._bias, self._temperature = restore(slots)
        encoder.tune(tuned := {name: slots[WEIGHTS + name].value for name in shapes})
        self._filler = Filler(encoder, job.task, tuned["adjust"], config.rank is not None)

    @functools.cached_property
    def model(self) -> "Network":
        """The same weights as a Keras model, for which TensorFlow is started."""
        return self._build()

    def run(self, signature: str, inputs: Columns) -> Outputs:
        """Rows are padded to the most placeholders. A row's attention is as long as its source."""
        if self._pointer and signature in pointing.INPUTS:
            return self._point_or_align(signature, inputs, self._pointer.arrays)
        require(signature, ("serving_default", "explain"))
        vocabulary, classes = self.encoder.vocabulary, self.task.classes
        texts = (dict(zip(inputs, row, strict=True)) for row in zip(*inputs.values(), strict=True))
        read = [lines.read(row, self._config, vocabulary) for row in texts]
        found, shares = self._filler.fill(read, look=signature == "explain")
        found = normalise((found + self._bias) / self._temperature)
        counts = np.array([line.target.count(vocabulary.mask) for line in read], int)
        is_real = np.arange(counts.max(initial=0)) < counts[:, None]
        probabilities = np.zeros((*is_real.shape, len(classes)), np.float32)
        probabilities[is_real] = np.maximum(np.exp(found), 1e-37)  # Never 0, even by underflow.
        labels = np.full(is_real.shape, "", object)
        labels[is_real] = [classes[index] for index in found.argmax(1)]
        outputs = {
            "classes": labels.tolist(),
            "probabilities": probabilities,
            "status": [line.status for line in read],
        }
        if signature == "explain":
            ended = (np.append(row, 0) for row in shares)
            outputs["source_tokens"] = [[*map(vocabulary.piece, x.source), "</s>"] for x in read]
            outputs["source_attention"] = [[next(ended) for _ in range(n)] for n in counts]
        return outputs

    def _point_or_align(self, signature: str, inputs: Columns, arrays: runtime.Arrays) -> Outputs:
        texts = (inputs[key] for key in pointing.INPUTS[signature])
        numbers = [[list(map(int, text.split())) for text in column] for column in texts]
        status = {"status": [OK] * len(numbers[0])}
        if signature == "align":
            return runtime.align(self._pointed, *numbers) | status
        readings = runtime.read(self._pointed, *numbers)
        return {"shares": [runtime.point_at(arrays, one) for one in readings]} | status

    @functools.cached_property
    def _pointed(self) -> Encoder:
        """The model whose states the pointer reads."""
        reads_base = self._pointer and self._pointer.reads_base
        return Encoder(pretrained.find_base()) if reads_base else self.encoder
