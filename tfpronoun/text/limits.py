"""What a model reads in one row. Past a limit the row is refused; nothing is ever cut."""

MAX_BYTES = 32_768
"""For each of source, context and target."""
MAX_TOKENS = 2_048
"""Subwords or words, for each of them."""
MAX_PLACEHOLDERS = 100

OK = "ok"
"""The status of a row that was answered."""
