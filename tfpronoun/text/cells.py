"""Undoes the quoting that a spreadsheet puts around a cell when it saves text."""

import re

# In tokenised text a quotation mark has a space beside it; a spreadsheet's quoting has none,
# or else shows itself by a doubled mark.
_QUOTED = re.compile(r'"(?:(?! )|(?=[^"]*""))((?:[^"]|"")*+)"')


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
    line = line.strip()
    return line[1:-1].replace('""', '"').strip() if is_quoted_sentence(line) else line
