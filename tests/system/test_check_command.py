"""`tfpronoun check`, in a process of its own."""

import json

import pytest

import tfpronoun
from tests.checking import save, srt
from tests.helpers import cli
from tfpronoun.data.taskfile import read_task_file
from tfpronoun.languages.writing import finish


@pytest.mark.parametrize("flags", ["--fix target", "--html source", "--fix x --html ./x"])
def test_bad_outputs_are_refused_before_a_model_is_loaded(tmp_path, flags):
    _, target = save(tmp_path, "They left.", "Ils sont partis.")
    inputs = ["--source", tmp_path / "source", "--target", target]
    outputs = [word if word[0] == "-" else f"{tmp_path}/{word}" for word in flags.split()]
    result = cli("check", "--model=none", *inputs, *outputs)
    assert result.returncode == 2 and ("overwrite" in result.stderr or "one file" in result.stderr)
    assert target.read_text() == "Ils sont partis."


def test_the_command_corrects_a_film_with_a_trained_model(trained, corpus, tmp_path):
    lines = list(read_task_file(corpus.test, tfpronoun.load_task("en-fr")))[:40]
    right = [finish(line.target, line.classes, "fr") for line in lines]
    number = next(n for n, text in enumerate(right) if " elles " in text and " ils " not in text)
    wrong = [
        text.replace(" elles ", " ils ") if n == number else text for n, text in enumerate(right)
    ]
    source, target = save(tmp_path, srt([finish(x.source, [], "en") for x in lines]), srt(wrong))
    flags = ["--source", source, "--target", target, "--format=jsonl", "--fix", tmp_path / "fixed"]
    flags.append("--unsafe-fixes")  # So small a model is not sure enough.
    result = cli("check", "--model", trained("dgcm"), *flags, "--html", tmp_path / "page.html")
    assert result.returncode == 1, result.stderr
    (finding,) = map(json.loads, result.stdout.splitlines())
    assert [finding[key] for key in ("cue", "found", "suggested")] == [number + 1, "ils", "elles"]
    assert (tmp_path / "fixed").read_text() == srt(right)
    assert "1 fixed" in result.stderr and "<html" in (tmp_path / "page.html").read_text()
