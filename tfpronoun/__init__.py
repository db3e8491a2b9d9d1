"""Choose the pronouns of a translation, with the previous sentence in view.

The names in `__all__` are the public API; docs/python.md describes them. Each is imported on first
use, so that `import tfpronoun` does not load TensorFlow.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tfpronoun.text.errors import InputError

__version__ = "0.1.0"
__all__ = ["InputError"]

_HOMES = {
    "InputError": "tfpronoun.text.errors",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tfpronoun' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
