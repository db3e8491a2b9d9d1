# WMT 2016.
name: fr-en
source_language: fr
target_language: en
source_words: [il, elle, ils, elles]
classes: [he, she, it, they, this, these, there, OTHER]
folds: {that: this, those: these}
score: macro_recall
subjects_only: true
