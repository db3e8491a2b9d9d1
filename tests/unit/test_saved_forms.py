"""Every kind of file that we read gives the same result, however it was saved."""

import csv
import gzip
import io
import json
import unicodedata
import zlib

import pytest

import tfpronoun
from tests.checking import Sure
from tests.helpers import cli
from tfpronoun.artifacts.config_file import load_config
from tfpronoun.artifacts.ensemble_file import EnsembleFile
from tfpronoun.artifacts.teacher_scores import TeacherScores
from tfpronoun.core.io.decoding import text_encoding
from tfpronoun.core.io.manifests import read_manifest
from tfpronoun.core.markup import straightened
from tfpronoun.workflows.experiment.plan import read_plan
from trainer.corpus import Corpus

TASK = tfpronoun.load_task("en-fr-2015")
TASK_FILE = """\
\t\tI said " stop " , didn 't I ?\tJ' ai dit " arrête " , non ?\t0-0 1-2\tun
ce OTHER\tC' NONE\tIt 's ripe , it is .\tREPLACE_0 est mûr , REPLACE_4 l' est .\t0-0\tun
ça\tÇa\tIt freezes .\tREPLACE_0 gèle .\t\tdeux
elles\tElles\tThey left .\tREPLACE_0 ont déjà fui .\t0-0\ttrois
"""
FIVE_COLUMNS = "".join(line.rpartition("\t")[0] + "\n" for line in TASK_FILE.splitlines())
IDS = "un\nun\ndeuxième\ntrois\n"
SOURCE = 'I said "stop", didn\'t I?\nIt is ripe .\nIt freezes .\nThey left .\n'
TARGET = 'J\'ai dit "arrête", non ?\nIl est mûr .\nÇa gèle .\nIls sont déjà nés .\n'
LINKS = "0-0\n0-0 1-1\n0-0\n0-0 1-3\n"


def encoded(change):
    return lambda text: change(text).encode()


def as_spreadsheet(text, quoting=csv.QUOTE_MINIMAL):
    saved = io.StringIO()
    rows = (line.split("\t") for line in text.splitlines())
    csv.writer(saved, csv.excel_tab, quoting=quoting).writerows(rows)
    return saved.getvalue().encode("utf-16")


ANY_FILE = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": encoded(lambda text: text.replace("\n", "\r\n")),
    "cr": encoded(lambda text: text.replace("\n", "\r")),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "decomposed": encoded(lambda text: unicodedata.normalize("NFD", text)),
    "curly": encoded(lambda text: text.replace("'", "’")),
    "no-break spaces": encoded(lambda text: text.replace(" ", "\u00a0")),
    "trailing spaces": encoded(lambda text: text.replace("\n", "  \n")),
    "trailing tabs": encoded(lambda text: text.replace("\n", "\t\t\n")),
    "no last newline": encoded(lambda text: text.removesuffix("\n")),
    "blank end": encoded(lambda text: text + "\n \n\t\n"),
}
SENTENCES = {
    "u+2028": encoded(lambda text: text.replace(" ", "\u2028", 2)),
    "form feed": encoded(lambda text: text.replace(" ", "\f", 2)),
    "spreadsheet": as_spreadsheet,
}
COLUMNS = SENTENCES | {
    "header": encoded(lambda text: "Class\tWord\tEnglish\tFrench\tAlignment\tTalk\n" + text),
    "all quoted": lambda text: as_spreadsheet(text, csv.QUOTE_ALL),
    "other case": encoded(
        lambda text: text.replace("ce OTHER\t", "CE Other\t").replace("\nça\t", "\nÇA\t")
    ),
}
ID_FORMS = {
    "header": encoded(lambda text: "Document ID\n" + text),
    "all quoted": COLUMNS["all quoted"],
}


