"""The rules that give each character one form. They are valid in both RE2 and `regex`."""

from tfpronoun.core.markup import TAG_PATTERN

Rules = tuple[tuple[str, str], ...]
"""Patterns with their replacements."""

CONTROLS = r"[\p{Cc}\p{Zl}\p{Zp}]"
"""Each becomes a space, before all else."""
CLEAN = (
    (r"\p{Cf}", ""),
    (r"[’‘‚ʼ`]|& ?apos ?;", "'"),
    (r"[“”„«»]|& ?quot ?;", '"'),
    (r"& ?amp ?;", "&"),
    (r"[–—]", "--"),
    (TAG_PATTERN, r"\1\2"),
)
"""After NFKC."""
