"""The TensorFlow arithmetic and loops under the layers and the searches. It holds no weights."""
