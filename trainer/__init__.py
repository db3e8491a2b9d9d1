"""Training. `python -m trainer.task` is the entry point."""
