"""The small layers from which the others are made."""

from collections.abc import Iterator, Mapping
from typing import Any

import keras
import tensorflow as tf

from tfpronoun.graph.recurrence import Named, Products, add


class Layer(keras.layers.Layer):
    """A layer that is given its sizes, has its weights at once, and keeps its input's type."""

    def __init__(self, name: str | None = None, **arguments: Any) -> None:
        super().__init__(name=name, dtype="float32", autocast=False)
        self._arguments = tuple(arguments.items())

    def build(self, *_: Any) -> None:
        """There is nothing left to build."""

    def named_weights(self) -> dict[str, tf.Variable]:
        """Those that training changes, under the names that checkpoints store."""
        return named_weights(self)

    def get_config(self) -> dict[str, Any]:
        return {"name": self.name, **dict(self._arguments)}


def read(weight: keras.Variable, dtype: tf.DType = tf.float32) -> tf.Tensor:
    return tf.cast(tf.convert_to_tensor(weight.value), dtype)


def frozen(layer: keras.layers.Layer) -> keras.StatelessScope:
    """Reads the weights once. A loop traced in this scope is stateless, so may run in parallel."""
    return keras.StatelessScope([(weight, read(weight)) for weight in layer.weights])


def sublayers(layer: keras.layers.Layer, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """A layer and all below it, each with the path of attribute names that leads to it."""
    yield prefix, layer
    for name, child in vars(layer).items():
        if isinstance(child, keras.layers.Layer) and not name.startswith("_"):
            yield from sublayers(child, f"{prefix}{name}/")


def named_weights(layer: keras.layers.Layer) -> dict[str, tf.Variable]:
    """Each by the path of attributes that leads to it, so renaming an attribute renames it."""
    named = {}
    for prefix, child in sublayers(layer):
        for value in vars(child).values():
            if isinstance(value, keras.Variable) and value.trainable:
                named[prefix + value.name] = value.value
    return dict(sorted(named.items()))


class Embedding(Layer):
    def __init__(self, vocabulary: int, width: int, name: str | None = None) -> None:
        super().__init__(name, vocabulary=vocabulary, width=width)
        # Rows of length 3. With length 1 a small model needs four times the steps to use context.
        initializer = keras.initializers.RandomNormal(stddev=3 * width**-0.5)
        self.table = self.add_weight((vocabulary, width), initializer, name="table")

    def call(self, ids: tf.Tensor) -> tf.Tensor:
        return tf.gather(read(self.table), ids)  # A sparse read would make each dense one a copy.


class Projection(Layer):
    """b + Σ Wₖ xₖ over named inputs: a dense layer that keeps one kernel for each of them.

    In the decoder's loop it runs in three parts: `kernel` once, `offset` for all steps at once,
    since the previous token does not depend on the state, and `step` for the rest.
    """

    def __init__(
        self, inputs: Mapping[str, int], units: int, use_bias: bool = True, name: str | None = None
    ) -> None:
        super().__init__(name, inputs=dict(inputs), units=units, use_bias=use_bias)
        self.units = units
        self.reads = tuple(inputs)
        limit = (6 / (sum(inputs.values()) + units)) ** 0.5  # Glorot's, for the kernels together.
        for key, width in inputs.items():
            initializer = keras.initializers.RandomUniform(-limit, limit)
            setattr(self, key, self.add_weight((width, units), initializer, name=key))
        self.bias = self.add_weight((units,), "zeros", name="bias") if use_bias else None

    def call(self, inputs: Named) -> tf.Tensor:
        """`[rows, width]` each, to `[rows, units]`."""
        terms = [tf.matmul(inputs[k], read(getattr(self, k), inputs[k].dtype)) for k in self.reads]
        return self._add_bias(add(*terms))

    def kernel(self, dtype: tf.DType) -> tf.Tensor:
        return tf.concat([read(getattr(self, key), dtype) for key in self._stepwise], axis=0)

    def offset(self, token: tf.Tensor) -> tf.Tensor:
        if "token" in self.reads:
            return self._add_bias(tf.matmul(token, read(self.token, token.dtype)))
        return self._add_bias(tf.zeros([tf.shape(token)[0], self.units], token.dtype))

    def step(self, products: Products, inputs: Named) -> tf.Tensor:
        return products[self.name](tf.concat([inputs[key] for key in self._stepwise], axis=1))

    @property
    def _stepwise(self) -> tuple[str, ...]:
        return tuple(key for key in self.reads if key != "token")

    def _add_bias(self, rows: tf.Tensor) -> tf.Tensor:
        return rows if self.bias is None else tf.nn.bias_add(rows, read(self.bias, rows.dtype))


def over_time(function: Any, inputs: tf.Tensor) -> tf.Tensor:
    """Applies a function of `[rows, width]` to `[time, batch, width]`, as one product."""
    outputs = function(tf.reshape(inputs, [-1, inputs.shape[-1]]))
    return tf.reshape(outputs, [tf.shape(inputs)[0], tf.shape(inputs)[1], outputs.shape[-1]])
