# Tunes the top of a pretrained masked language model.
extends: masked-lm  # A copy of this file takes the keys that it leaves out from here.
model:
  variant: masked-lm
  pretrained: FacebookAI/xlm-roberta-base
  tuned_layers: 4
  context_sentences: 1
train:
  max_length: 64
  other_lines: 0.0
  plain_share: 0.0
  batch_size: 16
  dropout: 0.0
  optimizer: adam
  learning_rate: 0.00003
  warmup_steps: 20
  decay_share: 0.9
  max_minutes: 30
  validate_every: 200
  save_every: 50
  log_every: 10
search:
  aim: macro
