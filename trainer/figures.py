"""TensorBoard's pictures, as PNG."""

import io
import struct
import textwrap
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from tfpronoun.evaluation.scores import Scores
from tfpronoun.predictors.signature import Outputs

PRONOUNS = 4
"""How many lines an image of attention shows."""
_MOST_TOKENS = 28
_WIDTH = 3.3
"""Inches at 100 dpi: TensorBoard's cards scale a wider image down, and its text with it."""
_STYLE: Any = {"text.parse_math": False, "font.size": 7}  # A `$` in a sentence is only a sign.


@matplotlib.rc_context(_STYLE)
def confusion(scores: Scores) -> bytes:
    """Counts, each shaded by its share of the gold class."""
    counts, classes = np.array(scores.confusion), scores.task.classes
    shares = counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
    figure = Figure(figsize=(_WIDTH, _WIDTH))
    axes = figure.add_axes((0.2, 0.19, 0.78, 0.78), xlabel="predicted", ylabel="gold")
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    axes.set_xticks(range(len(classes)), classes, rotation=45)
    axes.set_yticks(range(len(classes)), classes)
    for (row, column), count in np.ndenumerate(counts):
        if count:
            colour = "white" if shares[row, column] > 0.5 else "black"
            axes.text(column, row, str(count), ha="center", va="center", color=colour)
    return _png(figure)


@matplotlib.rc_context(_STYLE)
def attention(explained: Outputs) -> dict[str, bytes]:
    """For each side that the model reads, a strip per line: what its first pronoun attended to.

    Above each strip stand the sentence and its translation.
    """
    sides = [side for side in ("source", "context") if f"{side}_attention" in explained]
    return {side: _strips(explained, side) for side in sides}


def _strips(explained: Outputs, side: str) -> bytes:
    lines = min(PRONOUNS, len(explained["classes"]))
    figure = Figure(figsize=(_WIDTH, 1.2 * lines))
    axes = figure.add_axes((0.13, 0, 0.86, 1), xlim=(0, 1), ylim=(lines, 0))
    axes.set_axis_off()
    for row in range(lines):
        tokens = [token for token in explained[f"{side}_tokens"][row] if token][:_MOST_TOKENS]
        weights = explained[f"{side}_attention"][row][0][None, : len(tokens)]
        extent = (0, 1, row + 0.44, row + 0.31)
        axes.imshow(weights, cmap="Blues", vmin=0, vmax=1, aspect="auto", extent=extent)
        axes.text(-0.01, row + 0.38, explained["classes"][row][0], ha="right", va="center")
        sentences = (textwrap.shorten(x, 62, placeholder=" …") for x in explained["sentences"][row])
        axes.text(-0.14, row + 0.28, "\n".join(sentences), va="bottom")
        for column, token in enumerate(tokens):
            place = ((column + 0.5) / len(tokens), row + 0.46)
            label = token.lstrip("▁")[:11]
            axes.text(*place, label, rotation=90, ha="right", va="center", rotation_mode="anchor")
    return _png(figure)


def size(png: bytes) -> dict[str, int]:
    """An image's width and height."""
    return dict(zip(("width", "height"), struct.unpack(">II", png[16:24]), strict=True))


def _png(figure: Figure) -> bytes:
    stream = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # A glyph that the font lacks is drawn as a box.
        figure.savefig(stream, format="png", dpi=100)
    return stream.getvalue()
