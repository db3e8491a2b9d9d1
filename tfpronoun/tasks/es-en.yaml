# DiscoMT 2017. No source words: a placeholder belongs to a third-person verb.
name: es-en
source_language: es
target_language: en
classes: [he, she, it, they, you, there, OTHER]
score: macro_recall
subjects_only: true
dropped_subjects: true
folds: {i: OTHER, we: OTHER, one: OTHER, this: OTHER, that: OTHER, these: OTHER, those: OTHER}
