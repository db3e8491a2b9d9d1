"""Which lines of a released interface today's interface no longer keeps. Additions keep them."""

import ast
import re


def broken(released, current):
    """Both are lines of `interface.describe`. Gives one message for each promise that is broken."""
    before, now = dict(map(_parts, released)), dict(map(_parts, current))
    for name, old in before.items():
        if name not in now:
            yield f"{name} is gone"
        elif not _KEEPS[name.split()[0]](old, now[name]):
            yield f"{name} was `{old}` and is `{now[name]}`"
    for name, facts in now.items():
        is_in_released_command = name.startswith("command") and name.rpartition(" ")[0] in before
        if is_in_released_command and name not in before and "required" in _facts(facts):
            yield f"{name} is new and required"


def _parts(line):
    """What a line names, and what it says of it."""
    name, said = re.fullmatch(r"(python .+?(?=\([^)]|\(\)$|$)|\w+ \S+(?: \S+)?)(.*)", line).groups()
    return name, said.strip()


def _parameters(signature):
    """The names by position, the names by keyword, and the defaults."""
    given = ast.parse(f"def f{signature.replace('<factory>', '...')}: pass").body[0].args
    positional = [parameter.arg for parameter in (*given.posonlyargs, *given.args)]
    keywords = [parameter.arg for parameter in given.kwonlyargs]
    pairs = [
        *zip(reversed(positional), reversed(given.defaults), strict=False),
        *zip(keywords, given.kw_defaults, strict=True),
    ]
    defaults = {name: ast.unparse(value) for name, value in pairs if value}
    return positional, {*positional[len(given.posonlyargs) :], *keywords}, defaults


def _keeps_calls(old, new):
    if not old or not new:
        return old == new
    (positional, named, defaults), (positional_now, named_now, defaults_now) = map(
        _parameters, (old, new)
    )
    return (
        positional == positional_now[: len(positional)]
        and named <= named_now
        and defaults.items() <= defaults_now.items()
        and {*positional_now, *named_now} - {*positional, *named} <= defaults_now.keys()
    )


def _facts(said):
    return dict(re.findall(r"(\w+)(?:=(\(.*?\)|\[.*?\]|\S+))?", said))


def _keeps_flag(old, new):
    """It may gain choices, take more values, or stop being required."""
    old, new = _facts(old), _facts(new)
    keeps_choices = "choices" not in new or (
        "choices" in old
        and set(ast.literal_eval(old["choices"])) <= set(ast.literal_eval(new["choices"]))
    )
    return (
        keeps_choices
        and old.get("type") == new.get("type")
        and new.get("nargs") in (old.get("nargs"), old.get("nargs", "+"))
        and ("required" in old or old.get("default") == new.get("default"))
        and ("required" in old or "required" not in new)
        and ("repeatable" in new or "repeatable" not in old)
    )


_KEEPS = {"python": _keeps_calls, "command": _keeps_flag, "task": str.__eq__, "config": str.__eq__}
