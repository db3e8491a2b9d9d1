"""Tasks, files, formats and data preparation. Nothing here needs TensorFlow."""
