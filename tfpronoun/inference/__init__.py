"""Trained models behind one interface, the `Predictor`."""
