"""The larger-context translation models of Jean et al. (DiscoMT 2017)."""
