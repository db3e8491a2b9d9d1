"""The base classes of a model family, which `recurrent` and `xlmr` each fill in."""
