"""Whether the graph's NFKC, which needs no ICU data, is `NormalizeUTF8`'s on each line of text.

python benchmarks/normal_form_agreement.py corpora/*/text.*.gz
"""

import argparse
import sys

import tensorflow as tf
import tensorflow_text

from tfpronoun.recurrent.text.normal_form import nfkc


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", help="UTF-8 text, plain or .gz")
    lines = changed = different = 0
    for path in parser.parse_args().files:
        compression = "GZIP" if path.endswith(".gz") else None
        for batch in tf.data.TextLineDataset(path, compression).batch(8192):
            text = tf.strings.regex_replace(batch, r"\p{Cc}", " ")  # As the tokenizer does.
            expected = tensorflow_text.normalize_utf8(text, "NFKC")
            lines += len(text)
            changed += int(tf.math.count_nonzero(expected != text))
            different += int(tf.math.count_nonzero(expected != nfkc(text)))
    print(f"{lines} lines; NFKC changes {changed}; the two differ on {different}")
    sys.exit(bool(different or not lines))


if __name__ == "__main__":
    main()
