"""Choose the pronouns of a translation, with the previous sentence in view.

The names in `__all__` are the public API, as in docs/reference/python.md. Each is imported on
first use, so that `import tfpronoun` does not load TensorFlow.
"""

import importlib
from typing import TYPE_CHECKING, Any

from tfpronoun.core.version import __version__ as __version__

if TYPE_CHECKING:
    from export.versions import export as export
    from tfpronoun.checking.checker import check as check
    from tfpronoun.checking.findings import Finding as Finding
    from tfpronoun.checking.repair import Repair as Repair
    from tfpronoun.checking.repair import repair as repair
    from tfpronoun.checking.review import Review as Review
    from tfpronoun.core.errors import InputError as InputError
    from tfpronoun.core.errors import RunError as RunError
    from tfpronoun.core.example import Example as Example
    from tfpronoun.core.explanation import Explanation as Explanation
    from tfpronoun.core.tasks import Task as Task
    from tfpronoun.core.translation import CutOff as CutOff
    from tfpronoun.data.preparation.prepare import prepare as prepare
    from tfpronoun.data.split import split as split
    from tfpronoun.data.tasks import load_task as load_task
    from tfpronoun.evaluation.comparison import Comparison as Comparison
    from tfpronoun.evaluation.comparison import compare as compare
    from tfpronoun.evaluation.effects import Probe as Probe
    from tfpronoun.evaluation.evaluate import evaluate as evaluate
    from tfpronoun.evaluation.scores import Scores as Scores
    from tfpronoun.predictors.ensemble import Ensemble as Ensemble
    from tfpronoun.predictors.loading import load as load
    from tfpronoun.predictors.predictor import Choice as Choice
    from tfpronoun.predictors.predictor import Predictor as Predictor
    from tfpronoun.scoring.comparison import TranslationComparison as TranslationComparison
    from tfpronoun.scoring.evaluate import compare_translations as compare_translations
    from tfpronoun.scoring.evaluate import evaluate_translation as evaluate_translation
    from tfpronoun.scoring.scores import TranslationScores as TranslationScores
    from tfpronoun.workflows.calibrate import calibrate as calibrate
    from tfpronoun.workflows.comparison_page import write_comparison_page as write_comparison_page
    from tfpronoun.workflows.distil import teach as teach
    from tfpronoun.workflows.experiment.run import run_experiment as run_experiment
    from tfpronoun.workflows.predict import predict_file as predict_file
    from tfpronoun.workflows.probe import probe as probe
    from tfpronoun.workflows.score import score_file as score_file
    from tfpronoun.workflows.translate import translate_file as translate_file
    from trainer.fitting import dataset as dataset
    from trainer.fitting import save_job as save_job
    from trainer.run import train as train

_HOMES = {
    "Choice": "tfpronoun.predictors.predictor",
    "Comparison": "tfpronoun.evaluation.comparison",
    "CutOff": "tfpronoun.core.translation",
    "Ensemble": "tfpronoun.predictors.ensemble",
    "Example": "tfpronoun.core.example",
    "Explanation": "tfpronoun.core.explanation",
    "Finding": "tfpronoun.checking.findings",
    "InputError": "tfpronoun.core.errors",
    "Predictor": "tfpronoun.predictors.predictor",
    "Probe": "tfpronoun.evaluation.effects",
    "Repair": "tfpronoun.checking.repair",
    "Review": "tfpronoun.checking.review",
    "RunError": "tfpronoun.core.errors",
    "Scores": "tfpronoun.evaluation.scores",
    "Task": "tfpronoun.core.tasks",
    "TranslationComparison": "tfpronoun.scoring.comparison",
    "TranslationScores": "tfpronoun.scoring.scores",
    "calibrate": "tfpronoun.workflows.calibrate",
    "check": "tfpronoun.checking.checker",
    "compare": "tfpronoun.evaluation.comparison",
    "compare_translations": "tfpronoun.scoring.evaluate",
    "dataset": "trainer.fitting",
    "evaluate": "tfpronoun.evaluation.evaluate",
    "evaluate_translation": "tfpronoun.scoring.evaluate",
    "export": "export.versions",
    "load": "tfpronoun.predictors.loading",
    "load_task": "tfpronoun.data.tasks",
    "predict_file": "tfpronoun.workflows.predict",
    "prepare": "tfpronoun.data.preparation.prepare",
    "probe": "tfpronoun.workflows.probe",
    "repair": "tfpronoun.checking.repair",
    "run_experiment": "tfpronoun.workflows.experiment.run",
    "save_job": "trainer.fitting",
    "score_file": "tfpronoun.workflows.score",
    "split": "tfpronoun.data.split",
    "teach": "tfpronoun.workflows.distil",
    "train": "trainer.run",
    "translate_file": "tfpronoun.workflows.translate",
    "write_comparison_page": "tfpronoun.workflows.comparison_page",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tfpronoun' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
