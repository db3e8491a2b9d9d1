"""Scores the pronouns of any system's translations: by APT, and by the checker's findings."""
