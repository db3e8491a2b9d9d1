#!/usr/bin/env bash
# Prepares the data of configs/grid.yaml: benchmarks/grid_data.sh CORPORA DATA [TASK...]
# CORPORA holds PAIR/CORPUS/{text.LANG.gz,doc-ids.gz}; docs/corpora.md lists the corpora.
# A task that is ready is left alone: alignment is random, and runs must share their labels.
set -euo pipefail
corpora=$1 data=$2
shift 2
[ $# -gt 0 ] || set -- en-fr en-de de-en es-en

for task in "$@"; do
  [ ! -e "$data/$task/short.tsv" ] || continue
  pair=${task/de-en/en-de} sources=() targets=() ids=()
  for corpus in "$corpora/$pair"/*; do
    # Europarl would make en-fr four times the other pairs, and a run could hardly read it once.
    if [ -d "$corpus" ] && [ "${corpus#"$corpora"/}" != en-fr/europarl ]; then
      sources+=("$corpus/text.${task%-*}.gz")
      targets+=("$corpus/text.${task#*-}.gz")
      ids+=("$corpus/doc-ids.gz")
    fi
  done
  mkdir -p "$data/$task"
  tfpronoun prepare --task "$task" --lemmatize --parser rule --output "$data/$task/all.tsv" \
    --source "${sources[@]}" --target "${targets[@]}" --doc-ids "${ids[@]}"
  if [ "$task" = en-fr ]; then
    held_out=(--dev 'ted-mttt/*' --test 'ted-iwslt/*')
  else
    held_out=(--dev 'ted-iwslt/tst2010-*' --test 'ted-iwslt/tst201[12]-*')
  fi
  tfpronoun split --input "$data/$task/all.tsv" --output-dir "$data/$task" "${held_out[@]}"
  awk -v longest=25 -f "$(dirname "$0")/pronoun_lines.awk" "$data/$task/train.tsv" >"$data/$task/short.tsv"
done
