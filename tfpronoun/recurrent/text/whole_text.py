"""Text as it is, in the form that SentencePiece gives back unchanged, and back again.

SentencePiece writes a space as `▁`, so a text's own `▁` is escaped, with noncharacters.
"""

import tensorflow as tf
import tensorflow_text

from tfpronoun.core.markup import PLACEHOLDER_PATTERN

_ESCAPED = (("\ufdd0", "\ufdd0\ufdd1"), ("▁", "\ufdd0\ufdd2"))
MARK = "\ufdd0\ufdd3"
"""Stands for a placeholder, with the space before it."""
_NOT_IN_A_LINE = r"[\x00\n\r]"


def escape(text: tf.Tensor, placeholders: bool = False) -> tf.Tensor:
    """`[batch]` lines in NFC, after a space, so that a first word has the pieces of any other."""
    text = tf.strings.regex_replace(text, _NOT_IN_A_LINE, " ")
    for plain, escaped in _ESCAPED:
        text = tf.strings.regex_replace(text, plain, escaped)
    text = tf.where(tf.equal(text, ""), text, " " + text)
    if placeholders:  # Before NFC, which could make or unmake one.
        text = tf.strings.regex_replace(text, f" ?{PLACEHOLDER_PATTERN}", MARK)
    return tf.ensure_shape(tensorflow_text.normalize_utf8(text, "NFC"), [None])


def unescape(text: tf.Tensor) -> tf.Tensor:
    """Undoes `escape`. Whatever bytes a model wrote, each result is one line."""
    for plain, escaped in reversed(_ESCAPED):
        text = tf.strings.regex_replace(text, escaped, plain)
    return tf.strings.regex_replace(tf.strings.regex_replace(text, "^ ", ""), _NOT_IN_A_LINE, " ")
