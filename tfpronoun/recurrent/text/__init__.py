"""The one path from text to token ids, which runs inside the graph."""
