# From freely licensed corpora alone. They are mostly parliament, so speech weighs more.
extends: pronouns
train:
  max_length: 40
  class_rates: {OTHER: 0.25, ce: 0.5, il: 0.45, ils: 0.8, elles: 1.2, cela: 1.2, ça: 1.5}
  weights: {"diabla/*": 4, "fiction/*": 2.2, "ntrex/*": 2.5, "europarl/*": 0.8}
  final_weights: {"diabla/*": 5, "fiction/*": 2, "ntrex/*": 3, "europarl/*": 0.35}
  final_share: 0.2
  embeddings: pretrained
  max_steps: 3200
  validate_every: 3200
