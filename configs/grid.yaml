# The paper's design at the size of two CPU cores. benchmarks/grid_data.sh prepares its data.
config: grid-model.yaml
tasks: [en-fr, en-de, de-en, es-en]
variants: [baseline, scm, dgcm, ccm]
seeds: [1]
train: ["{task}/short.tsv"]
