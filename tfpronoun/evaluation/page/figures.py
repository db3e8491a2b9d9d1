"""What the pages of `compare` share: the systems' letters, axes, and the macros that draw them."""

import dataclasses
import math
import pathlib
import string
from collections.abc import Iterable
from typing import Any

import jinja2


def tags(count: int) -> list[str]:
    """Files' names are long, so tables call each system by a letter."""
    letters = string.ascii_uppercase
    return [letters[i] if i < len(letters) else str(i + 1) for i in range(count)]


def macros() -> dict[str, Any]:
    """Those of `figures.html`, as values for a page's template."""
    text = pathlib.Path(__file__).with_suffix(".html").read_text("utf-8")
    module = jinja2.Template(text, autoescape=True, trim_blocks=True, lstrip_blocks=True).module
    return {name: macro for name, macro in vars(module).items() if not name.startswith("_")}


@dataclasses.dataclass(frozen=True)
class Axis:
    """The scale on which intervals are drawn."""

    ticks: tuple[float, ...]

    @classmethod
    def around(cls, values: Iterable[float]) -> "Axis":
        """A few round numbers that span the values."""
        ordered = sorted(values)
        low, high = ordered[0], ordered[-1]
        if high - low < 0.1:
            low, high = low - 0.1, high + 0.1
        step = next(s for s in (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 25, 50) if high - low <= 4 * s)
        first, last = math.floor(low / step), math.ceil(high / step)
        return cls(tuple(round(n * step, 1) for n in range(first, last + 1)))

    def at(self, value: float) -> str:
        """Its place, as a percentage of the width."""
        return f"{(value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]):.2%}"