class Hashing(Sure):
    """Its answers change with all that a model would read of an example."""

    def __init__(self):
        def answer(example):
            name = TASK.classes[self.score([example])[0] % len(TASK.classes)]
            return [name] * example.placeholders

        super().__init__(answer, TASK)

    def translate(self, examples):
        return [" ".join(straightened(" | ".join(vars(e).values())).split()) for e in examples]

    def score(self, examples):
        return [zlib.crc32(text.encode()) for text in self.translate(examples)]


def written(function, *arguments, **options):
    function(*arguments, output="out", **options)
    return straightened(open("out", encoding="utf-8").read())


def predict(path, **options):
    return written(tfpronoun.predict_file, Hashing(), path, **options)


def split(path):
    tfpronoun.split(input=path, output_dir=".", dev="deux", test="trois")
    return [predict(f"{part}.tsv") for part in ("train", "dev", "test")]


def prepare(**files):
    clean = {"source": "source", "target": "target", "doc_ids": "ids", "alignments": "links"}
    return written(tfpronoun.prepare, task=TASK, **clean | files)


def findings(source="source", target="target", **options):
    review = tfpronoun.check(Sure("elles"), source, target, **options)
    return [(f.line, f.found, f.id, straightened(f.previous_target)) for f in review.findings]


def teacher(path):
    return TeacherScores.read(path, TASK).digest()


