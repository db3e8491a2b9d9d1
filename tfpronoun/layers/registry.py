"""The variants by the names that `model.variant` gives them: ours, and those of other packages."""

from collections.abc import Callable
from importlib import metadata
from typing import TypeVar

import keras

from tfpronoun.core.config import MASKED_LM
from tfpronoun.core.errors import InputError
from tfpronoun.layers.decoder import Decoder

ENTRY_POINTS = "tfpronoun.variants"
_VARIANTS: dict[str, type[Decoder]] = {}
_Variant = TypeVar("_Variant", bound=type[Decoder])


def register_variant(name: str) -> Callable[[_Variant], _Variant]:
    """A class decorator, after which `model.variant` can name that subclass of `Decoder`.

    It is registered with Keras too, so a `.keras` file that holds it can be loaded.
    """

    def register(variant: _Variant) -> _Variant:
        if not (isinstance(variant, type) and issubclass(variant, Decoder)):
            raise TypeError(f"the variant {name!r} must be a subclass of tfpronoun.layers.Decoder")
        # A notebook's cell may be run again, which makes another class of the same name.
        if name == MASKED_LM or repr(_VARIANTS.get(name, variant)) != repr(variant):
            raise ValueError(f"there is a variant {name!r} already; choose another name")
        _VARIANTS[name] = variant
        return keras.saving.register_keras_serializable("tfpronoun.variants", name)(variant)

    return register


def variant_names() -> list[str]:
    """Those that are registered, and those that installed packages offer."""
    return sorted({*_VARIANTS, *metadata.entry_points(group=ENTRY_POINTS).names})


def find_variant(name: str) -> type[Decoder]:
    """A name is only looked up among installed entry points, so a model's folder runs no code."""
    if name in _VARIANTS:
        return _VARIANTS[name]
    for entry in metadata.entry_points(group=ENTRY_POINTS, name=name):
        try:
            return register_variant(name)(entry.load())
        except Exception as error:  # Whatever another package raises as it is imported.
            raise InputError(f"the variant {name!r} does not load: {error!r}") from error
    advice = "install the package that has it, or upgrade tfpronoun"
    raise InputError(f"the variant {name!r} is not installed; {advice}")
