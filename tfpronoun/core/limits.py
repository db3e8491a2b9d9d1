"""The limits on input, as in docs/reference/files.md. Past one it is refused, and never cut."""

# Files.
MAX_LINE_CHARACTERS = 1_000_000
MAX_BLANK_CHARACTERS = 1_000_000
"""In blank lines that follow each other, line ends included."""
MAX_GZIP_RATIO, FREE_GZIP_BYTES = 100, 4 << 20
"""Text packs three to ten times. The ratio counts once so many bytes are unpacked."""
MAX_DOCUMENT_BYTES = 64 << 20
"""For what `check` reads, after unpacking. A long novel as XLIFF has a fifth of it."""
MAX_DOCUMENT_LINES = 500_000
MAX_XML_DEPTH = 100
MAX_JSON_CHARACTERS = 8_000_000
MAX_YAML_CHARACTERS = 100_000
MAX_YAML_VALUES = 100_000
"""With every alias written out."""

# What a model reads in one row.
MAX_BYTES = 32_768
"""For each of source, context and target."""
MAX_TOKENS = 2_048
"""Subwords or words, for each of them."""
MAX_PLACEHOLDERS = 100
MAX_WORK = 40_000
"""Placeholders × the tokens of the row's longest sentence, which the search's memory grows with."""

# A request to `serve`.
MAX_REQUEST_BYTES = 4 << 20
MAX_ROWS = 256
"""The `max_batch_size` of configs/serving/batching.config."""
MAX_ANSWER_VALUES = 4_000_000
"""Padding lets one long row swell the attention of a whole batch."""

OK = "ok"
"""The status of a row that was answered."""
# The others. The first three follow the name of an input.
TOO_MANY_BYTES = f"is over {MAX_BYTES} bytes; split it"
NOT_UTF8 = "is not valid UTF-8"
TOO_MANY_TOKENS = f"is over {MAX_TOKENS} tokens; split it"
TOO_MANY_PLACEHOLDERS = f"target has over {MAX_PLACEHOLDERS} placeholders; split it"
TOO_MUCH_WORK = f"placeholders times tokens is over {MAX_WORK}; split the row"
