# From freely licensed corpora alone. They have few pronouns, and a longer run learns them by heart.
extends: pronouns
train:
  class_rates: {OTHER: 0.5, er: 2, man: 2}
  embeddings: pretrained
  dropout: 0.3
  warmup_steps: 30
  decay_share: 0.8
  max_steps: 260
  validate_every: 260
