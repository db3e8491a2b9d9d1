"""The stored formats, each with its version. Nothing here needs TensorFlow."""
