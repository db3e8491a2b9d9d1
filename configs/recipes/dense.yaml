# The pronouns config, with weights for the corpora of docs/corpora.md: the task is about talks.
extends: pronouns
train:
  max_length: 45
  weights: {"ted*": 2, "diabla/*": 2, "opensubs*": 1.2, "europarl/*": 0.6}
  final_weights: {"ted-*": 3, "tedx*": 1, "diabla/*": 1.5, "news*": 1, "opensubs*": 0.3, "europarl/*": 0.06}
  final_share: 0.12
  max_steps: 7000
  validate_every: 3500
