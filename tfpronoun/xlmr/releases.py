"""The two releases of XLM-RoBERTa that the built-in models stand on."""

from typing import NamedTuple


class Release(NamedTuple):
    """A model on Hugging Face, at a fixed revision."""

    name: str
    revision: str
    size: str
    shape: tuple[int, int]
    """Its layers and its width."""
    variable: str
    """The environment variable that names a local copy."""


BASE = Release(
    name="FacebookAI/xlm-roberta-base",
    revision="e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    size="1.1 GB",
    shape=(12, 768),
    variable="TFPRONOUN_XLMR_BASE",
)
LARGE = Release(
    name="FacebookAI/xlm-roberta-large",
    revision="c23d21b0620b635a76227c604d44e43a9f0ee389",
    size="2.3 GB",
    shape=(24, 1024),
    variable="TFPRONOUN_XLMR_LARGE",
)
RELEASES = {release.name: release for release in (BASE, LARGE)}
