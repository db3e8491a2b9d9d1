# WMT 2016 and DiscoMT 2017.
name: en-fr
source_language: en
target_language: fr
source_words: [it, they]
classes: [ce, elle, elles, il, ils, cela, on, OTHER]
folds: {c': ce, ça: cela, ca: cela, ç': cela}
score: macro_recall
subjects_only: true
