"""`load`, and all that answers as a `Predictor`: a job, an export, a server, an ensemble."""
