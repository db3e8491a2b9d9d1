"""Self-contained web pages, put together from the base files here and a page's own."""

import base64
import hashlib
import pathlib
from typing import Any

import jinja2

_FOLDER = pathlib.Path(__file__).parent
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_FOLDER),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}


def render(name: pathlib.Path, *, data: object, is_served: bool = False, **values: Any) -> str:
    """Fills `NAME.html`, and inlines `base.js`, each `NAME.PART.js` and `NAME.js`; CSS likewise.

    The template gets `values`, and the script gets `data` under that name. The page's policy lets
    nothing else load or run, not even a `style` attribute: a script sets such things. A page that
    `is_served` may call its own server.
    """
    style, script = _joined(name, "css"), _joined(name, "js")
    policy = (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    ) + "; connect-src 'self'" * is_served
    page = _TEMPLATES.from_string(name.with_suffix(".html").read_text("utf-8")).render(
        values, data=data, style=style, script=script, policy=policy, is_served=is_served
    )
    return page.encode(errors="replace").decode()  # A file's name need not be valid Unicode.


def _joined(name: pathlib.Path, suffix: str) -> str:
    parts = sorted(name.parent.glob(f"{name.name}.*.{suffix}"))
    paths = _FOLDER / f"base.{suffix}", *parts, *name.parent.glob(f"{name.name}.{suffix}")
    return "\n".join(path.read_text("utf-8") for path in paths)


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
