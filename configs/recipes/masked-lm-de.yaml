# A short run on what benchmarks/checking/tuning_data.py chose: see tuning.sh beside it.
extends: masked-lm
model:
  tuned_layers: 5
  rank: 16
  context_sentences: 1
train:
  class_rates: {er: 1, sie: 0.6, es: 0.18, man: 0.3, OTHER: 0.12}
  max_length: 80
  batch_size: 6
  learning_rate: 0.0004
  warmup_steps: 10
  decay_share: 0.7
  max_steps: 100
  max_minutes: null
  validate_every: 10000  # Only at the end.
  save_every: 20
search:
  aim: none
