"""`masked-lm`: a pretrained model fills the placeholders. Only `model` and `hub` need the extra."""
