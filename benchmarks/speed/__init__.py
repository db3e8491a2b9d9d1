"""tfpronoun against OpenNMT-tf on the same machine: `python -m benchmarks.speed`."""
