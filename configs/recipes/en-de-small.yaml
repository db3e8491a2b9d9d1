# From freely licensed corpora alone. They have few pronouns, so it reads each about five times.
extends: pronouns
train:
  class_rates: {OTHER: 0.5, er: 2, man: 2}
  embeddings: pretrained
  dropout: 0.3
  max_steps: 800
  validate_every: 800
