"""Which rules run, from which confidence on, and the reason that a finding gives."""

import json
import types
from unittest import mock

import flask
import pytest

import tfpronoun
from tests.checking import Sure, save
from tfpronoun.checking.rules import RULES
from tfpronoun.checking.rules.verdict import Antecedent, Verdict
from tfpronoun.web import check_routes

TEXTS = "The cows left. They ran.", "Les vaches ont fui. Ils ont couru."


@pytest.fixture
def add_rule():
    """Each rule that is added reports one word. The table gets back its rows and their order."""

    def add(name, form, antecedent=None, **attributes):
        def judge(predictor, sentences):
            for one in (one for one in sentences if form in one.target.forms):
                word = one.target.forms.index(form)
                yield Verdict(one, word, form, "x", 0.95, antecedent=antecedent)

        attributes = {"IS_DEFAULT": True, "LANGUAGES": None} | attributes
        RULES[name] = types.SimpleNamespace(judge=judge, **attributes)

    with mock.patch.dict(RULES, {"subject": RULES["subject"]}, clear=True):
        yield add


def model():
    return Sure("elles")


@pytest.mark.parametrize(
    ("rules", "ran"), [(None, {"subject", "on"}), ("off, on", {"on", "off"}), (["off"], {"off"})]
)
def test_the_rules_are_those_asked_for_or_all_that_can_run(tmp_path, add_rule, rules, ran):
    add_rule("on", "fui")
    add_rule("off", "couru", IS_DEFAULT=False)
    add_rule("german", "les", LANGUAGES=[("en", "de")])
    add_rule("needy", "vaches", unable=lambda predictor: "take another model")
    files = save(tmp_path, *TEXTS)
    review = tfpronoun.check(model(), *files, rules=rules)
    assert {finding.rule for finding in review.findings} == ran


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rules": "subjects"}, "there is no rule 'subjects'; choose from subject, german"),
        ({"rules": ""}, "no rule is named"),
        ({"rules": "german"}, "from English into German, not from English into French"),
        ({"rules": "subject,needy"}, "the rule needy cannot run: take another model"),
        ({"address": "polite"}, "must be formal or informal, not 'polite'"),
    ],
)
def test_a_rule_that_cannot_run_is_refused(tmp_path, add_rule, options, cause):
    add_rule("german", "les", LANGUAGES=[("en", "de")])
    add_rule("needy", "vaches", unable=lambda predictor: "take another model")
    with pytest.raises(tfpronoun.InputError, match=cause):
        tfpronoun.check(model(), *save(tmp_path, *TEXTS), **options)


def test_a_model_without_antecedents_takes_the_same_path_and_says_so(tmp_path):
    paths = save(tmp_path, *TEXTS)
    review = tfpronoun.check(Sure("elles", share=0.8), *paths)
    assert review.summary() == "1 finding in 1 pronoun; judged without antecedents"
    assert not tfpronoun.check(Sure("elles", share=0.8), *paths, threshold=0.9).findings
    assert tfpronoun.check(Sure("elles"), *paths, threshold=0.9).findings


def test_the_server_takes_rules_and_a_threshold(add_rule):
    add_rule("off", "couru", IS_DEFAULT=False)
    app = flask.Flask(__name__)
    app.register_blueprint(check_routes.create(model))

    def post(**fields):
        body = {"source": TEXTS[0], "target": TEXTS[1], **fields}
        return app.test_client().post("/check", json=body)

    def ran(**fields):
        pronouns = (one for own in post(**fields).json["sentences"] for one in own["pronouns"])
        return [one["finding"]["rule"] for one in pronouns if "finding" in one]

    assert (ran(), ran(rules=["off"], threshold=0.96), ran(rules="off")) == (
        ["subject"],
        [],
        ["off"],
    )
    bad = ({"rules": 1}, {"rules": [[]]}, {"rules": []}, {"rules": ["x"]}, {"address": []})
    assert {post(**fields).status_code for fields in bad} == {400}


def test_a_finding_gives_its_antecedent_only_if_it_has_one(tmp_path, add_rule):
    add_rule("noun", "couru", Antecedent("vaches", "feminine"))
    review = tfpronoun.check(model(), *save(tmp_path, *TEXTS), threshold=0.5)
    without, known = review.findings
    assert "\n    stands for: vaches (feminine)" in str(known) and "stands" not in str(without)
    assert json.loads(known.to_json()).items() > {("antecedent", "vaches"), ("gender", "feminine")}
    assert not json.loads(without.to_json()).keys() & {"antecedent", "gender"}
    shown = [one["antecedent"] for one in review.describe()["sentences"][0]["pronouns"]]
    assert shown == [None, {"noun": "vaches", "gender": "feminine"}]
