# The experiment of Jean et al. (DiscoMT 2017): four models on four pairs, one run each. For a GPU.
#
# It needs the shared task's official 2017 files, which do not come with tfpronoun. Put them in the
# folder that --data names, or in folders directly below it, as they were distributed. The test file
# must be the one with the classes in column 1.
config: paper
tasks: [en-fr, en-de, de-en, es-en]
variants: [baseline, scm, dgcm, ccm]
seeds: [1]
train:
  - "Europarl*.{task}.data*"
  - "NC*.{task}.data*"
  - "IWSLT*.{task}.data*"
dev: "TEDdev.{task}.data*"
test: "DiscoMT2017*.{task}.data*"
published:
  dev:
    en-fr: {baseline: 67.9, scm: 66.2, dgcm: 68.9, ccm: 64.5}
    en-de: {baseline: 58.2, scm: 57.1, dgcm: 59.0, ccm: 57.6}
    de-en: {baseline: 70.9, scm: 70.3, dgcm: 72.4, ccm: 72.8}
    es-en: {baseline: 69.9, scm: 77.1, dgcm: 70.8, ccm: 72.3}
  test:
    en-fr: {baseline: 58.1, scm: 52.2, dgcm: 62.3, ccm: 52.1}
    en-de: {baseline: 60.9, scm: 63.2, dgcm: 61.3, ccm: 59.5}
    de-en: {baseline: 63.3, scm: 63.8, dgcm: 64.8, ccm: 65.5}
    es-en: {baseline: 58.9, scm: 56.1, dgcm: 58.7, ccm: 56.4}
