"""`tfpronoun serve`: `/v1/repair`, the page for review, and TensorFlow Serving's REST API."""
