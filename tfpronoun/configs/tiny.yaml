# Seconds, for tests and first tries.
extends: tiny  # A copy of this file takes the keys that it leaves out from here.
text:
  units: subwords
  vocabulary_size: 1000
model:
  variant: dgcm
  embedding: 32
  encoder: 32
  context_encoder: 32
  decoder: 64
  tie_output: true
train:
  max_length: 100
  plain_share: 0.2
  class_weight: 4.0
  batch_size: 32
  dropout: 0.1
  optimizer: adam
  learning_rate: 0.01
  warmup_steps: 20
  max_steps: 600
  validate_every: 100
  save_every: 100
