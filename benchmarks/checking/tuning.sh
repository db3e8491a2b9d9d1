#!/usr/bin/env bash
# Tunes masked-lm-fr or masked-lm-de, from the repository's root, into OUT/job:
#   benchmarks/checking/tuning.sh CORPORA OUT fr|de [flags of train]
# The same command goes on after a break. benchmarks/pack_model.py packs the job.
set -euo pipefail
case ${3-} in
  fr) task=en-fr-2015 ;;
  de) task=en-de ;;
  *) echo "usage: $0 CORPORA OUT fr|de [flags of train]" >&2 && exit 2 ;;
esac
corpora=$1 out=$2 language=$3
shift 3

if [ ! -e "$out/lines/train.tsv" ]; then
  [ -e "$out/data/train.tsv" ] || benchmarks/data.sh "$corpora" "$out/data" "$task"
  python -m benchmarks.checking.tuning_data "$out/data" "$out/lines" "$language"
fi
python -m tfpronoun train --config "configs/recipes/masked-lm-$language.yaml" --task "$task" \
  --train "$out/lines/train.tsv" --dev "$out/lines/dev.tsv" --job-dir "$out/job" "$@"
