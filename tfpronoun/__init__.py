"""Choose the pronouns of a translation, with the previous sentence in view.

The names in `__all__` are the public API, and docs/python.md describes them. Each is imported on
first use, so that `import tfpronoun` does not load TensorFlow.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from export.versions import export as export
    from tfpronoun.checking.check import check as check
    from tfpronoun.checking.findings import Finding as Finding
    from tfpronoun.checking.review import Review as Review
    from tfpronoun.evaluation.comparison import Comparison as Comparison
    from tfpronoun.evaluation.comparison import compare as compare
    from tfpronoun.evaluation.effects import Probe as Probe
    from tfpronoun.evaluation.evaluate import evaluate as evaluate
    from tfpronoun.evaluation.scores import Scores as Scores
    from tfpronoun.experiment.run import run_experiment as run_experiment
    from tfpronoun.inference.calibrate import calibrate as calibrate
    from tfpronoun.inference.ensemble import Ensemble as Ensemble
    from tfpronoun.inference.explain import write_comparison_page as write_comparison_page
    from tfpronoun.inference.loading import load as load
    from tfpronoun.inference.predict import predict_file as predict_file
    from tfpronoun.inference.predictor import Choice as Choice
    from tfpronoun.inference.predictor import Predictor as Predictor
    from tfpronoun.inference.probe import probe as probe
    from tfpronoun.inference.score import score_file as score_file
    from tfpronoun.inference.teach import teach as teach
    from tfpronoun.inference.translate import translate_file as translate_file
    from tfpronoun.text.errors import InputError as InputError
    from tfpronoun.text.errors import RunError as RunError
    from tfpronoun.text.example import Example as Example
    from tfpronoun.text.explanation import Explanation as Explanation
    from tfpronoun.text.preparation.prepare import prepare as prepare
    from tfpronoun.text.preparation.split import split as split
    from tfpronoun.text.tasks import Task as Task
    from tfpronoun.text.tasks import load_task as load_task
    from trainer.run import train as train

__version__ = "0.1.0"

_HOMES = {
    "Choice": "tfpronoun.inference.predictor",
    "Comparison": "tfpronoun.evaluation.comparison",
    "Ensemble": "tfpronoun.inference.ensemble",
    "Example": "tfpronoun.text.example",
    "Explanation": "tfpronoun.text.explanation",
    "Finding": "tfpronoun.checking.findings",
    "InputError": "tfpronoun.text.errors",
    "Predictor": "tfpronoun.inference.predictor",
    "Probe": "tfpronoun.evaluation.effects",
    "Review": "tfpronoun.checking.review",
    "RunError": "tfpronoun.text.errors",
    "Scores": "tfpronoun.evaluation.scores",
    "Task": "tfpronoun.text.tasks",
    "calibrate": "tfpronoun.inference.calibrate",
    "check": "tfpronoun.checking.check",
    "compare": "tfpronoun.evaluation.comparison",
    "evaluate": "tfpronoun.evaluation.evaluate",
    "export": "export.versions",
    "load": "tfpronoun.inference.loading",
    "load_task": "tfpronoun.text.tasks",
    "predict_file": "tfpronoun.inference.predict",
    "prepare": "tfpronoun.text.preparation.prepare",
    "probe": "tfpronoun.inference.probe",
    "run_experiment": "tfpronoun.experiment.run",
    "score_file": "tfpronoun.inference.score",
    "split": "tfpronoun.text.preparation.split",
    "teach": "tfpronoun.inference.teach",
    "train": "trainer.run",
    "translate_file": "tfpronoun.inference.translate",
    "write_comparison_page": "tfpronoun.inference.explain",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tfpronoun' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
