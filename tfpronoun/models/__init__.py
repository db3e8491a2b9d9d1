"""The model families, each with a tokenizer, a loss and a pipeline from strings to answers."""
