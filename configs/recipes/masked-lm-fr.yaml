# A short run on what benchmarks/checking/tuning_data.py chose: see tuning.sh beside it.
extends: masked-lm
model:
  tuned_layers: 5
  rank: 16
  context_sentences: 1
train:
  class_rates: {elle: 1, elles: 1, il: 0.75, ils: 0.35, "on": 0.5, ça: 0.25, cela: 0.25, ce: 0.15, OTHER: 0.08}
  max_length: 80
  batch_size: 8
  learning_rate: 0.0004
  warmup_steps: 15
  decay_share: 0.7
  max_steps: 160
  max_minutes: null
  validate_every: 10000  # Only at the end.
  save_every: 20
search:
  aim: none
