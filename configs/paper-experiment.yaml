# The experiment of Jean et al. (DiscoMT 2017): four models on four pairs, one run each. For a GPU.
#
# It needs the shared task's official 2017 files, which do not come with tfpronoun. For each task,
# put or link them in the folder that --data names, under the names below: as they are, gzipped or
# not, each with its document ids beside it (Europarl.doc-ids and so on). The test file must be the
# one with the classes in column 1. Leave a corpus out of `train` if your task has none.
config: paper
tasks: [en-fr, en-de, de-en, es-en]
variants: [baseline, scm, dgcm, ccm]
seeds: [1]
train:
  - "{task}/Europarl.data"
  - "{task}/NCv9.data"
  - "{task}/IWSLT.data"
dev: "{task}/dev.data"
test: "{task}/test.data"
