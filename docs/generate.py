"""Fills the generated parts of the reference from the code. Run it with no arguments.

A part lies between `<!-- generated: NAME -->` and `<!-- /generated -->`, and the function `NAME`
here writes it. The Python API is read from its source, so TensorFlow is not imported.
"""

import argparse
import ast
import importlib
import itertools
import json
import pathlib
import re
from collections.abc import Iterable, Iterator

import tfpronoun
from tfpronoun.artifacts.config_file import built_in_configs, load_config
from tfpronoun.checking.findings import OBSTACLES
from tfpronoun.checking.unchecked import REASONS
from tfpronoun.cli import main
from tfpronoun.core import limits as most
from tfpronoun.core.io import encoding_flag, schema
from tfpronoun.data.split import DEFAULT_SHARE
from tfpronoun.data.tasks import built_in_tasks, load_task
from tfpronoun.evaluation.significance import SAMPLES
from tfpronoun.web import repair_route

ROOT = pathlib.Path(__file__).parent.parent
_PART = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- /generated -->)", re.DOTALL)
_INTERNAL = {"Review": {"__init__", "counts", "describe", "fixed"}, "Example": {"after"}}
"""Members that only other modules of the package use."""
_VALUES = {"significance.SAMPLES": SAMPLES, "DEFAULT_SHARE": DEFAULT_SHARE}
_LAYER_METHODS = {"call", "add_layers", "to_state", "to_readout", "imitate_baseline"}


def _table(head: list[str], rows: Iterable[Iterable[object]]) -> str:
    lines = ([str(cell).replace("|", "&#124;") for cell in row] for row in (head, *rows))
    first, *rest = (f"| {' | '.join(line)} |" for line in lines)
    return "\n".join([first, "|---" * len(head) + "|", *rest])


def _paragraphs(text: str | None) -> list[str]:
    return [" ".join(part.split()) for part in (text or "").split("\n\n") if part.strip()]


def _help(text: str) -> str:
    """Flags and patterns are set as code, so that Markdown leaves them alone."""
    return re.sub(
        r"`[^`]*`|(--[\w-]+|'\S*\*'|\$\w+)", lambda x: f"`{x[1]}`" if x[1] else x[0], text
    )


def _flag(action: argparse.Action) -> tuple[str, str]:
    value = " / ".join(action.choices or ()) or str(action.metavar or action.dest.upper())
    value = "" if action.nargs == 0 else f" {value}{' …' * (action.nargs == '+')}"
    names = ", ".join(f"`{name}{value.replace('|', ' / ')}`" for name in action.option_strings)
    return names + " (required)" * action.required, _help((action.help or "") % vars(action))


def commands() -> Iterator[str]:
    """Each command's description and flags."""
    for name in main.COMMANDS:
        module = importlib.import_module(main.COMMANDS[name])
        parser, add_flags = argparse.ArgumentParser(add_help=False), module.add_flags
        if name not in main._WITHOUT_TEXT:
            add_flags, _ = encoding_flag.added(add_flags, module.run)
        add_flags(parser)
        yield f"## `{name}`"
        yield from map(_help, _paragraphs(module.__doc__))
        yield _table(["Flag", "Meaning"], map(_flag, parser._actions))
        notes = (group.description for group in parser._action_groups)
        yield from (f"About `--model`: {_help(note)}" for note in notes if note)


def _find(module: str, name: str) -> tuple[str, ast.FunctionDef | ast.ClassDef] | None:
    """Where a name of one of our modules is defined, and its definition."""
    path = ROOT / module.replace(".", "/")
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    for node in ast.parse(path.read_text(encoding="utf-8")).body if path.exists() else ():
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name:
            return module, node
        if isinstance(node, ast.ImportFrom) and name in (alias.name for alias in node.names):
            return _find(node.module or "", name)
    return None


