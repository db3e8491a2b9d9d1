"""The class head: it reads a translation on both sides of each gap, and names the class there."""

from typing import Any

import keras
import tensorflow as tf

from tfpronoun.layers.base import Layer, Shape, read, serializable
from tfpronoun.layers.encoder import Encoder, annotate
from tfpronoun.layers.graph.mode import INFERENCE, Mode
from tfpronoun.layers.graph.recurrence import Named
from tfpronoun.layers.projection import Projection


class LocalAttention(Layer):
    """Dot-product attention whose scores fall with the distance from a given place.

    It learns one slope for the tokens before that place, and one for those after it.
    """

    def __init__(self, units: int, slope: float, **kwargs: Any) -> None:
        super().__init__(units, autocast=False, **kwargs)
        self.query = Projection(units, dtype=self.dtype_policy, name="query")
        self.slopes = self.add_weight((2,), keras.initializers.Constant(slope), name="slopes")

    def build(self, query_shape: dict[str, Shape]) -> None:
        """Makes the query's kernels."""
        self.query.build(query_shape)

    def call(
        self, query: Named, values: tf.Tensor, real: tf.Tensor, places: tf.Tensor
    ) -> tf.Tensor:
        """A summary of `values`, `[batch, length, units]`, for each of `[batch, gaps]` places."""
        scores = tf.cast(tf.matmul(self.query(query), values, transpose_b=True), tf.float32)
        ahead = tf.range(tf.shape(values)[1], dtype=tf.float32) - places[:, :, None]
        before, after = tf.unstack(read(self.slopes))
        scores = scores * self.units**-0.25 - tf.where(ahead < 0, -ahead * before, ahead * after)
        weights = tf.nn.softmax(tf.where(real[:, None], scores, -1e9))
        return tf.matmul(tf.cast(weights, values.dtype), values)


@serializable
class ClassHead(Layer):
    """Gives the logits of `classes` at the gaps of a translation, in one pass.

    A bidirectional GRU of `units` reads each language. From the state at a gap, one attention finds
    the pronoun in the source, and two more then look for its noun in either language.
    """

    def __init__(self, units: int, classes: int, **kwargs: Any) -> None:
        super().__init__(units, **{"autocast": False} | kwargs)
        self.classes, policy = classes, self.dtype_policy
        self.target_encoder = Encoder(units, dtype=policy, name="target_encoder")
        self.source_encoder = Encoder(units, dtype=policy, name="source_encoder")
        self.pronoun = LocalAttention(2 * units, 0.5, dtype=policy, name="pronoun")
        self.target_noun = LocalAttention(2 * units, 0.05, dtype=policy, name="target_noun")
        self.source_noun = LocalAttention(2 * units, 0.05, dtype=policy, name="source_noun")
        self.hidden = Projection(2 * units, activation="tanh", dtype=policy, name="hidden")
        self.logits = Projection(classes, dtype=policy, name="logits")

    def build(self, target_shape: Shape, source_shape: Shape) -> None:
        """Makes all the weights."""
        self.target_encoder.build(target_shape)
        self.source_encoder.build(source_shape)

        def states(*names: str) -> dict[str, Shape]:
            return dict.fromkeys(names, (None, None, 2 * self.units))

        self.pronoun.build(states("gap"))
        self.target_noun.build(states("gap", "pronoun"))
        self.source_noun.build(states("gap", "pronoun"))
        self.hidden.build(states("gap", "pronoun", "target_noun", "source_noun"))
        self.logits.build(states("hidden"))

    def call(
        self,
        target: tf.Tensor,
        source: tf.Tensor,
        gaps: tf.Tensor,
        pronouns: tf.Tensor,
        target_mask: tf.Tensor | None = None,
        source_mask: tf.Tensor | None = None,
    ) -> tf.Tensor:
        """Reads embedded text, padded on the right. Any context stands before its sentence.

        Args:
            target: `[batch, any length, width]`, with one and the same token at every gap.
            source: `[batch, any length, width]`.
            gaps: `[batch, gaps]` integers: the gaps' positions in `target`.
            pronouns: `[batch, gaps]` numbers: roughly where their pronouns are in `source`.
            target_mask: `[batch, length]`, false at padding. Keras passes on that of `target`.
            source_mask: The same for `source`.

        Returns:
            `[batch, gaps, classes]` logits.
        """
        masks = [
            tf.ones(tf.shape(text)[:2], tf.bool) if mask is None else mask
            for text, mask in ((target, target_mask), (source, source_mask))
        ]
        target = self.target_encoder(target, mask=masks[0])
        source = self.source_encoder(source, mask=masks[1])
        return self._classify((target, masks[0]), (source, masks[1]), gaps, pronouns, INFERENCE)

    def compute_output_shape(self, gaps_shape: Shape) -> Shape:
        """That of `gaps`, and `classes`."""
        return (*gaps_shape, self.classes)

    def compute_mask(self, inputs: Any, previous_mask: Any) -> None:
        """The gaps do not have the target's padding."""

    def get_config(self) -> dict[str, Any]:
        """The arguments that make this layer again."""
        return super().get_config() | {"classes": self.classes}

    def _classify(
        self, target: "Text", source: "Text", gaps: tf.Tensor, pronouns: tf.Tensor, mode: Mode
    ) -> tf.Tensor:
        found = {"gap": tf.gather(target[0], tf.cast(gaps, tf.int32), batch_dims=1)}
        gaps, pronouns = tf.cast(gaps, tf.float32), tf.cast(pronouns, tf.float32)
        found["pronoun"] = self.pronoun.call(found, *source, pronouns)
        found["target_noun"] = self.target_noun.call(found, *target, gaps)
        found["source_noun"] = self.source_noun.call(found, *source, pronouns)
        hidden = self.hidden({name: mode.drop(f"head {name}", x) for name, x in found.items()})
        return self.logits({"hidden": mode.drop("head hidden", hidden)})


Text = tuple[tf.Tensor, tf.Tensor]
"""Vectors, and which of them are not padding."""


def classify(
    head: ClassHead, target: Text, source: Text, gaps: tf.Tensor, pronouns: tf.Tensor, mode: Mode
) -> tf.Tensor:
    """The fast path: as `call`, but the vectors are `[length, batch, width]`."""

    def encode(encoder: Encoder, vectors: tf.Tensor, real: tf.Tensor) -> Text:
        lengths = tf.reduce_sum(tf.cast(real, tf.int32), axis=1)
        vectors = mode.drop(f"head {encoder.name}", vectors)
        return tf.transpose(annotate(encoder, vectors, lengths, mode.cudnn), [1, 0, 2]), real

    texts = encode(head.target_encoder, *target), encode(head.source_encoder, *source)
    return tf.cast(head._classify(*texts, gaps, pronouns, mode), tf.float32)
