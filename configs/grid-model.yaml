# The model of grid.yaml: the paper's equations at a size that trains in minutes.
extends: paper
text:
  units: subwords
  vocabulary_size: 6000
model:
  embedding: 128
  encoder: 96
  context_encoder: 48
  decoder: 192
  tie_output: true
train:
  max_length: 64
  other_lines: 0.2
  plain_share: 0.1
  class_weight: 4.0
  batch_size: 64
  dropout: 0.1
  optimizer: adam
  learning_rate: 0.004
  warmup_steps: 150
  decay_share: 0.5
  max_steps: 2000
  patience: null
  validate_every: 500
  save_every: 500
  lanes: 2
search:
  margin: 8.0
