"""The choice between genders, which shows the use of a context long before a macro score does.

It is measured where the gold class has a gender, among the classes that differ from it only in
that: `il` or `elle`, `ils` or `elles`, `er`, `sie` or `es`.
"""

import dataclasses

import numpy as np

from tfpronoun.evaluation import significance
from tfpronoun.evaluation.cases import GoldSet
from tfpronoun.evaluation.decision import LEAST
from tfpronoun.evaluation.report import bracketed

HEADINGS = ["gender: accuracy [95%]", "log-loss [95%]"]


@dataclasses.dataclass(frozen=True)
class GenderChoice:
    """Means over the `total` pronouns that have a gender, or the changes in them."""

    total: int
    accuracy: float
    """In percent."""
    accuracy_interval: tuple[float, float]
    log_loss: float
    """In nats; lower is better."""
    log_loss_interval: tuple[float, float]


def outcomes(gold: GoldSet, log_probabilities: np.ndarray) -> np.ndarray:
    """`[placeholders, 2]`: 100 if the gender is right, and the loss; NaN where there is none."""
    from tfpronoun.languages import language_of

    language, classes = language_of(gold.task.target_language), np.array(gold.task.classes)
    families = {name: np.isin(classes, list(language.family(name))) for name in gold.task.classes}
    found = np.full((len(gold.labels), 2), np.nan)
    for index, (label, row) in enumerate(zip(gold.labels, log_probabilities, strict=True)):
        if families[label].sum() > 1:
            row = np.fmax(row, LEAST, dtype=float)
            own, others = row[classes == label][0], row[families[label] & (classes != label)]
            found[index] = 100 * (own > others.max()), np.logaddexp.reduce([own, *others]) - own
    return found


def summarise(gold: GoldSet, found: np.ndarray, samples: int, seed: int) -> GenderChoice | None:
    """Of `outcomes`, or of the difference of two. None if no pronoun has a gender."""
    if not (kept := ~np.isnan(found[:, 0])).any():
        return None
    units = np.unique(np.array(gold.unit_numbers)[kept], return_inverse=True)[1].tolist()
    accuracy, loss = (
        (float(x.mean()), significance.mean_interval(units, x, samples, seed))
        for x in found[kept].T
    )
    return GenderChoice(int(kept.sum()), *accuracy, *loss)


def cells(choice: GenderChoice, sign: str = "") -> list[str]:
    """Under `HEADINGS`. A change has the `sign` "+"."""
    return [
        bracketed(choice.accuracy, choice.accuracy_interval, f"{sign}.1f"),
        bracketed(choice.log_loss, choice.log_loss_interval, f"{sign}.3f"),
    ]
