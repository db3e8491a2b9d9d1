"""`python -m tfpronoun`."""

from tfpronoun.cli.main import main

main()
