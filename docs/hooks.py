"""For MkDocs: the site holds only docs/, so a link to another file of the repository is text."""

import posixpath
import re
from typing import Any


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    """tests/test_manual.py checks that those files exist."""

    def kept(link: re.Match[str]) -> str:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(page.file.src_uri), link[2]))
        return link[1] if path.startswith("..") else link[0]

    return re.sub(r"\[([^\]]+)\]\((\.\./[^)]*)\)", kept, markdown)
