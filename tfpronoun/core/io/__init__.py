"""Opens, decodes and validates files, and writes them whole or not at all."""
