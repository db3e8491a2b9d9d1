"""Writes the tutorial's parallel text into the working folder: text.en, text.fr and text.doc-ids.

It is the corpus of `tfpronoun demo` as plain sentences, and is generated from templates.
"""

import pathlib
import tempfile

from tfpronoun.data.taskfile import read_task_file
from tfpronoun.languages.writing import detokenize, finish
from tfpronoun.workflows.demo.corpus import write_corpus

with tempfile.TemporaryDirectory() as folder:
    corpus = write_corpus(folder)
    parts = corpus.train, corpus.dev, corpus.test
    lines = [line for part in parts for line in read_task_file(part)]

columns = {
    "text.en": [detokenize(line.source, "en") for line in lines],
    "text.fr": [finish(line.target, line.removed, "fr") for line in lines],
    "text.doc-ids": ["-".join(line.document.split("-")[1:3]) for line in lines],
}
for name, texts in columns.items():
    pathlib.Path(name).write_text("".join(f"{text}\n" for text in texts), encoding="utf-8")
