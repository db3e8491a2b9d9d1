#!/usr/bin/env bash
# Prepares the data of context.py: benchmarks/context_data.sh CORPORA DATA en-fr-2015|en-de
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

# Short lines with a pronoun, each after the line before it. Of the French Europarl, which would
# drown the rest, only those with elle, elles or ils, and three in ten of the others.
awk -F'\t' -v OFS='\t' -v task="$task" '
  function write(line) { sub(/\t[^\t]*$/, "", line); print line, name "#" stretch }
  $1 != "" && split($3, words, " ") <= (task == "en-de" ? 32 : 18) &&
  (task == "en-de" || $6 !~ /^europarl/ || $1 ~ /elle|ils/ || NR % 10 < 3) {
    name = $6; sub(/#[0-9]+$/, "", name)
    if (last != NR - 1 || id != $6) { stretch++; if (id == $6) write(before) }
    write($0); last = NR
  }
  { before = $0; id = $6 }' "$data/train.tsv" >"$data/short.tsv"
