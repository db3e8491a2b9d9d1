"""Lets `keras.saving.load_model` open a whole model once `tfpronoun.layers` is imported.

The models are made of these layers, so their modules are imported only when one is opened.
"""

import importlib
from typing import Any

import keras

_HOMES = {"Model": "tfpronoun.recurrent.model", "MaskedModel": "tfpronoun.xlmr.model"}


class _Later:
    """Stands in for a class, until its module registers it under the same name."""

    def __init__(self, name: str) -> None:
        self._name = name

    def from_config(self, config: dict[str, Any]) -> keras.Model:
        return getattr(importlib.import_module(_HOMES[self._name]), self._name).from_config(config)


for _name in _HOMES:
    keras.saving.get_custom_objects().setdefault(f"tfpronoun>{_name}", _Later(_name))
