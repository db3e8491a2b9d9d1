"""Measurements. docs/results.md has the figures and the commands."""
