"""What a model brings to a check besides its guesses: its antecedents, and its weighing."""

from typing import NamedTuple

from tfpronoun.artifacts.judge_files import Scale, Weighing, shipped_weighing
from tfpronoun.languages import base_language, language_of
from tfpronoun.predictors.ensemble import Ensemble
from tfpronoun.predictors.predictor import Predictor
from tfpronoun.predictors.signature import SignaturePredictor


class Judgement(NamedTuple):
    """A job, its export and a server of that export have the same."""

    weighing: Weighing
    scale: Scale
    finder: SignaturePredictor | None
    """The model or member that finds antecedents, if one can for these languages."""
    is_measured: bool
    """Whether the weighing was fitted for these languages."""

    @classmethod
    def of(cls, predictor: Predictor) -> "Judgement":
        """An ensemble has that of its first member that finds antecedents."""
        task, members = predictor.task, _members(predictor)
        finder = next((member for member in members if member.traits.points), None)
        owner = finder or (predictor if isinstance(predictor, SignaturePredictor) else None)
        weighing = (owner and owner.traits.weighing) or shipped_weighing()
        is_english = base_language(task.source_language) == "en"
        scale = weighing.languages.get(base_language(task.target_language)) if is_english else None
        if finder and scale and language_of(task.target_language).nouns:
            return cls(weighing, scale, finder, is_measured=True)
        return cls(weighing, weighing.without_nouns, None, is_measured=scale is not None)


def _members(predictor: Predictor) -> list[SignaturePredictor]:
    if isinstance(predictor, Ensemble):
        return [one for member in predictor.members for one in _members(member)]
    return [predictor] if isinstance(predictor, SignaturePredictor) else []
