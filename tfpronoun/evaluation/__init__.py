"""Counts, the scores derived from them, and reports. Nothing here needs TensorFlow."""
