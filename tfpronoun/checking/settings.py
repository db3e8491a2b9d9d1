"""What a caller may choose of a check: the threshold, the rules, and which findings are fixed."""

import dataclasses
from collections.abc import Iterable

from tfpronoun.checking import ADDRESSES
from tfpronoun.checking.rules import RULES
from tfpronoun.core.errors import InputError
from tfpronoun.core.tasks import Task
from tfpronoun.languages import base_language, identify
from tfpronoun.predictors.predictor import Predictor


@dataclasses.dataclass(frozen=True)
class Settings:
    """They are validated before a model is loaded, which takes long."""

    threshold: float | None = None
    """None stands for the model's own."""
    rules: tuple[str, ...] | None = None
    """None stands for the default ones."""
    address: str | None = None
    """The one of `ADDRESSES` that is wanted. It implies its rule."""
    unsafe_fixes: bool = False
    """Whether the findings that are not sure are corrected too."""

    @classmethod
    def of(
        cls,
        threshold: float | None = None,
        rules: str | Iterable[str] | None = None,
        address: str | None = None,
        unsafe_fixes: bool = False,
    ) -> "Settings":
        """Refuses what is no probability, rule or address. A string has commas between rules."""
        if threshold is not None and not 0 < threshold <= 1:
            cause = f"the threshold must be over 0 and at most 1, not {threshold:g}"
            raise InputError(f"{cause}; write 0.5 for 50%")
        if address is not None and address not in ADDRESSES:
            raise InputError(f"the address must be {' or '.join(ADDRESSES)}, not {address!r}")
        if rules is None:
            return cls(threshold, None, address, unsafe_fixes)
        names = tuple(rules.replace(",", " ").split() if isinstance(rules, str) else rules)
        unknown = [name for name in names if name not in RULES]
        if unknown or not (names or address):
            cause = f"there is no rule {unknown[0]!r}" if unknown else "no rule is named"
            raise InputError(f"{cause}; choose from {', '.join(RULES)}")
        return cls(threshold, names, address, unsafe_fixes)

    @property
    def _asked(self) -> list[str]:
        return [*(self.rules or ()), *(["address"] if self.address else [])]

    def confirm(self, task: Task, predictor: Predictor | None = None) -> None:
        """Refuses a rule that was asked for and cannot run. The model may not be loaded yet."""
        for name in self._asked:
            if cause := _hindrance(name, task, predictor):
                raise InputError(f"the rule {name} cannot run: {cause}")

    def names(self, predictor: Predictor) -> list[str]:
        """The rules to run, in the order of their table."""
        self.confirm(predictor.task, predictor)
        wanted = self._asked
        if self.rules is None:
            wanted += [name for name, rule in RULES.items() if rule.IS_DEFAULT]
        return [name for name in usable(predictor) if name in wanted]


def usable(predictor: Predictor) -> list[str]:
    """The rules that can run with this model and its languages."""
    return [name for name in RULES if not _hindrance(name, predictor.task, predictor)]


def _hindrance(name: str, task: Task, predictor: Predictor | None) -> str | None:
    rule = RULES[name]
    pair = base_language(task.source_language), base_language(task.target_language)
    if rule.LANGUAGES is not None and pair not in rule.LANGUAGES:
        known = " or ".join(map(_direction, rule.LANGUAGES))
        return f"it checks translations {known}, not {_direction(pair)}; leave it out"
    return rule.unable(predictor) if predictor and hasattr(rule, "unable") else None


def _direction(pair: tuple[str, str]) -> str:
    return "from {} into {}".format(*map(identify.name, pair))
