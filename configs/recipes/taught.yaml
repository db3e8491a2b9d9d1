# Goes on from the small recipe, with a teacher's probabilities for its weakest lines.
extends: cpu
train:
  weights: {"ted-*": 2, "tedx*": 0.7, "diabla/*": 1, "news*": 1, "opensubs*": 0.3}
  learning_rate: 0.0007
  warmup_steps: 30
  decay_share: 0.9
  max_minutes: null
  max_steps: 400
  validate_every: 400
  teacher_share: 0.8
