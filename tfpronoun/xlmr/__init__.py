"""`masked-lm`: a pretrained model fills the placeholders.

`model` and `pipeline` are for TensorFlow, which tunes and exports. `encoder` and `filler` give the
same answers on ONNX Runtime.
"""
