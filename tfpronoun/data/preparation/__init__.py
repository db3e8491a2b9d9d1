"""From parallel documents to task files: tokenise, align, place the placeholders, split."""
