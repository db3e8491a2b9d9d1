"""What `interface.py` cannot see: the Keras layers, and the flags that `cli.main` adds."""

import argparse
import inspect

from tests.released.interface import signature
from tfpronoun.cli import main
from tfpronoun.core.io import encoding_flag

VARIANT_METHODS = ("add_layers", "to_state", "to_readout", "imitate_baseline")


def keras_layers():
    from tfpronoun import layers

    for name in layers.__all__:
        value = getattr(layers, name)
        made_by = value.__init__ if inspect.isclass(value) else value
        yield f"python layers.{name}{signature(made_by)}"
        if inspect.isclass(value):
            yield f"python layers.{name}.call{signature(value.call)}"
    for name in VARIANT_METHODS:
        yield f"python layers.Decoder.{name}{signature(getattr(layers.Decoder, name))}"


def shared_flags():
    parser = argparse.ArgumentParser(add_help=False)
    encoding_flag.added(lambda _: None, lambda _: None)[0](parser)
    for name in sorted(main.COMMANDS.keys() - main._WITHOUT_TEXT):
        yield from (f"command {name} {x}" for a in parser._actions for x in a.option_strings)


def describe():
    return [*keras_layers(), *shared_flags()]
