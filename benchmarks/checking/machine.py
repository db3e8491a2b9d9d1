"""Translates English with T5-small, one sentence at a time. It needs torch and transformers.

python benchmarks/checking/machine.py French < text.en > text.fr
"""

import sys

_BATCH = 48


def main() -> None:
    """Translates standard input in batches of like length."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    name = "google-t5/t5-small"
    tokenizer, model = (
        AutoTokenizer.from_pretrained(name),
        AutoModelForSeq2SeqLM.from_pretrained(name),
    )
    lines = [f"translate English to {sys.argv[1]}: {line.strip()}" for line in sys.stdin]
    order = sorted(range(len(lines)), key=lambda n: len(lines[n]))
    translations: dict[int, str] = {}
    for start in range(0, len(order), _BATCH):
        batch = order[start : start + _BATCH]
        inputs = tokenizer([lines[n] for n in batch], return_tensors="pt", padding=True)
        longest = int(1.6 * inputs["input_ids"].shape[1]) + 8
        outputs = model.generate(**inputs, max_new_tokens=longest, num_beams=1)
        texts = tokenizer.batch_decode(outputs, skip_special_tokens=True)
        translations.update(zip(batch, texts, strict=True))
    for n in range(len(lines)):
        print(translations[n])


if __name__ == "__main__":
    main()
