#!/usr/bin/env bash
# Trains one recipe: benchmarks/recipes.sh DATA OUT cpu|en-fr-small|en-de-small
# data.sh prepares DATA, for en-de or for en-fr-2015. The same command goes on after a break.
set -euo pipefail
here=$(dirname "$0") data=$1 out=$2 name=$3 task=en-fr-2015 longest=32

case $name in
  cpu) corpora=. ;;
  en-fr-small) corpora='^(europarl|fiction|diabla|ntrex)/' ;;
  en-de-small) corpora='^(europarl-[a-z0-9]+|chat-bcontrast|news-ntrex)/' task=en-de longest=45 ;;
  *) echo "no recipe is named $name; choose cpu, en-fr-small or en-de-small" >&2 && exit 2 ;;
esac

mkdir -p "$out"
awk -F'\t' -v ids="$corpora" '$6 ~ ids' "$data/train.tsv" |
  awk -v longest=$longest -v tenths=5 -f "$here/pronoun_lines.awk" |
  # The free corpora write cela where speech has ça, so three in five become ça, but not before "est".
  awk -F'\t' -v OFS='\t' -v name="$name" 'name == "en-fr-small" && NR % 5 < 3 && $4 !~ /REPLACE_[0-9]+ (est|ét)/ {
    gsub("cela", "ça", $1); gsub("cela", "ça", $2); gsub("Cela", "Ça", $2) } 1' >"$out/$name.tsv"
tfpronoun train --config "$here/../configs/recipes/$name.yaml" --task $task \
  --train "$out/$name.tsv" --dev "$data/dev.tsv" --job-dir "$out/$name"
