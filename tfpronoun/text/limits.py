"""What a model reads in one row. Past a limit the row is refused; nothing is ever cut."""

MAX_BYTES = 32_768
"""For each of source, context and target."""
MAX_TOKENS = 2_048
"""Subwords or words, for each of them."""
MAX_PLACEHOLDERS = 100
MAX_WORK = 40_000
"""Placeholders × the tokens of the row's longest sentence, which the search's memory grows with."""

OK = "ok"
"""The status of a row that was answered."""
