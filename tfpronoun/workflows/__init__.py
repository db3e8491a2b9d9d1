"""What a command does with a predictor or with the trainer."""
