"""The table of rules. A rule is a module with a `judge`, and its docstring is its documentation.

`judge` yields a `Verdict` or an `Omission` for each pronoun of its kind. It gives no verdict in a
sentence that has a `skip`. The module also has:

- `IS_DEFAULT`: whether it runs unasked, wherever it can;
- `LANGUAGES`: the pairs of source and target language for which it works, or None for any;
- if it needs more of a model than its task's classes, `unable(predictor)`, which gives the cause
  and the remedy if this one will not do, and otherwise None.
"""

from collections.abc import Iterable, Sequence
from types import ModuleType

from tfpronoun.checking.rules import address, subject
from tfpronoun.checking.rules import object as object_
from tfpronoun.checking.rules.verdict import Omission, Verdict
from tfpronoun.checking.sentences import Sentence
from tfpronoun.predictors.predictor import Predictor

RULES: dict[str, ModuleType] = {
    "subject": subject,
    "object": object_,
    "address": address,
}


def judge(
    predictor: Predictor,
    sentences: Sequence[Sentence],
    names: Iterable[str],
    wanted_address: str | None = None,
) -> tuple[list[Verdict], list[Omission]]:
    """What the named rules judged and what none of them could, each in the order of the text.

    Of two verdicts on one word, the surer one stands.
    """
    numbers = {sentence: number for number, sentence in enumerate(sentences)}
    found: list[Verdict] = []
    omitted: dict[tuple[int, int, bool], Omission] = {}
    for name in names:
        options = {"wanted": wanted_address} if name == "address" else {}
        for one in RULES[name].judge(predictor, sentences, **options):
            if not _is_asked(one):
                continue
            if isinstance(one, Omission):
                omitted.setdefault((numbers[one.sentence], one.word, one.is_in_source), one)
            else:
                found.append(one._replace(rule=name))
    found.sort(key=lambda verdict: verdict.confidence)
    surest = {(numbers[v.sentence], v.word, False): v for v in found}
    left = sorted(omitted.keys() - surest.keys())
    return [surest[place] for place in sorted(surest)], [omitted[place] for place in left]


def _is_asked(one: Verdict | Omission) -> bool:
    """A sentence that runs over lines may begin in the context, and end after it."""
    if isinstance(one, Omission) and one.is_in_source:
        return one.sentence.is_asked
    return one.sentence.offset(one.word) >= one.sentence.bitext.judged_from
