"""The constants of `MaskedModel` and of `Filler`, which must give the same answers."""

COMMON_PIECES = 8192
"""With `model.rank`, the softmax runs over the ids below this and the classes' spellings."""
ALIGNING_DEPTH, SHARPNESS = 2 / 3, 50.0
"""The share of the layers after which states are compared, and the scale of their cosines."""
