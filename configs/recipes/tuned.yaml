# masked-lm, tuned mostly on talks that were translated from English, as the task's were.
extends: masked-lm
model:
  context_sentences: 3
train:
  weights: {"ted-*": 1, "tedx*": 0.1, "diabla/*": 0.2, "news*": 0.1}
  max_minutes: 20
  validate_every: 1000  # Only at the end: a validation takes minutes.
