"""What every other package speaks of: tasks, examples, configs, errors and limits."""
