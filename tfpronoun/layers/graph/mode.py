"""How one forward pass runs. The weights are the same float32 variables in every mode."""

import dataclasses
import zlib

import tensorflow as tf


@dataclasses.dataclass(frozen=True)
class Mode:
    """The default is inference: float32, no dropout, and only kernels that a CPU has."""

    dtype: tf.DType = tf.float32
    """The type of the activations. Softmaxes are float32 regardless."""
    cudnn: bool = False
    dropout: float = 0.0
    seed: tf.Tensor | None = None
    """Two integers. Masks are a function of this alone, so there is no random state to save."""
    sampled_softmax: int | None = None
    """So many tokens stand for the vocabulary in the loss."""
    decodes: bool = True
    """False if the loss is the class head's alone."""

    def mask(self, site: str, shape: tf.Tensor) -> tf.Tensor:
        """A scaled dropout mask, different for each named site."""
        assert self.seed is not None, "dropout needs a seed"
        seed = self.seed + tf.constant([zlib.crc32(site.encode()) // 2, 0], self.seed.dtype)
        kept = tf.random.stateless_uniform(shape, seed) >= self.dropout
        return tf.cast(kept, self.dtype) * (1 / (1 - self.dropout))

    def drop(self, site: str, inputs: tf.Tensor) -> tf.Tensor:
        """`inputs` with the dropout of that site."""
        return inputs * self.mask(site, tf.shape(inputs)) if self.dropout else inputs


INFERENCE = Mode()
