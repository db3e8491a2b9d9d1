"""The dense layer over named inputs, the gate, and the step through which they run fast."""

import collections
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import keras
import tensorflow as tf

from tfpronoun.layers.base import Layer, Shape, read, serializable
from tfpronoun.layers.graph.recurrence import Named, add

Product = Callable[[tf.Tensor], tf.Tensor]


@serializable
class Projection(Layer):
    """activation(b + Σ Wₖ xₖ): a dense layer with one kernel for each of its named inputs.

    `reads` names the inputs that it takes from the dict that it is given; by default, all.
    """

    def __init__(
        self,
        units: int,
        reads: Sequence[str] = (),
        activation: str | None = None,
        use_bias: bool = True,
        orthogonal: bool = False,
        **kwargs: Any,
    ) -> None:
        # The trainer's mixed precision sets no policy: it passes tensors of the type that it wants.
        super().__init__(units, **{"autocast": False} | kwargs)
        self.reads, self.activation = (
            (reads,) if isinstance(reads, str) else tuple(reads),
            activation,
        )
        self.use_bias, self.orthogonal = use_bias, orthogonal

    def __call__(self, inputs: Mapping[str, tf.Tensor], **kwargs: Any) -> tf.Tensor:
        """Hands Keras only the inputs that it reads. A decoder's step may have a faster way."""
        if isinstance(inputs, Step):
            return inputs.project(self)
        if not isinstance(inputs, Mapping):
            raise ValueError(f"{type(self).__name__} takes a dict of tensors, such as {{'x': x}}")
        self.reads = self.reads or tuple(inputs)
        return super().__call__({key: inputs[key] for key in self.reads}, **kwargs)

    def build(self, inputs_shape: Mapping[str, Any]) -> None:
        """Makes the kernels, which together are Glorot's, unless they are to be `orthogonal`."""
        self.reads = self.reads or tuple(inputs_shape)
        widths = {key: inputs_shape[key][-1] for key in self.reads}
        limit = (6 / (sum(widths.values()) + self.units)) ** 0.5
        self.kernels = {}
        for key, width in widths.items():
            start = "orthogonal" if self.orthogonal else _uniform(limit)
            self.kernels[key] = self.add_weight((width, self.units), start, name=key)
        self.bias = self.add_weight((self.units,), "zeros", name="bias") if self.use_bias else None

    def call(self, inputs: Named) -> tf.Tensor:
        """A dict of `[batch, ..., width]`, whose widths may differ, to `[batch, ..., units]`."""
        types = [self.compute_dtype, *(x.dtype for x in inputs.values())]
        dtype = min(map(tf.as_dtype, types), key=lambda each: each.size)
        terms = [
            tf.matmul(tf.cast(inputs[k], dtype), read(w, dtype)) for k, w in self.kernels.items()
        ]
        return self._activate(self._add_bias(add(*terms)))

    def compute_output_shape(self, inputs_shape: Mapping[str, Shape]) -> Shape:
        """That of an input, with `units` as the last size."""
        return (None, *next(iter(inputs_shape.values()))[1:-1], self.units)

    def compute_mask(self, inputs: Named, previous_mask: Any) -> Any:
        """The mask of the first input that has one."""
        return next((x for x in keras.tree.flatten(previous_mask) if x is not None), None)

    def get_config(self) -> dict[str, Any]:
        """The arguments that make this layer again."""
        own = {key: getattr(self, key) for key in ("activation", "use_bias", "orthogonal")}
        return super().get_config() | own | {"reads": list(self.reads)}

    def stored_parts(self) -> dict[str, Any]:
        """A checkpoint names each kernel after its input."""
        return {**self.kernels, "bias": self.bias} if self.built else {}

    # In the decoder's loop it runs in three parts: `_kernel` once; `_offset` for all steps at once,
    # since the previous token does not depend on the state; and `_step` for the rest.

    def _kernel(self, dtype: tf.DType) -> tf.Tensor:
        return tf.concat([read(self.kernels[key], dtype) for key in self._stepwise()], axis=0)

    def _offset(self, token: tf.Tensor) -> tf.Tensor:
        if "token" in self.reads:
            return self._add_bias(tf.matmul(token, read(self.kernels["token"], token.dtype)))
        return self._add_bias(tf.zeros([tf.shape(token)[0], self.units], token.dtype))

    def _step(self, product: Product, inputs: Named) -> tf.Tensor:
        return self._activate(product(tf.concat([inputs[k] for k in self._stepwise()], axis=1)))

    def _stepwise(self) -> list[str]:
        return [key for key in self.reads if key != "token"]

    def _add_bias(self, rows: tf.Tensor) -> tf.Tensor:
        return rows if self.bias is None else tf.nn.bias_add(rows, read(self.bias, rows.dtype))

    def _activate(self, rows: tf.Tensor) -> tf.Tensor:
        return keras.activations.get(self.activation)(rows)


@serializable
class Gate(Projection):
    """σ(b + Σ Wₖ xₖ): a vector between 0 and 1, by which to multiply another (eq. 9–13).

    Its `call` takes a dict of `[batch, ..., width]`, and gives `[batch, ..., units]`.
    """

    def __init__(self, units: int, reads: Sequence[str] = (), **kwargs: Any) -> None:
        kwargs.setdefault("activation", "sigmoid")
        super().__init__(units, reads, **kwargs)


class Step(collections.UserDict[str, tf.Tensor]):
    """The tensors of one decoder step by name, each `[batch, width]`.

    A projection that is called on it uses its product from `products` once, if it has one there.
    """

    def __init__(
        self, tensors: Named, products: Mapping[Projection, Product] | None = None
    ) -> None:
        super().__init__(tensors)
        self.products = dict(products or {})

    def project(self, layer: Projection) -> tf.Tensor:
        """The output of `layer`."""
        if product := self.products.pop(layer, None):
            return layer._step(product, self.data)
        return layer({key: self[key] for key in layer.reads or self})


class Rehearsal(Step):
    """A step that notes what a variant does with it, so that the variant need not declare that."""

    def __init__(self, tensors: Named) -> None:
        super().__init__(tensors)
        self.read: set[str] = set()
        """The keys read, but for those that `projected` read."""
        self.projected: list[Projection] = []
        """The projections that can be given a product."""

    def __getitem__(self, key: str) -> tf.Tensor:
        self.read.add(key)
        return super().__getitem__(key)

    def project(self, layer: Projection) -> tf.Tensor:
        """The output of `layer`, which is built if need be."""
        if layer in self.projected or not layer._stepwise():
            return super().project(layer)
        self.projected.append(layer)
        return layer(self.data)


def _uniform(limit: float) -> keras.initializers.Initializer:
    return keras.initializers.RandomUniform(-limit, limit)
