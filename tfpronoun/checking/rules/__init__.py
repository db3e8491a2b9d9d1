"""The table of rules. A rule is a module with a `judge`, and its docstring is its documentation."""

from collections.abc import Sequence

from tfpronoun.checking.align import Sentence
from tfpronoun.checking.rules import subject
from tfpronoun.checking.rules.verdict import Verdict
from tfpronoun.predictors.predictor import Predictor

RULES = {
    "subject": subject,
}


def judge(predictor: Predictor, sentences: Sequence[Sentence]) -> list[Verdict]:
    """All rules' verdicts, in the order of the text. Of two on one word, the surer one stands."""
    judged = {name: rule.judge(predictor, sentences) for name, rule in RULES.items()}
    found = [verdict._replace(rule=name) for name, own in judged.items() for verdict in own]
    numbers = {sentence: number for number, sentence in enumerate(sentences)}
    surest = {(numbers[v.sentence], v.word): v for v in sorted(found, key=lambda v: v.confidence)}
    return [surest[place] for place in sorted(surest)]
