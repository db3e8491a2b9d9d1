"""What every command shares: flag parsing and logging."""

import argparse
import io
import logging as python_logging
import os
import sys
import traceback
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from absl import flags, logging
from absl.flags import argparse_flags

from tfpronoun.core import printable
from tfpronoun.core.process import runtime, terminal
from tfpronoun.core.process.exiting import ending_cleanly


class _Once(argparse.Action):
    """Stores a flag's value, and refuses a second one rather than dropping the first."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option: str | None = None) -> None:
        given = vars(namespace).setdefault("_given", set())
        if self.dest in given:
            parser.error(f"{option} is given twice")
        given.add(self.dest)
        setattr(namespace, self.dest, values)


class _Parser(argparse_flags.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """It may quote an argument, which may be any file's name."""
        argparse.ArgumentParser.error(self, printable.line(message))


class _Formatter(python_logging.Formatter):
    def format(self, record: python_logging.LogRecord) -> str:
        level = f"{record.levelname.lower()}: " if record.levelno > python_logging.INFO else ""
        has_lines = record.exc_info or "\n" in str(record.msg)  # Of its own, not in its values.
        return level + (printable.lines if has_lines else printable.line)(super().format(record))


def _show_traceback(*error: Any) -> None:
    """A library's error may quote a file too."""
    sys.stderr.write(printable.lines("".join(traceback.format_exception(*error))))


def _is_wanted(record: python_logging.LogRecord) -> bool:
    """TensorFlow shares absl's logger, and chats on it."""
    chat = "/tensorflow/python/" in record.pathname and record.levelno < python_logging.ERROR
    return not chat or os.getenv("TF_CPP_MIN_LOG_LEVEL") == "0"


def run(
    program: str,
    description: str | None,
    add_flags: Callable[[argparse.ArgumentParser], None],
    action: Callable[[argparse.Namespace], int | None],
    argv: Sequence[str] | None = None,
) -> NoReturn:
    """Parses the flags, runs the action and exits with its status, or with one clear message."""
    with ending_cleanly():
        if isinstance(sys.stdout, io.TextIOWrapper):  # As in our files, whatever the locale.
            sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
            if sys.stdout is sys.__stdout__ and sys.stdout.isatty():
                shown = terminal.guarded(sys.stdout.buffer)
                sys.stdout = io.TextIOWrapper(shown, "utf-8", "surrogateescape", write_through=True)
        sys.excepthook = _show_traceback
        runtime.collect_garbage_rarely()
        parser = _Parser(prog=program, description=description)
        parser.register("action", None, _Once)
        add_flags(parser)
        logging.set_verbosity(logging.INFO)
        arguments = parser.parse_args(argv)
        flags.FLAGS.mark_as_parsed()
        flags.FLAGS.logtostderr = True
        logging.use_absl_handler()
        logging.get_absl_handler().setFormatter(_Formatter())
        logging.get_absl_handler().addFilter(_is_wanted)
        sys.exit(action(arguments) or 0)
