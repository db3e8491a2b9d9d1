#!/usr/bin/env bash
# Prepares the data of recipes.sh: benchmarks/recipe_data.sh CORPORA DATA
# CORPORA holds en-fr/CORPUS/{text.en.gz,text.fr.gz,doc-ids.gz}; docs/corpora.md lists the corpora.
set -euo pipefail
corpora=$1/en-fr data=$2

[ ! -e "$data/train.tsv" ] || exit 0
mkdir -p "$data"
tfpronoun prepare --task en-fr-2015 --output "$data/all.tsv" \
  --source "$corpora"/*/text.en.gz --target "$corpora"/*/text.fr.gz --doc-ids "$corpora"/*/doc-ids.gz
tfpronoun split --input "$data/all.tsv" --output-dir "$data" --dev 'ted-mttt/*' --test 'ted-iwslt/*'
