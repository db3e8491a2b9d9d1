"""What the predictors share that run the `serving_default` signature, wherever it runs."""

import abc
import base64
import collections
import functools
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from tfpronoun.artifacts.exports import Traits
from tfpronoun.core.example import Example, signature_inputs
from tfpronoun.core.explanation import Explanation
from tfpronoun.core.limits import OK
from tfpronoun.core.tasks import require_classes
from tfpronoun.core.translation import CUT_OFF, CutOff, Translation
from tfpronoun.languages.writing import detokenize, restore_case
from tfpronoun.predictors.predictor import Predictor, Refused, Unable

if TYPE_CHECKING:
    from tfpronoun.xlmr.vocabulary import Vocabulary

Columns = Mapping[str, Sequence[str]]
Outputs = Mapping[str, Any]

Texts = Mapping[str, list[bytes]]
Arrays = dict[str, np.ndarray]
Function = Callable[[Texts], Arrays]
"""A signature in this process."""


class SignaturePredictor(Predictor):
    """A subclass gives `run`."""

    def __init__(self, traits: Traits) -> None:
        self.traits, self.task, self.lemmatized = traits, traits.task, traits.lemmatized
        self.more_inputs, self.whole_text = traits.more_inputs, traits.whole_text

    @abc.abstractmethod
    def run(self, signature: str, inputs: Columns) -> Outputs:
        """Runs a signature. Each output has one entry per row, and text is `str`."""

    @functools.cached_property
    def vocabulary(self) -> "Vocabulary":
        """Of a model that `points`: the pieces in which `point` and `align` take their text."""
        from tfpronoun.xlmr.vocabulary import Vocabulary

        return Vocabulary(base64.b64decode(self.run("vocabulary", {"request": [""]})["base64"][0]))

    def log_probabilities(self, examples: Sequence[Example]) -> list[np.ndarray]:
        """Runs `serving_default` on the examples that have a placeholder."""
        require_classes(self.task)
        counts = [example.placeholders for example in examples]
        results = [np.zeros((0, len(self.task.classes)), np.float32) for _ in examples]
        wanted = [index for index, count in enumerate(counts) if count]
        outputs = self._answer("serving_default", examples, wanted)
        for index, rows in zip(wanted, outputs["probabilities"], strict=True):
            results[index] = np.log(np.asarray(rows[: counts[index]], np.float32))
        return results

    def translate(self, examples: Sequence[Example]) -> list[str]:
        """Runs `translate`, and gives text for a reader. Raises `CutOff` if any did not end."""
        outputs = self._answer("translate", examples, range(len(examples)))
        pairs = zip(outputs["translation"], examples, strict=True)
        texts = [self._written(text, example) for text, example in pairs]
        if cut := [index for index, status in enumerate(outputs["status"]) if status == CUT_OFF]:
            raise CutOff(texts, cut)
        return texts

    def n_best(self, examples: Sequence[Example], width: int, most: int) -> list[list[Translation]]:
        """Runs `n_best`. Each source gets from one to `most` translations, the best first."""
        outputs = self._answer("n_best", examples, range(len(examples)), beam_width=str(width))
        lists = []
        for row, example in enumerate(examples):
            fields = (outputs[key][row][:most] for key in ("translations", "scores", "tokens"))
            found = [
                Translation(self._written(text, example), float(cost), int(tokens))
                for text, cost, tokens in zip(*fields, strict=True)
                if tokens
            ]
            if outputs["status"][row] == CUT_OFF:
                found[0] = found[0]._replace(is_cut=True)
            lists.append(found or [Translation("")])
        return lists

    def _written(self, text: str, example: Example) -> str:
        """Restores letter case and spacing, unless the model keeps them."""
        if self.whole_text:
            return text
        language = self.task.target_language
        return detokenize(restore_case(text, example.source, language=language), language)

    def score(self, examples: Sequence[Example]) -> list[float]:
        """Runs `score`."""
        return list(map(float, self._answer("score", examples, range(len(examples)))["score"]))

    def explain(self, examples: Sequence[Example]) -> list[list[Explanation]]:
        """Runs `explain`, and drops its padding."""
        require_classes(self.task)
        outputs = self._answer("explain", examples, range(len(examples)))
        return [
            [self._explanation(outputs, row, place) for place in range(example.placeholders)]
            for row, example in enumerate(examples)
        ]

    def _explanation(self, outputs: Outputs, row: int, place: int) -> Explanation:
        def attention(side: str) -> tuple[tuple[str, float], ...]:
            if f"{side}_tokens" not in outputs:
                return ()
            tokens, weights = outputs[f"{side}_tokens"][row], outputs[f"{side}_attention"][row]
            return tuple((t, float(w)) for t, w in zip(tokens, weights[place], strict=True) if t)

        gates = {
            gate: (float(outputs[gate][row][place]), float(outputs[f"{gate}_elsewhere"][row]))
            for gate in sorted(outputs)
            if f"{gate}_elsewhere" in outputs
        }
        shares = map(float, outputs["probabilities"][row][place])
        probabilities = dict(zip(self.task.classes, shares, strict=True))
        return Explanation(probabilities, attention("source"), attention("context"), gates)

    def columns(
        self, examples: Sequence[Example], signature: str = "serving_default", **options: str
    ) -> Columns:
        """The examples as that signature's inputs. `options` are those that all rows share."""
        return {
            key: [options[key] if key in options else getattr(example, key) for example in examples]
            for key in signature_inputs(signature, self.more_inputs)
        }

    def _answer(
        self, signature: str, examples: Sequence[Example], rows: Sequence[int], **options: str
    ) -> Outputs:
        if not rows:
            return collections.defaultdict(list)
        inputs = self.columns([examples[i] for i in rows], signature, **options)
        outputs = self.run(signature, inputs)
        for index, status in zip(rows, outputs["status"], strict=True):
            if status not in (OK, CUT_OFF):
                raise Refused(status, index)
        return outputs


def more_inputs(predictor: Predictor) -> tuple[str, ...]:
    """The further context that it is known to read."""
    return predictor.more_inputs if isinstance(predictor, SignaturePredictor) else ()


def require(signature: str, offered: Sequence[str]) -> None:
    """Raises `Unable` if the model lacks this signature."""
    if signature not in offered:
        work = "translate with another beam" if signature == "n_best" else signature
        raise Unable(f"this model cannot {work}; give the job directory of a recurrent one")


class LocalPredictor(SignaturePredictor):
    """Runs the signatures of a job or an export in this process. Each is built at its first use."""

    def __init__(self, traits: Traits, build: Callable[[str], Function]) -> None:
        super().__init__(traits)
        self._build_once, self._building = functools.cache(build), threading.Lock()

    def run(self, signature: str, inputs: Columns) -> Outputs:
        """Encodes the text, calls the signature, and decodes its outputs."""
        # A lone surrogate is passed on as the invalid UTF-8 that it is, and refused in the graph.
        texts = {
            key: [text.encode("utf-8", "surrogatepass") for text in column]
            for key, column in inputs.items()
        }
        with self._building:
            function = self._build_once(signature)
        return decoded(function(texts))


def decoded(outputs: Arrays) -> Outputs:
    """The outputs, with each array of bytes as lists of `str`."""
    decode: Any = np.frompyfunc(bytes.decode, 1, 1)
    return {key: decode(x).tolist() if x.dtype == object else x for key, x in outputs.items()}
