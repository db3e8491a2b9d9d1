"""Measurements. docs/speed.md has the figures and the commands."""
