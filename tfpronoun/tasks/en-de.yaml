# WMT 2016 and DiscoMT 2017.
name: en-de
source_language: en
target_language: de
source_words: [it, they]
classes: [er, sie, es, man, OTHER]
score: macro_recall
subjects_only: true
