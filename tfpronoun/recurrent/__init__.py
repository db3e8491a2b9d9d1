"""The larger-context translation models of Jean et al. (DiscoMT 2017).

`model` is the network, made of `tfpronoun.layers`, and `text` gives it token ids. `forced_search`
chooses pronouns and `free_search` translates. `pipeline` joins them, from strings to answers.
"""
