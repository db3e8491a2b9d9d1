"""The built-in tasks and a user's own."""

import pytest

from tests.helpers import PACKAGE
from tfpronoun.core.errors import InputError
from tfpronoun.data.tasks import built_in_tasks, load_task

CLASSES = {
    "de-en": "he she it they you this these there OTHER",
    "en-de": "er sie es man OTHER",
    "en-fr": "ce elle elles il ils cela on OTHER",
    "en-fr-2015": "ce cela elle elles il ils on ça OTHER",
    "es-en": "he she it they you there OTHER",
    "fr-en": "he she it they this these there OTHER",
}
HEAD = "name: en-no\nsource_language: en\ntarget_language: no\n"
GOOD = HEAD + "classes: [den, on, OTHER]\n"


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "t.yaml").write_text(text, encoding="utf-8")
        return load_task(tmp_path / "t.yaml")

    return load


def test_built_in_tasks():
    tasks = [load_task(name) for name in built_in_tasks()]
    assert {task.name: " ".join(task.classes) for task in tasks} == CLASSES
    assert [task.name for task in tasks if task.score == "macro_f1"] == ["en-fr-2015"]
    assert [task.name for task in tasks if not task.subjects_only] == ["en-fr-2015"]
    assert [task.name for task in tasks if task.dropped_subjects] == ["es-en"]


@pytest.mark.parametrize("name", CLASSES)
def test_a_built_in_task_passes_the_checks_that_loading_it_by_name_skips(name):
    assert repr(load_task(PACKAGE / "tasks" / f"{name}.yaml")) == repr(load_task(name))


@pytest.mark.parametrize(
    ("task", "word", "name"),
    [
        ("en-fr-2015", "C’", "ce"),
        ("en-fr-2015", "Ca", "ça"),
        ("en-fr-2015", "ç'", "ça"),
        ("en-fr", "c\u0327a", "cela"),
        ("en-fr", "Elles|PRON", "elles"),
        ("en-fr", "NONE", "OTHER"),
        ("en-fr", "other", "OTHER"),
        ("en-fr", "lui", None),
        ("de-en", "That", "this"),
        ("fr-en", "those", "these"),
        ("es-en", "That", "OTHER"),
    ],
)
def test_folds(task, word, name):
    assert load_task(task).class_of(word) == name


def test_a_users_task_in_which_no_and_on_are_words(load):
    task = load(GOOD + "folds: {dens: den}\n")
    assert (task.target_language, task.classes) == ("no", ("den", "on", "OTHER"))
    assert (task.class_of("Dens"), task.score) == ("den", "macro_recall")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ":1: expected lines of the form"),
        (HEAD, ": the key 'classes' is missing"),
        (HEAD + "classes: [den", ":4: not valid YAML"),
        (HEAD + "classes: den OTHER", ":4: classes cannot be 'den OTHER': .* valid list"),
        (HEAD + "classes: [den, 1, OTHER]", ":4: classes.1 cannot be 1: .* valid string"),
        (HEAD + "clases: [den, OTHER]", ":4: unknown key 'clases'; did you mean 'classes'"),
        (GOOD + "1: den", ":5: unknown key '1'"),
        (HEAD + "classes: [den, det]", ":4: classes must hold OTHER"),
        (HEAD + "classes: [den, Den, OTHER]", ":4: two classes are equal"),
        (HEAD + "classes: [den det, OTHER]", ":4: a class must be one word"),
        (GOOD.replace(": no", ": NO."), ":3: target_language must be a lower-case language code"),
        (GOOD + "name: again", ":5: name is set twice"),
        (GOOD + "fold: {a: den}", ":5: unknown key .*did you mean 'folds'"),
        (GOOD + "folds: {a: dem}", ":5: 'dem' is not a class; did you mean 'den'"),
        (GOOD + "folds: {On: den}", ":5: 'On' is a class itself"),
        (GOOD + "coarse: {den: on, on: OTHER}", ":5: 'on' is itself merged"),
        (GOOD + "score: bleu", ":5: score cannot be 'bleu': .*'macro_recall' or 'macro_f1'"),
        (GOOD + "format_version: 2", ":5: format version 2 is newer"),
    ],
)
def test_bad_task_files(load, text, message):
    with pytest.raises(InputError, match=f"t.yaml{message}"):
        load(text)


def test_an_unknown_name():
    with pytest.raises(InputError, match=r"choose from de-en, .*en-fr"):
        load_task("en_fr")
