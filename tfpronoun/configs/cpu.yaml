# Under an hour on two cores.
extends: cpu  # A copy of this file takes the keys that it leaves out from here.
text:
  units: subwords
  vocabulary_size: 6000
model:
  variant: dgcm
  embedding: 128
  encoder: 96
  context_encoder: 48
  decoder: 192
  tie_output: true
  target_context: true
  head: 64
train:
  max_length: 64
  other_lines: 0.05
  class_rates: {OTHER: 0.25}
  plain_share: 0.1
  decoder_share: 0.3
  class_weight: 16.0
  batch_size: 64
  embeddings: counts
  dropout: 0.2
  optimizer: adam
  learning_rate: 0.004
  warmup_steps: 150
  decay_share: 0.5
  max_minutes: 45
  validate_every: 2000
  save_every: 500
  lanes: 2
search:
  margin: 8.0
  head_share: 0.75
  aim: macro
