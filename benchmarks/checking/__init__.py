"""How well and how fast `check` works. docs/results.md has the commands and the figures."""
