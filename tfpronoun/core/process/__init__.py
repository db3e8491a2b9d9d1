"""The process itself: starting TensorFlow, flags and logging, exit statuses, optional libraries."""
