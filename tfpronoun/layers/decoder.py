"""The attentional GRU decoder, of which each variant is a subclass."""

from collections.abc import Callable, Mapping, MutableMapping
from typing import Any

import keras
import tensorflow as tf

from tfpronoun.layers.attention import Attention
from tfpronoun.layers.base import Layer, Shape, attributes, walk
from tfpronoun.layers.graph.gru import gru_update
from tfpronoun.layers.graph.recurrence import Named
from tfpronoun.layers.projection import Projection, Rehearsal, Step

Tensors = MutableMapping[str, tf.Tensor]
Attend = Callable[[str, Step], tuple[tf.Tensor, tf.Tensor]]
"""("source" or "context", the step so far) to that sentence's summary and attention weights."""

_SHARED = ("initial", "source_attention", "context_attention", "fed", "recurrent", "hidden")


class Decoder(Layer):
    """A GRU of `units` that attends to a source sentence and to its context.

    A variant overrides `to_state` and `to_readout`. Each gets the tensors of one step by name, all
    `[rows, width]`, and may add its own:

        token  y        previous  s_{i-1} (in `to_state`)       state  s_i (in `to_readout`)
        source  c_i     context   cᶜ_i
    """

    reads_context = True
    """Without it there is no context attention, and no `context` in a step."""
    gates: tuple[str, ...] = ()
    """The keys of the gates that the variant adds to a step, which `explain` then shows."""

    def add_layers(self, widths: Mapping[str, int]) -> None:
        """Makes the variant's own layers. `widths` are those of a step's tensors."""

    def to_state(self, step: Tensors) -> Named:
        """What the GRU f reads besides s_{i-1} and y, by name."""
        raise NotImplementedError

    def to_readout(self, step: Tensors) -> Named:
        """What the readout g reads besides y and s_i, by name."""
        raise NotImplementedError

    def imitate_baseline(self) -> None:
        """After a baseline's weights were copied in, makes it answer as that baseline did.

        A variant that gives something else than c_i the name `source` extends this.
        """
        for layer in (self.fed, self.hidden):
            for key in set(layer.reads) - {"token", "state", "source"}:
                layer.kernels[key].assign(tf.zeros(layer.kernels[key].shape))

    def build(self, tokens_shape: Any, source_shape: Any, context_shape: Any = None) -> None:
        """Makes the weights. The variant is run once on zeros, to learn what it reads and gives."""
        if self.reads_context and context_shape is None:
            raise ValueError(f"{type(self).__name__} needs a context; Baseline does without")
        widths = {"token": tokens_shape[-1], "previous": self.units, "source": source_shape[-1]}
        known = widths | {"state": self.units}
        self.add_layers(known | ({"context": context_shape[-1]} if self.reads_context else {}))
        if taken := [name for name in _SHARED if hasattr(self, name)]:
            raise ValueError(f"every variant has a layer `{taken[0]}`; give yours another name")
        self.initial = Projection(self.units, activation="tanh", name="initial")
        self.initial.build({"source": (None, widths["source"])})
        self.source_attention = _attention("source", ("token", "previous"), widths)
        if self.reads_context:
            widths["context"] = context_shape[-1]
            self.context_attention = _attention("context", ("token", "previous", "source"), widths)

        step = Rehearsal(
            {key: tf.zeros([1, width], self.compute_dtype) for key, width in widths.items()}
        )
        self.fed = Projection(3 * self.units, name="fed")
        self.fed(_joined(step, self.to_state, "token"))
        self.recurrent = Projection(3 * self.units, orthogonal=True, name="recurrent")
        self.recurrent.build({"previous": (None, self.units)})
        self._step_reads_token = "token" in step.read
        self._projected = tuple(path for path, part in walk(self) if _among(part, step.projected))

        end = Rehearsal(step.data | {"state": tf.zeros([1, self.units], self.compute_dtype)})
        self.hidden = Projection(widths["token"], activation="tanh", name="hidden")
        self.hidden(_joined(end, self.to_readout, "token", "state"))
        if missing := set(self.gates) - end.keys():
            raise ValueError(f"`gates` names {min(missing)!r}, which the variant adds to no step")
        read = end.read.union(*(layer.reads for layer in end.projected)) & step.keys() - {"token"}
        self._kept = {key: end.data[key].shape[-1] for key in sorted({"state", *read})}

    def call(
        self,
        tokens: tf.Tensor,
        source: tf.Tensor,
        context: tf.Tensor | None = None,
        source_mask: tf.Tensor | None = None,
        context_mask: tf.Tensor | None = None,
    ) -> tf.Tensor:
        """Decodes along known tokens.

        Args:
            tokens: `[batch, target, embedding]`: before each step, the token y that precedes it.
                Padding belongs on the right, and its mask is passed on.
            source: `[batch, source, width]`: the source's annotations.
            context: `[batch, context, any width]`: the context's annotations, if it reads them.
            source_mask: `[batch, source]`, false at padding. Keras passes on that of `source`.
            context_mask: `[batch, context]`, likewise.

        Returns:
            `[batch, target, embedding]`: the hidden layer of g, ready for the output layer.
        """
        sentences = {"source": (source, source_mask), "context": (context, context_mask)}
        keys = {k: a.key({"annotation": sentences[k][0]}) for k, a in self._attentions().items()}

        def attend(side: str, step: Step) -> tuple[tf.Tensor, tf.Tensor]:
            return self._attentions()[side]._attend(step, keys[side], *sentences[side])

        def advance(before: Named, token: tf.Tensor) -> Named:
            step = self._step(Step({"token": token, "previous": before["state"]}), attend)
            return {key: tf.ensure_shape(step[key], before[key].shape) for key in self._kept}

        real = tf.ones(tf.shape(source)[:2]) if source_mask is None else source_mask
        real = tf.cast(real, source.dtype)[:, :, None]
        mean = tf.math.divide_no_nan(tf.reduce_sum(source * real, 1), tf.reduce_sum(real, 1))
        first = {key: tf.zeros([tf.shape(mean)[0], n], mean.dtype) for key, n in self._kept.items()}
        first["state"] = self.initial({"source": mean})
        tokens = tf.transpose(tokens, [1, 0, 2])
        steps = tf.scan(advance, tokens, first) | {"token": tokens}
        hidden = self._readout({k: tf.reshape(x, [-1, x.shape[2]]) for k, x in steps.items()})
        return tf.transpose(tf.reshape(hidden, tf.shape(tokens)), [1, 0, 2])

    def compute_output_shape(
        self, tokens_shape: Shape, source_shape: Shape, context_shape: Shape | None = None
    ) -> Shape:
        """That of `tokens`."""
        return tokens_shape

    def compute_mask(self, inputs: tf.Tensor, previous_mask: Any) -> Any:
        """That of `tokens`."""
        return previous_mask

    @property
    def layers(self) -> list[keras.layers.Layer]:
        """Its parts, which `summary(expand_nested=True)` lists."""
        return [part for part in attributes(self).values() if isinstance(part, keras.layers.Layer)]

    def stored_parts(self) -> dict[str, Any]:
        """A checkpoint keeps the variant's own weights apart from those that all variants have."""
        return {k if k in _SHARED else f"variant/{k}": v for k, v in attributes(self).items()}

    def _attentions(self) -> dict[str, Attention]:
        """In order, since context attention reads c_i."""
        context = {"context": self.context_attention} if self.reads_context else {}
        return {"source": self.source_attention} | context

    def _step(self, step: Step, attend: Attend, dropout: Named | None = None) -> Named:
        """From s_{i-1} to s_i: the one rendering of a step, for `call`, training and the search."""
        for side in self._attentions():  # Eq. 3–5, then eq. 6.
            step[side], step[f"{side}_attention"] = attend(side, step)
        fed = self.to_state(step)
        fed = fed | {key: fed[key] * mask for key, mask in (dropout or {}).items()}
        fed = self.fed(Step(step.data | fed, step.products))
        return step.data | {"state": gru_update(fed, self.recurrent(step), step["previous"])}

    def _readout(self, steps: Named) -> tf.Tensor:
        given = self.to_readout(steps)
        return self.hidden(steps | given)


def _attention(side: str, reads: tuple[str, ...], widths: Mapping[str, int]) -> Attention:
    """As wide as one direction of the encoder that it reads."""
    attention = Attention(max(1, widths[side] // 2), name=f"{side}_attention")
    attention.build({key: (None, widths[key]) for key in reads}, (None, None, widths[side]))
    return attention


def _joined(step: Step, method: Callable[[Step], Named], *keys: str) -> Named:
    """Some of a step's tensors, which the fast path takes as they were, and those of `method`."""
    before = dict(step.data)
    given = method(step)
    for key, tensor in before.items():
        if step.data[key] is not tensor or (key in keys and key in given):
            raise ValueError(f"{method.__name__} must leave {key!r} as it is; use another name")
    return {key: before[key] for key in keys} | given


def _among(part: Any, layers: list[Projection]) -> bool:
    return any(part is layer for layer in layers)
