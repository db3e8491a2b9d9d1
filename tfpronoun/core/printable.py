"""Shows text as text: a character that a terminal would obey is written as its escape."""

import json
import re

# C0, DEL and C1; line and paragraph separators; bidirectional embeddings, overrides and isolates;
# and the surrogates that stand for a file name's undecodable bytes. Joiners and direction marks
# are ordinary spelling in some scripts, and stay.
_OBEYED = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_IN_LINE = re.compile(_OBEYED)
_IN_TEXT = re.compile(rf"(?![\t\n]|\r\n){_OBEYED}")


def line(text: str) -> str:
    """For one line, such as a message or a table's cell. The escapes are valid in JSON too."""
    return _IN_LINE.sub(_escape, text)


def lines(text: str) -> str:
    """As `line`, but tabs and line ends stay."""
    return _IN_TEXT.sub(_escape, text)


def _escape(match: re.Match[str]) -> str:
    return json.dumps(match[0])[1:-1]
