"""sacreBLEU's two metrics, as they suit a target language."""

from sacrebleu.metrics import BLEU, CHRF
from sacrebleu.metrics.base import Metric

from tfpronoun.languages import base_language

# sacreBLEU's own choice for Japanese and Korean needs MeCab, and it has none for the others here.
_TOKENIZERS = {"zh": "zh"} | dict.fromkeys(("ja", "th", "lo", "km", "my", "bo"), "char")


def metrics(language: str, references: list[str]) -> dict[str, Metric]:
    """By the names that `train.best_by` takes. Each holds the references."""
    tokenize = _TOKENIZERS.get(base_language(language), "13a")
    return {
        "bleu": BLEU(tokenize=tokenize, force=True, references=[references]),
        "chrf": CHRF(references=[references]),
    }
