"""The release's number, which setup.py reads too."""

__version__ = "0.3.0"
