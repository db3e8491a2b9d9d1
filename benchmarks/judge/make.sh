#!/usr/bin/env bash
# Makes the files of tfpronoun/trained/judge again, into OUT/judge. Run it from the repository's root:
#   benchmarks/judge/make.sh CORPORA REAL_ERRORS gum.conllu.gz OUT
# It needs udapi, and eflomal for data.sh. The same command goes on after a break.
set -euo pipefail
corpora=$1 errors=$2 gum=$3 out=$4
scored=("$errors"/modern-*/text.en.gz)

benchmarks/data.sh "$corpora" "$out/fr" en-fr-2015
benchmarks/data.sh "$corpora" "$out/de" en-de
python -m benchmarks.judge.gum "$gum" "$out"
python -m benchmarks.judge.parallel --task en-fr-2015 --input "$out/fr/short.tsv" --without "${scored[@]}" \
  --corpora 'europarl|fiction|diabla' --count elle=800 elles=700 ils=700 il=700 --new-topics 1000 --output "$out/fr.jsonl"
python -m benchmarks.judge.parallel --task en-de --input "$out/de/train.tsv" --without "${scored[@]}" \
  --corpora 'europarl|chat-bcontrast' --count er=350 sie=350 es=400 --output "$out/de.jsonl"

# GUM is given twice: its labels are exact, and only it has pronouns that stand for no noun.
python -m trainer.pointer --config configs/recipes/pointer.yaml --dev "$out/gum-dev.jsonl" --job-dir "$out/pointer" \
  --train "$out/gum-train.jsonl" "$out/gum-train.jsonl" "$out/fr.jsonl" "$out/de.jsonl"

models=()
for language in fr de; do  # Copies of the default models, with the new pointer.
  cp -rT "tfpronoun/trained/masked-lm-$language" "$out/masked-lm-$language"
  install -D "$out/pointer/checkpoints/best.npz" "$out/masked-lm-$language/judge/pointer.npz"
  models+=(--model "$out/masked-lm-$language" --model "en-$language-small")
done
install -D -m 644 "$out/pointer/checkpoints/best.npz" "$out/judge/pointer.npz"
python -m benchmarks.judge.weigh --corpora "$corpora" --errors "$errors" --cache "$out/answers" "${models[@]}" --output "$out/judge"
python -m benchmarks.judge.resolver "$out/gum-test.jsonl" --model "$out/masked-lm-fr"
