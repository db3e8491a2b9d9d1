"""The pretrained model's pieces, by its own ids. Nothing here imports TensorFlow."""

import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from tfpronoun.core.errors import InputError

OPEN, PAD, CLOSE, UNKNOWN = range(4)
"""The model's ids are SentencePiece's plus one, but for these. Its last id is the mask."""
MARK = "\ufdd0"
"""Stands for a placeholder. A noncharacter, so the model has no piece for it until we add one."""


def with_marks(stored: bytes) -> bytes:
    """A placeholder is a piece, so the text on both sides of it is cut as in the whole sentence."""
    added = ModelProto()
    for piece in (MARK, f"▁{MARK}"):
        added.pieces.add(piece=piece, type=added.SentencePiece.USER_DEFINED)
    return stored + added.SerializeToString()  # Messages that follow each other are merged.


class Vocabulary:
    """A SentencePiece model, in which `MARK` is the mask."""

    def __init__(self, stored: bytes) -> None:
        try:
            self._model = sentencepiece.SentencePieceProcessor(model_proto=with_marks(stored))
        except (RuntimeError, ValueError):
            raise InputError("masked-lm's vocabulary is cut off or damaged; get it again") from None
        self.size = self._model.get_piece_size()  # Our two marks count for its padding and mask.
        self.mask = self.size - 1

    def encode(self, text: str) -> list[int]:
        """The ids of a text."""
        return self._own(self._model.encode(text))

    def spans(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        """The ids, and each one's start and end in the text, without the space before it."""
        found = self._model.encode_as_offset_mapping(text)
        spans = [(end - len(text[start:end].lstrip()), end) for start, end in found["offsets"]]
        return self._own(found["ids"]), spans

    def id_of(self, piece: str) -> int | None:
        """None if it has no such piece."""
        number = self._model.piece_to_id(piece)
        return number + 1 if number else None

    def piece(self, token: int) -> str:
        """The text of an id that is no mark."""
        return str(self._model.id_to_piece(0 if token == UNKNOWN else token - 1))

    def _own(self, numbers: list[int]) -> list[int]:
        return [min(number + 1, self.mask) if number else UNKNOWN for number in numbers]
