"""The table of model families, by the `family` of their config classes."""

from tfpronoun.core.config import MASKED_LM, RECURRENT, AnyConfig
from tfpronoun.models.family import Family
from tfpronoun.recurrent.family import Recurrent
from tfpronoun.xlmr.family import Masked

FAMILIES: dict[str, Family] = {RECURRENT: Recurrent(), MASKED_LM: Masked()}


def family_of(config: AnyConfig) -> Family:
    """The family that a config describes a model of."""
    return FAMILIES[config.family]
