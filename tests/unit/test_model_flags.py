"""The flags that name a model."""

import argparse
import re

from tfpronoun.artifacts import names
from tfpronoun.cli import model_flags


def test_the_help_names_every_built_in_model():
    parser = argparse.ArgumentParser(
        formatter_class=lambda prog: argparse.HelpFormatter(prog, width=1000)
    )
    model_flags.add_models(parser)
    words = set(re.findall(r"[\w-]+", parser.format_help()))
    assert {*names.shipped_models(), *names.UNTUNED} - words == set()
