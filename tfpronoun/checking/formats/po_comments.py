"""A UTF-8 catalogue whose comments have bytes of another encoding, as `msgfmt` allows.

A translator's name from an older file is the usual cause. `CODEC` reads each such byte as a
character for private use, and writes it back as it was. `surrogateescape` alone would give text
that no report can encode.
"""

import codecs
import re

CODEC = "utf_8_with_stray_bytes"

_COMMENT = re.compile(rb"(?m)^[ \t]*#[^\r\n]*")
_PRIVATE = {0xDC00 + byte: 0x10FF00 + byte for byte in range(0x80, 0x100)}
_ESCAPED = {private: escaped for escaped, private in _PRIVATE.items()}


def have_stray_bytes(data: bytes) -> bool:
    """Whether the comments are all that is not UTF-8, and `CODEC` keeps the file as it is."""
    if b"msgid" not in data or _is_utf8(data) or not _is_utf8(_COMMENT.sub(b"", data)):
        return False
    return data.decode(CODEC).encode(CODEC) == data


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def _encode(text: str, errors: str = "strict", /) -> tuple[bytes, int]:
    return text.translate(_ESCAPED).encode(errors="surrogateescape"), len(text)


def _decode(data: bytes, errors: str = "strict", /) -> tuple[str, int]:
    return bytes(data).decode(errors="surrogateescape").translate(_PRIVATE), len(data)


codecs.register({CODEC: codecs.CodecInfo(_encode, _decode, name=CODEC)}.get)  # type: ignore[arg-type]
