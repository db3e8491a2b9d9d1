# DiscoMT 2015: every "it" and "they", objects included.
name: en-fr-2015
source_language: en
target_language: fr
source_words: [it, they]
classes: [ce, cela, elle, elles, il, ils, on, ça, OTHER]
folds: {c': ce, ca: ça, ç': ça}
score: macro_f1
coarse: {ça: cela, on: OTHER}
