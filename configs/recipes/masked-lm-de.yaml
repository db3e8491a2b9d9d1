# About one pass over what benchmarks/checking/tuning_data.py chose: see tuning.sh beside it.
extends: masked-lm
model:
  tuned_layers: 6
  rank: 16
  context_sentences: 1
train:
  class_rates: {er: 1.5, sie: 1, es: 0.35, man: 0.5, OTHER: 0.25}
  max_length: 80
  batch_size: 8
  learning_rate: 0.0004
  warmup_steps: 15
  decay_share: 0.7
  max_steps: 180
  max_minutes: null
  validate_every: 10000  # Only at the end.
  save_every: 20
search:
  aim: none