def _signature(name: str, function: ast.FunctionDef) -> str:
    own = function.args
    own.args = [one for one in own.args if one.arg not in ("self", "cls")]
    for one in filter(None, [*own.args, *own.kwonlyargs, own.vararg, own.kwarg]):
        one.annotation = None
    return f"{name}({ast.unparse(own)})"


def _members(kind: ast.ClassDef, methods: set[str] | None) -> Iterator[tuple[str, str]]:
    """Each attribute and method with its docstring. Those marked `Not public` are left out."""
    hidden, hides_fields = _INTERNAL.get(kind.name, ()), False
    for node, after in itertools.zip_longest(kind.body, kind.body[1:]):
        if isinstance(node, ast.AnnAssign) and not hides_fields:
            name = shown = ast.unparse(node.target)
            about = ast.literal_eval(after.value) if isinstance(after, ast.Expr) else ""
            hides_fields = "nor are those below" in about
        elif isinstance(node, ast.FunctionDef) and (methods is None or node.name in methods):
            name, about = node.name, ast.get_docstring(node) or ""
            is_property = any("property" in ast.unparse(one) for one in node.decorator_list)
            shown = name if is_property else _signature(name, node)
        else:
            continue
        if not (name.startswith("_") or name in hidden or about.startswith("Not public")):
            yield shown, about


def _docstring(text: str | None) -> Iterator[str]:
    """Its paragraphs. Arguments become a list, and an indented block stays as it is."""
    for part in (text or "").split("\n\n"):
        if part.startswith("Args:"):
            entries = re.split(r"\n {4}(\w+): ", part)[1:]
            pairs = zip(entries[::2], entries[1::2], strict=True)
            yield "\n".join(f"- `{name}`: {' '.join(about.split())}" for name, about in pairs)
        else:
            yield from [part] if part.startswith("    ") else _paragraphs(part)


def _about(node: ast.FunctionDef | ast.ClassDef, methods: set[str] | None = None) -> Iterator[str]:
    makers = [node] if isinstance(node, ast.FunctionDef) else node.body
    for one in makers if "__init__" not in _INTERNAL.get(node.name, ()) else ():
        if isinstance(one, ast.FunctionDef) and (one is node or one.name == "__init__"):
            yield f"`{_signature(node.name, one)}`"
    yield from _docstring(ast.get_docstring(node))
    members = list(_members(node, methods)) if isinstance(node, ast.ClassDef) else []
    short = [(f"`{name}`", " ".join(x.split())) for name, x in members if "\nArgs:" not in x]
    if any(about for _, about in short):
        yield "\n".join(f"- {name}{about and ': '}{about}" for name, about in short)
    elif short:
        yield f"It has {', '.join(name for name, _ in short)}."
    for name, about in members:
        if "\nArgs:" in about:
            yield from (f"`{name}`", *_docstring(about))


def python() -> Iterator[str]:
    """Each public name, and then the classes that are only returned."""
    found = {name: _find(home, name) for name, home in tfpronoun._HOMES.items()}
    names = sorted(found, key=lambda name: (name[0].isupper(), name))
    for name in names:  # It grows.
        module, node = found[name]
        types = [node.returns] if isinstance(node, ast.FunctionDef) else []
        shown = dict(_members(node, None)) if isinstance(node, ast.ClassDef) else {}
        fields = (one for one in node.body if isinstance(one, ast.AnnAssign))
        types += [one.annotation for one in fields if ast.unparse(one.target) in shown]
        types = [ast.unparse(one).removeprefix("effects.") for one in types]
        for other in re.findall(r"\b[A-Z]\w+", " ".join(types)):
            if other not in found and (own := _find(module, other)):
                found[other] = own
                names.append(other)
        yield f"### `{name}`"
        for text in _about(node):
            yield re.sub("|".join(_VALUES), lambda found: str(_VALUES[found[0]]), text)
        if isinstance(node, ast.FunctionDef) and types != ["None"]:
            yield f"It returns `{types[0]}`."


