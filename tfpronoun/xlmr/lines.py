"""An example's text to the pretrained model's ids, as the graph reads it, without TensorFlow."""

import unicodedata
from collections.abc import Mapping
from typing import NamedTuple

import regex

from tfpronoun.core import limits
from tfpronoun.core.config import MaskedModelConfig
from tfpronoun.core.example import EARLIER, context_inputs
from tfpronoun.core.markup import PLACEHOLDER
from tfpronoun.recurrent.text.cleaning import CLEAN, CONTROLS
from tfpronoun.xlmr.vocabulary import MARK, Vocabulary

# Raw and tokenised text come out the same: first every mark is set off, then most are joined.
JOIN = (
    (r'["()\[\]?!;]', r" \0 "),
    (r"  +", " "),
    (rf"(?i)([\pL\pN{MARK}]) ?' ?(s|t|d|m|re|ve|ll)( |[.,]|$)", r"\1'\2\3"),
    (r"(?i)(^|[ -])([cçdjlmnst]|\pL*qu|aujourd) ?' ", r"\1\2'"),
    (r" ([.,?!:;)\]])", r"\1"),
    (r"([(\[]) ", r"\1"),
)
_CONTROLS = regex.compile(CONTROLS)
_RULES = [(regex.compile(old), new.replace(r"\0", r"\g<0>")) for old, new in (*CLEAN, *JOIN)]


class Line(NamedTuple):
    """Ids, with a mask for each placeholder. A line that is refused has none."""

    context: list[int]
    source: list[int]
    target_context: list[int]
    target: list[int]
    status: str = limits.OK


def normalize(text: str, placeholders: bool = False) -> str:
    """The form that is cut into pieces, with `MARK` for each placeholder if they are wanted."""
    text = _CONTROLS.sub(" ", text.replace(MARK, " "))
    if placeholders:
        text = PLACEHOLDER.sub(MARK, text)
    text = unicodedata.normalize("NFKC", text.replace("´", "'"))
    for pattern, replacement in _RULES:
        text = pattern.sub(replacement, text)
    return text.strip(" ")


def read(texts: Mapping[str, str], config: MaskedModelConfig, vocabulary: Vocabulary) -> Line:
    """`texts` has a signature's inputs. The limits are those of `Pipeline.read`, in its order."""
    contexts = context_inputs(config.context_sentences, config.target_context)
    line = Line([], [], [], [])
    for name in ("source", *contexts, "target"):
        text = texts[name]
        if len(data := text.encode("utf-8", "surrogatepass")) > limits.MAX_BYTES:
            return _refused(f"{name} {limits.TOO_MANY_BYTES}")
        if data != text.encode("utf-8", "ignore"):
            return _refused(f"{name} {limits.NOT_UTF8}")
        if name.startswith(EARLIER):
            text = "\n".join(text.split("\n")[1 - config.context_sentences :])
        tokens = vocabulary.encode(normalize(text, "target" in name))
        if len(tokens) > limits.MAX_TOKENS:
            return _refused(f"{name} {limits.TOO_MANY_TOKENS}")
        getattr(line, name.removeprefix(EARLIER)).extend(tokens)
    count = line.target.count(vocabulary.mask)
    if count > limits.MAX_PLACEHOLDERS:
        return _refused(limits.TOO_MANY_PLACEHOLDERS)
    context = len(line.context) + len(line.target_context) + len(contexts)  # Each has an end.
    if count * max(len(line.source) + 1, context, len(line.target) + 1) > limits.MAX_WORK:
        return _refused(limits.TOO_MUCH_WORK)
    return line


def _refused(cause: str) -> Line:
    return Line([], [], [], [], cause)
