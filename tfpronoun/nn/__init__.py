"""The networks and their searches, in Keras and TensorFlow."""
