"""How well and how fast `check` works. docs/checking.md has the commands and the figures."""
