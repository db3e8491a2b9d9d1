"""Why a text was not checked, in words that need no command line."""

import re

from tfpronoun.core.errors import InputError

_FLAG = re.compile(r"(?<![\w-])--[a-z]")


def plain(error: InputError) -> str:
    """An error's cause as a sentence, without its file and without advice that names a flag.

    By the project's convention, a cause is `what is wrong; what to do`.
    """
    problem, *advice = error.cause.split("; ")
    text = "; ".join([problem, *(clause for clause in advice if not _FLAG.search(clause))])
    return f"{text[:1].upper()}{text[1:]}."
