"""`--encoding`, for the commands of `tfpronoun` and for `python -m trainer.task`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from tfpronoun.core.io.decoding import text_encoding

AddFlags = Callable[[ArgumentParser], None]
Run = Callable[[Namespace], int | None]


def added(add_flags: AddFlags, run: Run) -> tuple[AddFlags, Run]:
    """A command's two functions, with the flag added to the first and obeyed by the second."""

    def add_all(parser: ArgumentParser) -> None:
        add_flags(parser)
        about = (
            "the encoding of text that is not Unicode, such as mac-roman (default: windows-1252)"
        )
        parser.add_argument("--encoding", metavar="NAME", help=about)

    return add_all, lambda flags: text_encoding(flags.encoding)(run)(flags)
