"""What all our layers share, and the names under which checkpoints store their weights."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import keras
import tensorflow as tf

Shape = tuple[int | None, ...]
serializable = keras.saving.register_keras_serializable("tfpronoun")


class Layer(keras.layers.Layer):
    """A layer of some `units`, which computes in the type of its dtype policy, as any does."""

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units

    def get_config(self) -> dict[str, Any]:
        """The arguments that make this layer again."""
        return super().get_config() | {"units": self.units}


def read(weight: keras.Variable, dtype: tf.DType = tf.float32) -> tf.Tensor:
    """A weight's value as a dense tensor. A sparse read would make each later dense one a copy."""
    return tf.cast(tf.convert_to_tensor(weight.value), dtype)


def frozen(*layers: keras.layers.Layer) -> keras.StatelessScope:
    """Reads the weights once. A loop traced in this scope is stateless, so may run in parallel."""
    return keras.StatelessScope([(weight, read(weight)) for weight in weights_of(*layers)])


def weights_of(*layers: keras.layers.Layer) -> list[keras.Variable]:
    """Each once, though the layers may share some."""
    return list({id(weight): weight for layer in layers for weight in layer.weights}.values())


def over_time(function: Callable[[tf.Tensor], tf.Tensor], inputs: tf.Tensor) -> tf.Tensor:
    """Applies a function of `[rows, width]` to `[time, batch, width]`, as one product."""
    outputs = function(tf.reshape(inputs, [-1, inputs.shape[-1]]))
    return tf.reshape(outputs, [tf.shape(inputs)[0], tf.shape(inputs)[1], outputs.shape[-1]])


def attributes(layer: keras.layers.Layer) -> dict[str, Any]:
    """What a layer holds. Its private lists are Keras' own, and name each part a second time."""
    found = {
        name.lstrip("_"): value
        for name, value in vars(layer).items()
        if not name.startswith("_") or isinstance(value, keras.Variable | keras.layers.Layer)
    }
    return found | {"layers": layer.layers} if isinstance(layer, keras.Sequential) else found


def walk(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """Every layer and weight from `value` down, by the attributes and indices that lead to it.

    A layer with a method `stored_parts` chooses the names of what it holds.
    """
    parts: Any = ()
    if isinstance(value, keras.Variable | keras.layers.Layer):
        yield path.rstrip("/"), value
    if isinstance(value, keras.layers.Layer):
        parts = getattr(type(value), "stored_parts", attributes)(value).items()
    elif isinstance(value, Mapping | list | tuple):
        parts = value.items() if isinstance(value, Mapping) else enumerate(value)
    for name, part in parts:
        yield from walk(part, f"{path}{name}/")


def named_weights(layer: keras.layers.Layer) -> dict[str, tf.Variable]:
    """All weights by their paths, so renaming an attribute renames what checkpoints store."""
    paths: dict[int, str] = {}
    for path, part in walk(layer):
        paths.setdefault(id(part), path)
    for weight in layer.weights:
        if id(weight) not in paths or not weight.trainable:
            raise ValueError(
                f"the weight {weight.path} would not be saved: it must be trainable, and not "
                "in a list or dict whose name begins with an underscore"
            )
    return dict(sorted((paths[id(weight)], weight.value) for weight in layer.weights))