def layers() -> Iterator[str]:
    """Each public name of `tfpronoun.layers`."""
    source = (ROOT / "tfpronoun" / "layers" / "__init__.py").read_text(encoding="utf-8")
    for name in ast.literal_eval(source.partition("__all__ = ")[2]):
        yield f"### `{name}`"
        yield from _about(_find("tfpronoun.layers", name)[1], _LAYER_METHODS)


def configs() -> Iterator[str]:
    """Every key's value in every built-in config."""
    values = {name: schema.flatten(load_config(name)) for name in built_in_configs()}
    keys = sorted({key for own in values.values() for key in own})

    def cell(own: dict[str, object], key: str) -> str:
        return json.dumps(own[key], ensure_ascii=False).replace('"', "") if key in own else ""

    rows = ([f"`{key}`", *(cell(own, key) for own in values.values())] for key in keys)
    yield _table(["Key", *(f"`{name}`" for name in values)], rows)


def tasks() -> Iterator[str]:
    """The built-in tasks."""
    rows = (
        [
            f"`{task.name}`",
            ", ".join(task.source_words) or "third-person verbs",
            ", ".join(task.classes),
            ", ".join(f"*{word}* as {name}" for word, name in task.folds.items()),
            f"`{task.score}`",
        ]
        for task in map(load_task, built_in_tasks())
    )
    yield _table(["`--task`", "Source words", "Classes", "Also counted", "Score"], rows)


def obstacles() -> Iterator[str]:
    """Why a finding is not corrected."""
    yield _table(["`obstacle`", "Meaning"], ((f"`{x}`", text) for x, text in OBSTACLES.items()))


def reasons() -> Iterator[str]:
    """Why a pronoun is not checked."""
    rows = ((f"`{key}`", f"a pronoun {text}") for key, text in REASONS.items())
    yield _table(["`reason`", "Meaning"], rows)


def repair() -> Iterator[str]:
    """The request of `/v1/repair`."""
    fields = repair_route.Request.model_fields.items()
    rows = ((f"`{x}`" + " (required)" * own.is_required(), own.description) for x, own in fields)
    yield _table(["Field", "Meaning"], rows)


def limits() -> Iterator[str]:
    """The limits on input."""
    rows = {
        "characters in a line": most.MAX_LINE_CHARACTERS,
        "characters in a run of blank lines": most.MAX_BLANK_CHARACTERS,
        f"compression ratio of a text over {most.FREE_GZIP_BYTES >> 20} MiB": most.MAX_GZIP_RATIO,
        "MiB in a file for `check`": most.MAX_DOCUMENT_BYTES >> 20,
        "lines in a file for `check`": most.MAX_DOCUMENT_LINES,
        "levels of XML": most.MAX_XML_DEPTH,
        "characters in a YAML file": most.MAX_YAML_CHARACTERS,
        "characters in a stored JSON file": most.MAX_JSON_CHARACTERS,
        "bytes in a sentence": most.MAX_BYTES,
        "tokens in a sentence": most.MAX_TOKENS,
        "placeholders in a line": most.MAX_PLACEHOLDERS,
        "placeholders, or beam width, multiplied by the longest input's tokens": most.MAX_WORK,
        "MiB in a request to `serve`": most.MAX_REQUEST_BYTES >> 20,
        "rows in a request to `:predict`": most.MAX_ROWS,
        "values in its answer": most.MAX_ANSWER_VALUES,
        "sentences in a request to `/v1/repair`": repair_route.MAX_SENTENCES,
    }
    yield _table(["Quantity", "Limit"], ((name, f"{number:,}") for name, number in rows.items()))


def pages() -> dict[pathlib.Path, str]:
    """Each page of the reference, as it should be."""

    def filled(part: re.Match[str]) -> str:
        return "\n\n".join([part[1].strip(), *globals()[part[2]](), part[3]])

    paths = sorted((ROOT / "docs" / "reference").glob("*.md"))
    return {path: _PART.sub(filled, path.read_text(encoding="utf-8")) for path in paths}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
