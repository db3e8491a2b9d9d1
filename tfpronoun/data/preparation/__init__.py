"""From parallel documents to task files: tokenise, align, and place the placeholders."""
