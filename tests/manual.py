"""The manual's code, and a reader who types it in.

A `sh` or `python` block is run, unless a comment `<!-- not run: why -->` stands above it. A block
whose first line is a comment with a file's name is saved as that file. A `text` block shows lines
that the block before it prints. Any number in them may differ, and `…` stands for any text.
"""

import contextlib
import itertools
import os
import pathlib
import re
import shlex
import subprocess
import sys
import textwrap
from typing import NamedTuple

from tests import serving
from tests.helpers import ROOT

DOCS = ROOT / "docs"
SHORT = " --set train.max_steps=2 --set train.allow_overlap=true"
_BLOCK = re.compile(r"(?ms)^(<!-- not run: [^\n]+ -->\n+)?```(\w*)\n(.*?)^```")
_SETUP = ("pip ", "source ", "pytest ")


class Step(NamedTuple):
    language: str
    code: str
    shown: str


def blocks(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    found = re.findall(rf"^ *```{language}\n(.*?)^ *```", text, re.DOTALL | re.MULTILINE)
    return [textwrap.dedent(block) for block in found]


def commands(page):
    """The arguments of each `tfpronoun` command in the page's shell blocks, whether run or not."""
    lines = (line for block in blocks(page, "sh") for line in _lines(block))
    return [shlex.split(x, comments=True)[1:] for x in lines if x.startswith("tfpronoun ")]


def steps(page, heading=None):
    """What is to be typed in on the page, or under one of its headings."""
    text = (DOCS / page).read_text(encoding="utf-8")
    if heading:
        text = text.split(f"\n## {heading}\n")[1].partition("\n## ")[0]
    found = [*_BLOCK.findall(text), ("", "", "")]
    return [
        Step(language, code, after[2] if after[1] == "text" else "")
        for (skip, language, code), after in itertools.pairwise(found)
        if not skip and (language in ("sh", "python") or _file_name(code))
    ]


def follow(steps, folder, training=SHORT):
    """Runs the steps in a folder, and gives what each printed. `training` is added to `train`."""
    with contextlib.ExitStack() as servers, contextlib.chdir(folder):
        printed, url = [], ""
        for language, code, _ in steps:
            output = ""
            if name := _file_name(code):
                pathlib.Path(name).write_text(code, encoding="utf-8")
            elif language == "python":
                output = _run([sys.executable, "-P", "-c", code])
            for line in _lines(code) if language == "sh" else ():
                if line.startswith("tfpronoun serve"):  # On a free port, in place of the page's.
                    flags = shlex.split(line, comments=True)[2:]
                    url = servers.enter_context(serving.served(*flags)).url
                elif line.startswith("cd "):
                    os.chdir(line.split()[1])
                elif not line.startswith(_SETUP):
                    output += _shell(line.replace("http://127.0.0.1:8501", url), training)
            printed.append(output)
        return printed


def missing(shown, printed):
    """The shown lines that were not printed. What follows an arrow in the margin is a remark."""

    def plain(text):
        return " ".join(re.sub(r"-?\d+([.,]\d+)*(e-\d+)?", "0", text).split())

    lines = [plain(line) for line in printed.splitlines()]
    wanted = [line.partition("  ←")[0] for line in shown.splitlines()]
    patterns = [".*".join(map(re.escape, plain(line).split("…"))) for line in wanted]
    return [
        line
        for line, pattern in zip(wanted, patterns, strict=True)
        if pattern and not any(re.fullmatch(pattern, one) for one in lines)
    ]


def _file_name(code):
    return (found := re.match(r"# (\S+\.\w+)\n", code)) and found[1]


def _lines(script):
    """Each command, with the lines that a backslash or an open quotation mark joins to it."""
    command = ""
    for line in script.replace("\\\n", " ").splitlines(keepends=True):
        command += line
        try:
            shlex.split(command, comments=True)
        except ValueError:
            continue
        yield command.strip().removeprefix("./run ")
        command = ""


def _shell(line, training):
    if line.startswith("tensorboard "):
        line += " --inspect"  # It reads the summaries, and starts no server.
    line += training * line.startswith("tfpronoun train ")
    return _run(["bash", "-c", line], allowed=(0, int(line.startswith("tfpronoun check "))))


def _run(command, allowed=(0,)):
    path = f"{pathlib.Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "no_proxy": "127.0.0.1"}
    result = subprocess.run(command, capture_output=True, encoding="utf-8", env=env, timeout=1800)
    assert result.returncode in allowed and "Traceback" not in result.stderr, result.stderr
    return f"{result.stdout}\n{result.stderr}"
