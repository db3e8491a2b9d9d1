# Jean et al., DiscoMT 2017. docs/models.md tells published values from those the paper leaves open.
extends: paper  # A copy of this file takes the keys that it leaves out from here.
text:
  units: words
  vocabulary_size: 30000
model:
  variant: dgcm
  embedding: 620
  encoder: 1000
  context_encoder: 620
  decoder: 1000
  tie_output: false
train:
  max_length: 50
  plain_share: 0.0
  batch_size: 80
  dropout: 0.5
  optimizer: adadelta
  learning_rate: 1.0
  patience: 10
  validate_every: 5000
  save_every: 1000
  lanes: 2
