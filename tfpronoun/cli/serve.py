"""Correct translations over HTTP, review them in a browser, and serve a model's signatures."""

import argparse
import signal
import sys

from tfpronoun.cli import model_flags


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Declares the flags."""
    about = f"an export, a job directory, a TensorFlow Serving URL, {model_flags.BUILT_IN}"
    parser.add_argument("--model", help=f"{about} {model_flags.DEFAULT}")
    about = "the language pair, or a task's YAML file (default: the model's own, or else en-fr)"
    parser.add_argument("--task", help=about)
    parser.add_argument(
        "--port", type=int, default=8501, metavar="N", help="0 picks a free port (default: 8501)"
    )
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="the address to listen on (default: 127.0.0.1, which only this machine can reach)",
    )
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="another host name that clients call this server by; may be repeated",
    )
    parser.add_argument(
        "--model-name", default="tfpronoun", help="the NAME in /v1/models/NAME (default: tfpronoun)"
    )
    about = "how many requests may wait; the next gets 503 (default: 64)"
    parser.add_argument("--queue", type=int, default=64, metavar="N", help=about)


def run(flags: argparse.Namespace) -> None:
    """Serves until it is stopped."""
    from tfpronoun.web.server import serve

    # Until it is ready: as an exception, so that a temporary export is removed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    serve(
        flags.model,
        task=flags.task,
        host=flags.host,
        port=flags.port,
        name=flags.model_name,
        allow_hosts=flags.allow_host,
        queue=flags.queue,
    )
