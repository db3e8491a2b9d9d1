"""The table of rules. A rule is a module with a `judge`, and its docstring is its documentation."""

from collections.abc import Sequence

from tfpronoun.checking.align import Sentence
from tfpronoun.checking.rules import subject
from tfpronoun.checking.rules.verdict import Verdict
from tfpronoun.predictors.predictor import Predictor

RULES = {
    "subject": subject,
}


def judge(predictor: Predictor, sentences: Sequence[Sentence]) -> dict[Sentence, list[Verdict]]:
    """All rules' verdicts, in the order of the text. Of two on one word, the surer one stands."""
    verdicts: dict[Sentence, dict[int, Verdict]] = {sentence: {} for sentence in sentences}
    for name, rule in RULES.items():
        for verdict in rule.judge(predictor, sentences):
            own = verdicts[verdict.sentence]
            if verdict.word not in own or verdict.confidence > own[verdict.word].confidence:
                own[verdict.word] = verdict._replace(rule=name)
    return {s: [own[word] for word in sorted(own)] for s, own in verdicts.items() if own}
