"""Trains the checker's pointer with the same loop as any model: `python -m trainer.pointer`."""
