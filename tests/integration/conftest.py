import os

from tfpronoun.core.process import runtime

runtime.start_tensorflow()
os.environ.pop("TF_CPP_MIN_LOG_LEVEL", None)  # The commands under test must be quiet by themselves.
