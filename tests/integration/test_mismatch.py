"""Training notices text of the wrong kind, and its models remember what they learnt from."""

import pytest

import tfpronoun
from tests import runs
from tests.helpers import loaded
from tests.unit.test_mismatch import ENGLISH, FRENCH, TAGGED, task_file
from tfpronoun.core.errors import InputError


def test_a_swap_stops_training_before_its_work(tmp_path, corpus):
    swapped, job = task_file(tmp_path / "swapped", FRENCH, ENGLISH), tmp_path / "job"
    with pytest.raises(InputError, match=r"swapped.*: the source is in French and .* in English"):
        tfpronoun.train(config="tiny", task="en-fr", train=swapped, dev=corpus.dev, job_dir=job)
    assert not job.exists()


def test_a_job_and_its_export_know_what_they_learnt_from(trained, exported):
    assert loaded(trained("dgcm")).lemmatized is loaded(exported("dgcm")).lemmatized is False


def test_training_refuses_a_dev_set_of_the_other_form(tmp_path, corpus):
    mixed = type(corpus)(corpus.dev, task_file(tmp_path / "dev.tsv", target=TAGGED), "")
    with pytest.raises(InputError, match=r"dev.tsv is lemmatised, but synthetic-dev.tsv is infl"):
        runs.train(mixed, tmp_path / "job")
