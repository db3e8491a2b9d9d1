#!/usr/bin/env bash
# Trains one recipe of docs/accuracy.md, and first what it builds on:
#   benchmarks/recipes.sh CORPORA OUT small|tuned|taught|best|en-fr-small
# The same command goes on after a break. Every choice is made on the corpora's held-out talks.
set -euo pipefail
here=$(dirname "$0") corpora=$1 out=$2
data=$out/data

train() {
  local name=$1
  shift
  tfpronoun train --config "$here/../configs/recipes/$name.yaml" --task en-fr-2015 \
    --dev "$data/dev.tsv" --job-dir "$out/$name" "$@"
}

select_lines() {
  awk -F'\t' -v ids="$1" '$6 ~ ids' "$data/train.tsv" >"$data/$2"
}

small() {
  train small --train "$data/train.tsv"
}

tuned() {
  select_lines '^(ted|diabla|news)' talks.tsv
  train tuned --train "$data/talks.tsv"
}

taught() {
  small
  tuned
  tfpronoun teach --model "$out/tuned" --student "$out/small" --input "$data/talks.tsv" \
    --lines 2048 --output "$out/taught.jsonl"
  select_lines '^(ted|diabla|news|opensubs)' no-europarl.tsv
  train taught --train "$data/no-europarl.tsv" --init-from "$out/small" --teacher "$out/taught.jsonl"
}

en-fr-small() {
  select_lines '^(europarl|fiction|diabla|ntrex)/' free.tsv
  # These corpora write cela where speech has ça, so three in five become ça, but not before "est".
  awk -F'\t' -v OFS='\t' 'NR % 5 < 3 && $4 !~ /REPLACE_[0-9]+ (est|ét)/ {
    gsub("cela", "ça", $1); gsub("cela", "ça", $2); gsub("Cela", "Ça", $2) } 1' \
    "$data/free.tsv" >"$data/spoken.tsv"
  train en-fr-small --train "$data/spoken.tsv"
}

best() {
  small
  tuned
  tfpronoun calibrate --model "$out/tuned" --model "$out/small" --dev "$data/dev.tsv" \
    --output "$out/best.yaml"
}

case $3 in
  small | tuned | taught | best | en-fr-small) "$here/recipe_data.sh" "$corpora" "$data" && "$3" ;;
  *) echo "no recipe is named $3; choose small, tuned, taught, best or en-fr-small" >&2 && exit 2 ;;
esac
