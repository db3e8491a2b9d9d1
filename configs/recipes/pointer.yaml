# The pointer of the checker, for `python -m trainer.pointer`. See benchmarks/judge/make.sh.
units: 32
train:
  max_length: 512
  plain_share: 0
  batch_size: 32
  dropout: 0.8  # Of the states. With less, it learns the words of its data by heart.
  optimizer: adam
  learning_rate: 0.001
  warmup_steps: 30
  decay_share: 0.7
  max_steps: 5000
  validate_every: 5000  # The dev set is too small to choose a checkpoint.
  save_every: 500
