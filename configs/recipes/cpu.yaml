# The cpu config, with weights for the corpora of docs/corpora.md: the task is about talks.
extends: cpu
train:
  weights: {"ted*": 2, "diabla/*": 2, "opensubs*": 1.5, "europarl/*": 0.6}
  final_weights: {"ted-*": 2, "tedx*": 0.7, "diabla/*": 1, "ntrex/*": 1, "opensubs*": 0.3, "europarl/*": 0.05}
  final_share: 0.12
  max_minutes: null
  max_steps: 2400
  validate_every: 2400
