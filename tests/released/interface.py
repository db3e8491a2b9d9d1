"""The public interface, one fact a line. `python -m tests.released.interface` prints it."""

import argparse
import dataclasses
import importlib
import inspect
import typing

import tfpronoun
from tfpronoun.artifacts import config_file
from tfpronoun.cli.main import COMMANDS
from tfpronoun.core.io import schema
from tfpronoun.data.tasks import built_in_tasks
from tfpronoun.evaluation import comparison, effects

MADE_BY_USERS = ("Ensemble", "Example", "InputError", "Task")
NOT_PUBLIC = ("Comparison.gold", "Predictor.base_encoder")


def signature(function):
    found = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in found.parameters.values() if p.name != "self"]
    return str(inspect.Signature(bare))


def members(name, cls):
    names = (
        {field.name for field in dataclasses.fields(cls)}
        if dataclasses.is_dataclass(cls)
        else set()
    )
    for member in sorted(names | set(vars(cls)) | set(inspect.get_annotations(cls))):
        if not member.startswith("_") and f"{name}.{member}" not in NOT_PUBLIC:
            value = getattr(cls, member, None)
            is_method = inspect.isfunction(value) or inspect.ismethod(value)
            yield f"python {name}.{member}{signature(value) if is_method else ''}"


def python():
    for name in tfpronoun.__all__:
        value = getattr(tfpronoun, name)
        is_called = not inspect.isclass(value) or name in MADE_BY_USERS
        yield f"python {name}{signature(value) if is_called else ''}"
        if inspect.isclass(value):
            yield from members(name, value)
        else:
            result = typing.get_type_hints(value)["return"]
            for part in (result, *typing.get_args(result)):
                if dataclasses.is_dataclass(part) and part.__name__ not in tfpronoun.__all__:
                    yield from members(f"{name}()", part)
    yield from members("Comparison.systems[]", comparison.System)
    yield from members("Comparison.differences[]", comparison.Difference)
    yield from members("Probe.effects[]", effects.Effect)


def flags():
    for name, (module, _) in COMMANDS.items():
        parser = argparse.ArgumentParser(add_help=False)
        importlib.import_module(module).add_flags(parser)
        yield f"command {name}"
        for action in parser._actions:
            facts = {"nargs": action.nargs, "choices": action.choices, "default": action.default}
            facts["type"] = {int: "int", float: "float"}.get(action.type)
            told = [f"{key}={x}" for key, x in facts.items() if x not in (None, False, [], ())]
            told += ["repeatable"] * isinstance(action, argparse._AppendAction)
            for flag in action.option_strings:
                yield " ".join([f"command {name} {flag}", *told, *["required"] * action.required])


def settings():
    yield from (f"task {name}" for name in built_in_tasks())
    for (
        name
    ) in config_file.built_in_configs():  # Users' configs and stopped runs rest on the values.
        for key, value in schema.flatten(config_file.load_config(name)).items():
            yield f"config {name} {key} {value}"


def describe():
    return [*python(), *flags(), *settings()]


if __name__ == "__main__":
    print("\n".join(describe()))
