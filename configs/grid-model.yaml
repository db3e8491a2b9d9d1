# The model of grid.yaml: the paper's equations and context, with a class head, trained for a minute.
extends: pronouns
text:
  vocabulary_size: 6000
model:
  target_context: false
train:
  max_steps: 300
  warmup_steps: 30
  validate_every: 300
