#!/usr/bin/env bash
# Prepares the data of recipes.sh and context.py: benchmarks/data.sh CORPORA DATA en-fr-2015|en-de
# CORPORA holds PAIR/CORPUS/{text.LANG.gz,doc-ids.gz}; docs/corpora.md lists the corpora.
set -euo pipefail
data=$2 task=$3
corpora=$1/${task:0:5}

mkdir -p "$data"
[ -e "$data/all.tsv" ] || tfpronoun prepare --task "$task" --parser rule --output "$data/all.tsv" \
  --source "$corpora"/*/text.en.gz --target "$corpora"/*/text."${task:3:2}".gz \
  --doc-ids "$corpora"/*/doc-ids.gz
if [ "$task" = en-de ]; then
  held_out=(--dev 'ted-iwslt/dev2010-*' --test 'ted-iwslt/tst*' 'ted-wit3/*' 'news-wmt/*201[6-9]*' 'ted-mqm/*')
else
  held_out=(--dev 'ted-mttt/*' --test 'ted-iwslt/*' 'newstest/*')
fi
[ -e "$data/train.tsv" ] || tfpronoun split --input "$data/all.tsv" --output-dir "$data" "${held_out[@]}"

longest=$([ "$task" = en-de ] && echo 32 || echo 18)
awk -v longest="$longest" -v tenths=3 -f "$(dirname "$0")/pronoun_lines.awk" "$data/train.tsv" >"$data/short.tsv"
