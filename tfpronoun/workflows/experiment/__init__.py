"""Many runs from one file: tasks × variants × seeds, and the paper's tables."""
