"""Translations as people have them: text, subtitles and XLIFF, read so that they can be patched."""
