"""Writes a comparison's page, with a model's attention at each error."""

from tfpronoun.core.errors import InputError
from tfpronoun.core.explanation import Explanation
from tfpronoun.core.io import files, storage
from tfpronoun.core.io.storage import Path
from tfpronoun.evaluation import page
from tfpronoun.evaluation.comparison import Comparison
from tfpronoun.predictors.batching import in_batches
from tfpronoun.predictors.predictor import Predictor


def write_comparison_page(
    comparison: Comparison, output: Path, predictor: Predictor | None = None, *, name: str = "model"
) -> None:
    """Writes a comparison as one HTML file. `name` is what the page calls the predictor."""
    storage.refuse_overwrite(output, comparison._inputs)
    explanations = {} if predictor is None else _explain_errors(comparison, predictor)
    with files.write_lines(output) as write:
        write(page.render(comparison, explanations, name))


def _explain_errors(comparison: Comparison, predictor: Predictor) -> dict[int, Explanation]:
    gold = comparison.gold
    if set(predictor.task.classes) != set(gold.task.classes):
        cause = f"the model's task, {predictor.task.name}, has other classes than {gold.task.name}"
        raise InputError(f"{cause}; give a model for this task")
    errors = {index: gold.cases[index] for index in page.shown_cases(comparison)}
    examples = {case.line.number: case.example for case in errors.values()}
    answers = in_batches(predictor.explain, list(examples.values()), list(examples), gold.path)
    by_line = dict(zip(examples, answers, strict=True))
    return {index: by_line[case.line.number][case.position] for index, case in errors.items()}
