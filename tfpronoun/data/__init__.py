"""Tasks and task files: reading, preparing and splitting them."""
