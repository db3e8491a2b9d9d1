"""The documents behind the stored findings: `python -m tests.released.findings` records them.

Run it for a release that changes their format. It never replaces a record.
"""

import contextlib
import json
import pathlib
import tempfile

import numpy as np

import tfpronoun

HERE = pathlib.Path(__file__).parent
PAIRS = [
    ("The lamps are new.", "Les lampes sont neuves."),
    ("They shine, and they’re  cheap.", "Ils brillent, et ils coûtent peu."),
    (
        "Mr. Roy has the boxes. They arrive today.",
        "M. Roy a les boîtes. Ils arrivent aujourd'hui.",
    ),
    (
        "Really? I think they leak... They smell!",
        "Vraiment ? Je crois qu'ils fuient... Ils puent !",
    ),
    ("They wait.", "Ils attendent."),
    ("They wait.", "Ils attendent."),
    ("They wait.", "Ils attendent."),
    ("When the rain stops,", "Quand la pluie cesse,"),
    ("they fly away.", "ils s'envolent."),
]


class AlwaysElles(tfpronoun.Predictor):
    task = tfpronoun.load_task("en-fr")

    def log_probabilities(self, examples):
        row = np.log([1.0 if name == "elles" else 1e-6 for name in self.task.classes])
        return [np.tile(row, (example.placeholders, 1)) for example in examples]


def _cues(texts, mark):
    return "".join(
        f"{n}\n00:00:{2 * n:02}{mark}000 --> 00:00:{2 * n + 1:02}{mark}900\n<i>{text}</i>\n\n"
        for n, text in enumerate(texts, 1)
    )


def documents():
    """For each kind of document, the files that `check` is given."""
    sides = dict(zip(("en", "fr"), zip(*PAIRS, strict=True), strict=True))
    units = "".join(
        f'<trans-unit id="{n}"><source>{source}</source><target>{target}</target></trans-unit>\n'
        for n, (source, target) in enumerate(PAIRS)
    )
    segments = "".join(
        f'<unit id="{n}"><segment><source>{source}</source><target>{target}</target></segment>'
        "</unit>\n"
        for n, (source, target) in enumerate(PAIRS)
    )
    return [
        {f"{side}.txt": "\n".join(texts) + "\n" for side, texts in sides.items()},
        {f"{side}.srt": _cues(texts, ",") for side, texts in sides.items()},
        {f"{side}.vtt": "WEBVTT\n\n" + _cues(texts, ".") for side, texts in sides.items()},
        {
            "1.2.xlf": '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
            '<file original="a" datatype="plaintext" source-language="en" target-language="fr">'
            f"<body>\n{units}</body></file></xliff>\n"
        },
        {
            "2.0.xlf": '<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" '
            f'srcLang="en" trgLang="fr"><file id="a">\n{segments}</file></xliff>\n'
        },
    ]


def reported(files, **options):
    """Writes the files into the current folder. Gives each finding by its place."""
    for name, text in files.items():
        pathlib.Path(name).write_text(text, encoding="utf-8")
    review = tfpronoun.check(AlwaysElles(), *files, **options)
    return {f"{found.file}:{found.line}:{found.column}": found for found in review.findings}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        lines = [found.to_json() for files in documents() for found in reported(files).values()]
    version = json.loads(lines[0])["format_version"]
    with open(HERE / f"accepted-{version}.jsonl", "x", encoding="utf-8") as file:
        print(*lines, sep="\n", file=file)