KINDS = {
    "predict": (TASK_FILE, COLUMNS, predict),
    "gold": (TASK_FILE, COLUMNS, lambda f: tfpronoun.evaluate(TASK, f, "task").accuracy),
    "predictions": (TASK_FILE, COLUMNS, lambda f: tfpronoun.evaluate(TASK, "task", f).accuracy),
    "train": (TASK_FILE, COLUMNS, lambda f: Corpus(TASK, [f]).survey()[0]["content"]),
    "split": (TASK_FILE, COLUMNS, split),
    "ids of a task file": (IDS, ID_FORMS, lambda f: predict("five", doc_ids=f)),
    "ids of a corpus": (IDS, ID_FORMS, lambda f: prepare(doc_ids=f)),
    "ids of a translation": (IDS, ID_FORMS, lambda f: findings(doc_ids=f)),
    "corpus source": (SOURCE, SENTENCES, lambda f: prepare(source=f)),
    "corpus target": (TARGET, SENTENCES, lambda f: prepare(target=f)),
    "alignments": (LINKS, {"all quoted": COLUMNS["all quoted"]}, lambda f: prepare(alignments=f)),
    "score": (TARGET, SENTENCES, lambda f: written(tfpronoun.score_file, Hashing(), "source", f)),
    "translate": (SOURCE, SENTENCES, lambda f: written(tfpronoun.translate_file, Hashing(), f)),
    "check source": (SOURCE, SENTENCES, lambda f: findings(source=f)),
    "check target": (TARGET, SENTENCES, lambda f: findings(target=f)),
    "accepted": ('{"id": "ID", "found": "é"}\n', {}, lambda f: findings(accepted=f)),
    "teacher": (
        json.dumps({"format_version": 1, "classes": TASK.classes}, ensure_ascii=False)
        + '\n{"line": "a", "probabilities": [[1, 0, 0, 0, 0, 0, 0, 0, 0]]}\n',
        {},
        teacher,
    ),
    "manifest": ('{\n  "format_version": 1,\n  "ça": 2\n}\n', {}, lambda f: read_manifest(f, 1)),
    "task": (
        "name: été\nsource_language: en\ntarget_language: fr\nclasses:\n  - ça\n  - OTHER\n"
        "folds: {ç': ça}\n",
        {},
        lambda f: (tfpronoun.load_task(f).name, tfpronoun.load_task(f).class_of("Ç'")),
    ),
    "config": ("# l'été\ntrain:\n  weights: {débat/*: 2}\n", {}, load_config),
    "ensemble": ("models: [été, b]\nweights: [1, 3]\n", {}, lambda f: EnsembleFile.read(f)[0]),
    "plan": (
        "config: tiny\ntasks: [en-fr]\nvariants: [scm]\ndev: été.tsv\n",
        {},
        lambda f: read_plan(f, "data", "runs"),
    ),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    clean = {"task": TASK_FILE, "five": FIVE_COLUMNS, "ids": IDS, "links": LINKS}
    for name, text in (clean | {"source": SOURCE, "target": TARGET}).items():
        (tmp_path / name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize("kind", KINDS)
def test_every_form_gives_the_clean_result_and_no_other_notice(kind, tmp_path, caplog):
    text, more_forms, read = KINDS[kind]
    text = text.replace('"ID"', f'"{findings()[0][2]}"')

    def result(data):
        caplog.clear()
        (tmp_path / "file").write_bytes(data)
        try:
            return read("file"), [m for m in caplog.messages if "Windows-1252" not in m]
        except tfpronoun.InputError as error:
            return str(error)

    clean = result(text.encode())
    assert clean[0] and not isinstance(clean, str)
    found = {name: result(save(text)) for name, save in (ANY_FILE | more_forms).items()}
    if kind == "translate":  # A blank line is a line too: test_translate.py.
        assert found.pop("blank end")[0].startswith(clean[0])
    assert {name: other for name, other in found.items() if other != clean} == {}


def test_a_command_takes_an_encoding(tmp_path):
    (tmp_path / "old").write_text(TASK_FILE, encoding="mac-roman")
    flags = ("evaluate", "--task", TASK.name, "--gold", "old", "--predictions", "task", "--json")
    result = cli(*flags, "--encoding", "mac-roman")
    assert json.loads(result.stdout)["accuracy"] == 100 and "differs" not in result.stderr


def test_the_trainer_does_not_know_a_file_again_under_another_encoding(tmp_path):
    text = TASK_FILE.replace("mûr", "sûr de l' œuf")
    (tmp_path / "task").write_text(text, encoding="utf-8")
    (tmp_path / "old").write_text(text, encoding="iso-8859-15")
    with text_encoding("cp1252"):
        guessed = Corpus(TASK, ["old"]).survey()
    with text_encoding("iso-8859-15"):
        named = Corpus(TASK, ["old"]).survey(guessed)
    clean = Corpus(TASK, ["task"]).survey()
    assert guessed[0]["content"] != named[0]["content"] == clean[0]["content"]


@pytest.mark.parametrize("mark", [",", ";"])
def test_a_task_file_with_commas_is_refused_with_the_cause(tmp_path, mark):
    with open("file", "w", encoding="utf-8") as file:
        csv.writer(file, delimiter=mark).writerows(x.split("\t") for x in TASK_FILE.splitlines())
    with pytest.raises(tfpronoun.InputError, match=f"file:1: no tabs, but several '{mark}'"):
        predict("file")


def test_a_spreadsheets_title_is_refused_with_the_cause(tmp_path):
    (tmp_path / "file").write_text(f"Test set\t\t\t\t\t\n{TASK_FILE}", encoding="utf-8")
    with pytest.raises(
        tfpronoun.InputError, match="file:1: only column 1 is filled, as in a title"
    ):
        tfpronoun.evaluate(TASK, "file", "task")


def test_parallel_files_may_have_a_header_row(tmp_path):
    def results():
        found = [finding[1:] for finding in findings(doc_ids="ids")]
        return prepare(), found, written(tfpronoun.score_file, Hashing(), "source", "target")

    clean = results()
    for name in ("source", "target", "links", "ids"):
        (tmp_path / name).write_text(f"{name}\n{(tmp_path / name).read_text()}")
    assert results() == clean


def test_a_quotation_is_not_taken_for_a_spreadsheets_quoting(tmp_path):
    (tmp_path / "file").write_text('"Stop, please."\n"He said ""no""."\n')
    lines = written(tfpronoun.translate_file, Hashing(), "file").splitlines()
    assert [line.partition(" |")[0] for line in lines] == ['"Stop, please."', 'He said "no".']
