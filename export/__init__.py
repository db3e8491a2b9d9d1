"""Export for TensorFlow Serving. `python -m export.task` is the entry point."""
