"""NFKC in the graph, with no op that needs ICU's data file: the stock server has no usable one.

NFC is compiled into ICU, and a text's NFKC is its NFC once each character has its own NFKC form.
"""

import functools

import tensorflow as tf
import tensorflow_text

_CUT = "\x02"
_CANDIDATES = (range(0xA0, 0xD800), range(0xE000, 0x20000))
"""The later planes have no compatibility characters."""


@functools.cache
def _compatibility_forms() -> dict[str, str]:
    """The characters whose NFKC is not their NFC, in order, each with its NFKC.

    They are the op's own answers: `unicodedata` has another version of Unicode in each Python.
    """
    characters = [chr(code) for codes in _CANDIDATES for code in codes]
    with tf.init_scope():
        nfc, nfkc = (
            tensorflow_text.normalize_utf8(_CUT.join(characters), form).numpy().decode().split(_CUT)
            for form in ("NFC", "NFKC")
        )
    return {c: form for c, plain, form in zip(characters, nfc, nfkc, strict=True) if form != plain}


# A function, so that it is traced once and an export holds the table once.
@tf.function(input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)
def nfkc(text: tf.Tensor) -> tf.Tensor:
    """For `[batch]` strings without control characters."""
    forms = _compatibility_forms()
    text = tf.strings.regex_replace(text, f"[{''.join(forms)}]", rf"{_CUT}\0{_CUT}")
    indices, parts, _ = tf.raw_ops.StringSplitV2(input=text, sep=_CUT)
    row, place = tf.unstack(indices, axis=1)
    found = tf.where(tf.equal(place % 2, 1))  # Every second part is one such character.
    codes = tf.raw_ops.UnicodeDecode(input=tf.gather_nd(parts, found), input_encoding="UTF-8")
    entries = tf.searchsorted(tf.constant(list(map(ord, forms))), codes.char_values)
    replacements = tf.gather(tf.constant(list(forms.values())), entries)
    parts = tf.tensor_scatter_nd_update(parts, found, replacements)
    text = tf.strings.unsorted_segment_join(parts, row, tf.size(text))
    return tf.ensure_shape(tensorflow_text.normalize_utf8(text, "NFC"), [None])
