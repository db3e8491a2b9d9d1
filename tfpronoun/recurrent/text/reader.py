"""A model's text inputs to token ids: the one path for training, `predict` and the SavedModel."""

import dataclasses

import tensorflow as tf

from tfpronoun.core.example import EARLIER, context_inputs
from tfpronoun.layers.graph import ids
from tfpronoun.recurrent.text.tokenizer import Tokenizer


@dataclasses.dataclass(frozen=True, eq=False)
class Reader:
    """All the context is one sequence, in which the target's ids follow the source's.

    So a variant reads several sentences, in both languages, as it would read one.
    """

    source: Tokenizer
    target: Tokenizer
    context_sentences: int = 1
    target_context: bool = False
    """Whether it reads their translations too."""

    @property
    def context_inputs(self) -> tuple[str, ...]:
        """In the order in which they are joined. Each keeps its `END`."""
        return context_inputs(self.context_sentences, self.target_context)

    @property
    def more_inputs(self) -> tuple[str, ...]:
        """Besides the source, context and target that every model takes."""
        return tuple(name for name in self.context_inputs if name != "context")

    def encode(self, name: str, text: tf.Tensor, placeholders: bool = True) -> tf.RaggedTensor:
        """The ids of the input of that name."""
        if name == "target":
            return self.target.encode(text, placeholders)
        if name.startswith(EARLIER):
            last_lines = rf"(?s)^.*\n((?:[^\n]*\n){{{self.context_sentences - 2}}}[^\n]*)$"
            text = tf.strings.regex_replace(text, last_lines, r"\1")
        if name.endswith("target_context"):
            encoded = self.target.encode(text, placeholders=True)
            # A placeholder here is never filled. It gets an id that no class has.
            is_open = ids.is_class(encoded.values, self.target.first_piece - ids.FIRST_CLASS)
            tokens = tf.where(is_open, ids.GAP, encoded.values)
            return encoded.with_values(tokens + self.source.size)
        return self.source.encode(text)

    def names(self, tokens: tf.Tensor) -> tf.Tensor:
        """Each piece of a source or a context, for display."""
        names = self.source.names + (self.target.names if self.target_context else [])
        return tf.gather(tf.constant(names), tokens)
