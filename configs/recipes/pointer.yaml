# The pointer of the checker, for `python -m trainer.pointer`. See benchmarks/judge/make.sh.
units: 32
train:
  max_length: 512
  plain_share: 0
  batch_size: 32
  dropout: 0.5
  optimizer: adam
  learning_rate: 0.003
  warmup_steps: 30
  decay_share: 0.7
  max_steps: 1400
  validate_every: 1400  # The dev set is too small to choose a checkpoint.
  save_every: 200
