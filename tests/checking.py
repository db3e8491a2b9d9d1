"""A predictor with set answers, and the files of each format, for the tests of `check`."""

import csv
import dataclasses
import io
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
import polib

import tfpronoun
from tfpronoun.artifacts.exports import Traits
from tfpronoun.artifacts.judge_files import Scale, shipped_weighing
from tfpronoun.checking.checker import Checker
from tfpronoun.checking.formats import reading
from tfpronoun.checking.settings import Settings
from tfpronoun.checking.survey import Survey
from tfpronoun.predictors.signature import SignaturePredictor, require

WEIGHTS = {"bias": -5.46, "gender: guess": 3, "other family": -5.77, "other family: guess": 4.6}
SCALE = Scale(weights=WEIGHTS | {"added": -0.7}, threshold=0.5, sure=0.92)
"""Fixed here, so that fitting the package's again changes no test of the rules."""


class Sure(SignaturePredictor):
    """Gives `share` to what `answer(example)` lists, one class for each placeholder."""

    def __init__(self, answer, task="en-fr", share=0.9999):
        weighing = dataclasses.replace(shipped_weighing(), without_nouns=SCALE)
        super().__init__(Traits(tfpronoun.load_task(task), weighing=weighing))
        self.seen, self.share = [], share
        self.answer = answer if callable(answer) else lambda e: [answer] * e.placeholders

    def run(self, signature, inputs):
        require(signature, ())

    def log_probabilities(self, examples):
        self.seen += examples
        classes = np.array(self.task.classes)
        rest = (1 - self.share) / (len(classes) - 1)
        return [
            np.log([np.where(classes == name, self.share, rest) for name in self.answer(example)])
            for example in examples
        ]


class Own(tfpronoun.Predictor):
    """A user's model, which brings no weighing."""

    def __init__(self, *arguments, **options):
        sure = Sure(*arguments, **options)
        self.task, self._answer = sure.task, sure.log_probabilities

    def log_probabilities(self, examples):
        return self._answer(examples)


def check_bitext(model, bitext, threshold=0.5):
    return Checker(model, Settings(threshold)).review(Survey(bitext))


def stamp(seconds, mark):
    return f"00:{int(seconds) // 60:02}:{int(seconds) % 60:02}{mark}{round(seconds % 1 * 1000):03}"


def srt(texts, times=None):
    times = times or [(4 * n, 4 * n + 3) for n in range(len(texts))]
    return "".join(
        f"{n}\n{stamp(start, ',')} --> {stamp(end, ',')}\n{text}\n\n"
        for n, (text, (start, end)) in enumerate(zip(texts, times, strict=True), 1)
    )


def vtt(texts, header=""):
    return f"WEBVTT\n{header}\n" + "".join(
        f"NOTE Ils sont partis.\n\nline-{n}\n"
        f"{stamp(4 * n, '.')[3:]} --> {stamp(4 * n + 3, '.')[3:]}"
        f" align:start\n{text}\n\n"
        for n, text in enumerate(texts)
    )


def xliff1(pairs, target="fr-FR", markup=escape):
    units = "".join(
        f'<trans-unit id="u{n}">\n<source>{markup(one)}</source>\n'
        f"<target>{markup(other)}</target>\n"
        "<alt-trans><source>They ran.</source><target>On court.</target></alt-trans>\n"
        "</trans-unit>\n"
        for n, (one, other) in enumerate(pairs, 1)
    )
    return (
        '<?xml version="1.0"?>\n'
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n'
        f'<file source-language="en-US" target-language="{target}" original="a>b"><body>\n'
        f"{units}</body></file></xliff>\n"
    )


def xliff2(pairs, markup=escape):
    segments = "".join(
        f"<segment><source>{markup(one)}</source><target>{markup(other)}</target></segment>\n"
        "<ignorable><source> </source></ignorable><!-- <target>Ils</target> -->\n"
        for one, other in pairs
    )
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="fr">\n'
        f'<file id="f"><unit id="u">\n{segments}</unit></file></xliff>'
    )


def ass(texts):
    return (
        "[Script Info]\nScriptType: v4.00+\n\n[Events]\n"
        "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
        "Comment: 0,0:00:00.00,0:00:03.00,Default,,0,0,0,,Ils sont partis.\n"
    ) + "".join(
        f"Dialogue: 0,{stamp(4 * n, '.')[1:-1]},{stamp(4 * n + 3, '.')[1:-1]},Default,,0,0,0,,"
        f"{{\\an8}}{text}\n"
        for n, text in enumerate(texts)
    )


def po(pairs):
    return 'msgid ""\nmsgstr "Language: fr_FR\\n"\n\n' + "".join(
        f'#: a.md:{n}\nmsgctxt "{n}"\nmsgid "{polib.escape(one)}"\n'
        f'msgstr ""\n"{polib.escape(other)}"\n\n'
        for n, (one, other) in enumerate(pairs)
    )


def table(rows, separator=",", **options):
    csv.writer(
        text := io.StringIO(), delimiter=separator, lineterminator="\n", **options
    ).writerows(rows)
    return text.getvalue()


FORMATS = {
    "text": lambda pairs: ["".join(f"{text}\n" for text in side) for side in sides(pairs)],
    "srt": lambda pairs: [srt(side) for side in sides(pairs)],
    "vtt": lambda pairs: [vtt([escape(text) for text in side]) for side in sides(pairs)],
    "ass": lambda pairs: [ass(side) for side in sides(pairs)],
    "po": lambda pairs: [po(pairs)],
    "csv": lambda pairs: [table([("source", "target", "line"), *numbered(pairs)])],
    "tsv": lambda pairs: [table(numbered(pairs), "\t")],
    "xliff1": lambda pairs: [xliff1(pairs)],
    "xliff2": lambda pairs: [xliff2(pairs)],
}


def numbered(pairs):
    return [(*pair, n) for n, pair in enumerate(pairs, 1)]


def sides(pairs):
    return [[pair[side] for pair in pairs] for side in (0, 1)]


def save(folder, *contents):
    paths = [folder / name for name in ("source", "target")[: len(contents)]]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return paths


def case(name, *files):
    return [Path(__file__).parent / "cases" / "reading" / name / file for file in files]


def texts(folder, *contents):
    """The passages that the files put side by side."""
    documents = reading.read(*save(folder, *contents)).documents
    return [(one.text, other.text) for pairs in documents for one, other in pairs]


def fixed(review, folder):
    review.write_fixed(folder / "fixed")
    return (folder / "fixed").read_bytes()
