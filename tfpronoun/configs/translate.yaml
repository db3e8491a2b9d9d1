# Translation of text as it is, in a quarter of an hour on two cores.
extends: translate  # A copy of this file takes the keys that it leaves out from here.
text:
  units: whole-text
  vocabulary_size: 4000
model:
  variant: baseline
  embedding: 128
  encoder: 96
  context_encoder: 48
  decoder: 192
  tie_output: true
train:
  max_length: 80
  plain_share: 0.5  # Only for a pronoun task: a translation task has no other view.
  batch_size: 64
  dropout: 0.1
  optimizer: adam
  learning_rate: 0.004
  warmup_steps: 150
  decay_share: 0.5
  max_minutes: 15
  validate_every: 2000
  save_every: 500
  lanes: 2
