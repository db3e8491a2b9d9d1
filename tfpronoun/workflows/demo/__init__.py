"""The demonstration: a synthetic corpus on which only a model with context can succeed."""
