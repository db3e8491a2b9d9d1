"""`masked-lm`: a pretrained model fills the placeholders. Only `model` needs KerasHub."""
