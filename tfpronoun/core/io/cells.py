"""What a spreadsheet adds when it saves text: quoting around a cell, and a header row.

Ours, since `csv` would take the quotation marks of an ordinary sentence for quoting.
"""

import re

# In tokenised text a quotation mark has a space beside it; a spreadsheet's quoting has none,
# or else shows itself by a doubled mark.
_QUOTED = re.compile(r'"(?:(?! )|(?=[^"]*""))((?:[^"]|"")*+)"')
_SIDE = re.compile(
    r"(?:source|src|original|target|tgt|trg|translation|english|french|german|spanish)"
    r"(?:[ _-]?(?:text|sentence)s?)?",
    re.IGNORECASE,
)


def is_header(source: str, target: str) -> bool:
    """Two different names of a side are not a sentence and its translation."""
    return source.lower() != target.lower() and all(map(_SIDE.fullmatch, (source, target)))


def cell(text: str) -> str:
    """One cell of tokens, with single spaces."""
    text = " ".join(text.split())
    if text.startswith('"') and (quoted := _QUOTED.fullmatch(text)):
        return quoted[1].replace('""', '"').strip()
    return text


def is_quoted_sentence(text: str) -> bool:
    """Raw text may be a quotation itself, so only a doubled mark shows the spreadsheet's hand."""
    return text.startswith('"') and '""' in text[1:-1] and _QUOTED.fullmatch(text) is not None


def sentence(line: str) -> str:
    """One line of raw text, without a spreadsheet's quoting."""
    line = line.strip()
    return line[1:-1].replace('""', '"').strip() if is_quoted_sentence(line) else line
