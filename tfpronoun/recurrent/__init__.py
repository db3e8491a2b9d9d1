"""The larger-context translation models of Jean et al. (DiscoMT 2017).

`model` is the network, and `text` gives it token ids. The paper's equations are in the layers that
it is made of: see `tfpronoun/layers/variants.py`. `forced_search` chooses pronouns and
`free_search` translates. `pipeline` joins them, from strings to answers.
"""
