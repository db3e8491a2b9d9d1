"""Configs: the shipped ones, a user's own, and `--set`."""

import dataclasses

import pytest

from tests.helpers import PACKAGE, ROOT
from tfpronoun.artifacts.config_file import built_in_configs, load_config
from tfpronoun.core.errors import InputError


@pytest.fixture
def write(tmp_path):
    def write(text):
        path = tmp_path / "mine.yaml"
        path.write_text(text, encoding="utf-8")
        return path

    return write


def refusal(*arguments, **options):
    with pytest.raises(InputError) as caught:
        load_config(*arguments, **options)
    return str(caught.value)


def test_paper_holds_every_published_value():
    config = load_config("paper")
    text, model, train = config.text, config.model, config.train
    assert (text.units, text.vocabulary_size) == ("words", 30_000)
    assert (model.embedding, model.context_encoder) == (620, 620)
    assert (model.encoder, model.decoder, model.tie_output) == (1000, 1000, False)
    assert (train.optimizer, train.learning_rate, train.clip_norm) == ("adadelta", 1.0, 1.0)
    assert (train.dropout, train.batch_size, train.max_length) == (0.5, 80, 50)
    # None of the additions that the smaller recipes make.
    assert (train.other_lines, train.class_weight, train.plain_share) == (1, 1, 0)
    assert (train.warmup_steps, train.decay_share) == (0, 0)
    assert (config.search.beam_width, config.search.margin) == (None, None)


def test_the_files_in_configs_are_the_shipped_ones():
    assert {"cpu", "paper", "tiny"} <= set(built_in_configs())
    for name in built_in_configs():
        path = ROOT / "configs" / f"{name}.yaml"
        assert path.read_bytes() == (PACKAGE / "configs" / path.name).read_bytes()


def test_a_shipped_config_means_the_same_by_path_as_by_name():
    for name in built_in_configs():
        assert load_config(ROOT / "configs" / f"{name}.yaml") == load_config(name)


@pytest.mark.parametrize(("line", "base"), [("", "cpu"), ("extends: paper\n", "paper")])
def test_a_file_holds_only_what_differs(write, line, base):
    expected = load_config(base)
    expected = dataclasses.replace(expected, model=dataclasses.replace(expected.model, decoder=9))
    assert load_config(write(line + "model:\n  decoder: 9\n")) == expected


def test_settings_lie_over_the_file_and_the_last_one_wins(write):
    path = write("model:\n  decoder: 9\n  encoder: 8\n")
    settings = ["model.decoder=10", "model.decoder=11", "train.learning_rate=1e-3"]
    config = load_config(path, [*settings, "search.margin=null", "text.fold_case=false"])
    assert (config.model.decoder, config.model.encoder) == (11, 8)
    assert config.train.learning_rate == 0.001
    assert config.search.margin is None
    assert config.text.fold_case is False
    assert load_config(path).model.decoder == 9


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("train:\n  seed: 2\n  dropuot: 0.1\n", 3, "did you mean 'train.dropout'?"),
        ("# Mine.\nmodel:\n  dropout: 0.1\n", 3, "did you mean 'train.dropout'?"),
        ("trian:\n  seed: 2\n", 2, "did you mean 'train.seed'?"),
        ("train:\n  seed: 2\n  seed: 3\n", 3, "train.seed is set twice"),
        ("model:\n  decoder: big\n", 2, "model.decoder cannot be 'big': it should be a valid int"),
        ("train: {novel: 1}\nformat_version: 2\n", 2, "format version 2 is newer"),
        ("model: 3\n", 1, "model cannot be 3: it should be a dictionary"),
        ("\nextends: papre\n", 2, "did you mean 'paper'?"),
        ("train:\n\tseed: 2\n", 2, "not valid YAML"),
    ],
)
def test_a_fault_in_a_file_is_named_with_its_line(write, text, line, message):
    path = write(text)
    found = refusal(path)
    assert found.startswith(f"{path}:{line}: ")
    assert message in found


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("train.max_step=5", "did you mean 'train.max_steps'?"),
        ("train.max_steps", "expected KEY=VALUE"),
        ("model.decoder=1.5", "should be a valid integer"),
        ("model.decoder=true", "should be a valid integer"),
        ("model.decoder=null", "should be a valid integer"),
        ("model.tie_output=2", "should be a valid boolean"),
        ("train.dropout=.nan", "should be a finite number"),
        ("train.optimizer=sgd", "cannot be 'sgd': it should be 'adadelta' or 'adam'"),
        ("model.decoder=0", "greater than or equal to 1"),
        ("search.beam_width=0", "greater than or equal to 1"),
        ("train.dropout=1", "should be less than 1"),
        ("train.other_lines=1.5", "less than or equal to 1"),
        ("train.dropout=true", "cannot be 'true': it should be a valid number"),
        ("train.dropout=much", "cannot be 'much': it should be a valid number"),
        ("train.learning_rate=1e999", "should be a finite number"),
        ("train.seed=2147483648", "should be less than 2147483648"),
        ("train.weights={talk: []}", "train.weights.talk cannot be []"),
        ("train.weights=[1]", "should be a valid dictionary"),
        ("model.family=recurrent", "unknown key 'model.family'"),
        ("model.variant=masked-lm", "use the config masked-lm"),
        ("model.variant=dgmc", "did you mean 'dgcm'?"),
    ],
)
def test_a_bad_setting_is_named(setting, message):
    found = refusal("tiny", [setting], variants=["baseline", "dgcm"])
    assert found.startswith(f"--set {setting}: ")
    assert message in found


def test_an_empty_section_changes_nothing(write):
    assert load_config(write("extends: paper\nmodel:\nsearch:\n")) == load_config("paper")


def test_a_bound_itself_is_allowed():
    config = load_config("tiny", ["model.decoder=1", "train.dropout=0", "train.other_lines=1"])
    assert (config.model.decoder, config.train.dropout, config.train.other_lines) == (1, 0, 1)


def test_a_whole_or_quoted_number_is_a_float_as_the_shards_key_expects():
    train = load_config("tiny", ["train.other_lines=1", "train.weights={a: 2, b: '0.5'}"]).train
    assert repr((train.other_lines, train.weights)) == "(1.0, {'a': 2.0, 'b': 0.5})"


def test_any_other_variant_is_of_the_recurrent_family():
    assert load_config("tiny", ["model.variant=mine"]).family == "recurrent"
    assert load_config("masked-lm").family == "masked-lm"


def test_an_unknown_config_gets_the_nearest_name():
    assert "did you mean 'tiny'?" in refusal("tiyn")


def test_training_must_have_an_end():
    assert "training would never end" in refusal("tiny", ["train.max_steps=null"])
