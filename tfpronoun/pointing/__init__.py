"""The two signatures with which a masked model serves the checker, over XLM-RoBERTa's own states.

`point` gives each English pronoun's antecedent, and `align` compares the words of a sentence with
those of its translation. `windows` makes their inputs. `graph` is what an export runs, with the
Keras `layer`, and `runtime` gives the same answers without TensorFlow.
"""

INPUTS = {
    "point": ("pieces", "sentences", "pronouns"),
    "align": ("source_pieces", "source_words", "target_pieces", "target_words"),
}
"""Each is a row of whole numbers, with spaces between them."""
LONGEST = 512


def layers_read(depth: int) -> range:
    """The layers whose attention the pointer reads. It reads the states that the last one gets."""
    return range(depth // 2, -(-5 * depth // 6))
