"""`tfpronoun serve` in a process of its own."""

import contextlib
import subprocess
import sys
import threading
from typing import NamedTuple


class Server(NamedTuple):
    url: str
    process: subprocess.Popen
    log: list
    """Its lines after the first. It is whole once the block has ended."""


@contextlib.contextmanager
def served(*flags, port=0):
    command = [sys.executable, "-m", "tfpronoun", "serve", "--port", str(port), *map(str, flags)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        log = []
        reader = threading.Thread(target=lambda: log.extend(process.stderr))
        try:
            ready = process.stderr.readline()
            assert ready.startswith("ready at http://127.0.0.1:"), ready
            reader.start()
            yield Server(ready.split()[-1].partition("/v1/")[0], process, log)
        finally:
            process.kill()
            if reader.ident:
                reader.join()
