# WMT 2016 and DiscoMT 2017.
name: de-en
source_language: de
target_language: en
source_words: [er, sie, es]
classes: [he, she, it, they, you, this, these, there, OTHER]
folds: {that: this, those: these}
score: macro_recall
subjects_only: true
