"""`tfpronoun serve`: TensorFlow Serving's REST API in one Python process, for trying a model."""
