"""Which pronouns `check` judges, what it shows the model, and what it reports."""

import json
import types

import pytest

import tfpronoun
from tests.checking import Own, Sure, fixed, save, vtt, xliff1
from tfpronoun.checking.rules import RULES
from tfpronoun.checking.rules.verdict import Verdict

SOURCE, TARGET = "The cows got out.\nThey left.\n", "Les vaches ont fui.\nIls sont partis.\n"


def judged(folder, source, target, task="en-fr"):
    model = Sure("OTHER", task)
    assert not tfpronoun.check(model, *save(folder, source, target)).findings
    return model.seen[0].target if model.seen else target


@pytest.mark.parametrize(
    ("task", "source", "target", "hidden"),
    [
        ("en-fr", "He says it works.", "Il dit qu'il marche.", "Il dit qu'REPLACE marche."),
        ("en-fr", "It bit, so he ran.", "Il a mordu et il a fui.", "REPLACE a mordu et il a fui."),
        ("en-fr", "He broke it.", "Il l'a cassé.", None),
        ("en-fr", "She has it.", "Elle l'a.", None),
        ("en-fr", "The man sleeps.", "Il dort.", "REPLACE dort."),
        ("en-fr", "It takes time.", "Il faut ce temps.", None),
        ("en-fr", "Do they run?", "Est-ce qu'ils courent ?", "Est-ce qu'REPLACE courent ?"),
        ("en-fr", "Go with it.", "Pars avec elle.", None),
        ("en-fr", "We know it is so.", "On sait que c'est vrai.", "On sait que REPLACE est vrai."),
        ("en-fr", "It says REPLACE.", "Il dit REPLACE.", "REPLACE dit Replace."),
        ("en-fr", "They sing.", "Ce chantent ce moment.", "REPLACE chantent ce moment."),
        ("en-fr", "Is it so?", "Y a-t-il un doute ?", None),
        ("en-de", "You see, it is over.", "Sie sehen, das ist vorbei.", None),
        ("en-fr", "It is red.", "C'est rouge.", "REPLACE est rouge."),
        ("en-de", "AR is new.", "ER ist neu.", None),
        ("en-de", "You have it.", "Sie haben es.", None),
        ("en-de", "It is yours, see?", "Es ist Ihres, sehen Sie?", "REPLACE ist Ihres, sehen Sie?"),
        ("en-de", "You see they run.", "Sie sehen, sie laufen.", "Sie sehen, REPLACE laufen."),
        ("es-en", "Él dice que viene.", "He says it comes.", "He says REPLACE comes."),
    ],
)
def test_a_pronoun_is_judged_if_it_translates_a_word_of_the_task_or_none(
    tmp_path, task, source, target, hidden
):
    assert judged(tmp_path, source, target, task) == (hidden or target)


def test_attention_overrules_the_order_of_the_words(tmp_path):
    class Looking(Sure):
        def explain(self, examples):
            pieces = ["▁H", "e", "▁says", "▁it", "▁works", ".", "</s>"]
            looks = [[(piece, float(piece == at)) for piece in pieces] for at in ("▁it", "▁H")]
            return [[tfpronoun.Explanation({}, tuple(look)) for look in looks] for _ in examples]

    paths = save(tmp_path, "He says it works.", "Il marche, dit-il.")
    assert tfpronoun.check(Sure("elle"), *paths).findings[0].column == 16
    assert tfpronoun.check(Looking("elle"), *paths).findings[0].column == 1


@pytest.mark.parametrize("task", ["en-fr", "en-fr-2015"])
def test_ca_for_cela_is_no_error(tmp_path, task):
    review = tfpronoun.check(Sure("cela", task), *save(tmp_path, "It works.", "Ça marche."))
    assert (review.pronouns, review.findings) == (1, [])


def test_the_model_sees_the_sentences_before_but_no_pronoun_that_is_judged(tmp_path):
    source, target = save(tmp_path, SOURCE + "They ran.\n" * 2, TARGET + "Ils ont couru.\n" * 2)
    (ids := tmp_path / "ids").write_text("a\na\na\nb\n")
    tfpronoun.check(model := Sure("ils"), source, target, doc_ids=ids)
    assert model.seen[1:3] == [
        tfpronoun.Example(
            "They ran.",
            "REPLACE ont couru.",
            "They left.",
            "REPLACE sont partis.",
            "The cows got out.",
            "Les vaches ont fui.",
        ),
        tfpronoun.Example("They ran.", "REPLACE ont couru."),
    ]


def test_agreement_cannot_vouch_for_its_pronoun_but_can_contradict_it(tmp_path):
    gullible = Sure(lambda example: ["ils" if "partis." in example.target else "elles"])
    (finding,) = tfpronoun.check(gullible, *save(tmp_path, SOURCE, TARGET)).findings
    assert finding.mended == "Elles sont parties."
    mixed = save(tmp_path, SOURCE, TARGET.replace("Ils", "Elles"))
    assert tfpronoun.check(gullible, *mixed).findings[0].mended == "Ils sont partis."


def test_a_users_model_has_the_packages_weighing(tmp_path):
    paths = save(tmp_path, "It is red.", "Il est rouge.")
    reviews = [tfpronoun.check(Own("elle", share=x), *paths) for x in (0.2, 0.85, 1 - 1e-12)]
    assert [[f.obstacle for f in own.findings] for own in reviews] == [[], ["unsure"], ["unsure"]]
    assert reviews[1].findings[0].confidence < reviews[2].findings[0].confidence


def test_a_language_that_was_not_measured_says_so(tmp_path):
    (tmp_path / "pt.yaml").write_text(
        "name: en-pt\nsource_language: en\ntarget_language: pt\nsource_words: [it, they]\n"
        "classes: [ele, ela, eles, elas, OTHER]\n"
    )
    paths = save(
        tmp_path, "The cows left.\nThey are hungry.", "As vacas saíram.\nEles estão com fome."
    )
    review = tfpronoun.check(Own("eles", task=str(tmp_path / "pt.yaml")), *paths)
    assert review.summary().endswith("not measured for these languages, so errors may be missed")
    paths = save(tmp_path, "It is red.", "Il est rouge.")
    assert "not measured" not in tfpronoun.check(Own("il"), *paths).summary()


def test_the_threshold_and_the_doubt_about_style(tmp_path):
    def count(answer, share, **options):
        paths = save(tmp_path, "It is red.", "Il est rouge.")
        return len(tfpronoun.check(Sure(answer, share=share), *paths, **options).findings)

    assert (count("elle", 0.45), count("elle", 0.45, threshold=0.15)) == (0, 1)
    assert (count("elle", 0.8), count("ce", 0.8), count("ce", 0.99)) == (1, 0, 1)
    for threshold in (0, 1.5, float("nan")):
        with pytest.raises(tfpronoun.InputError, match="threshold must be"):
            count("elle", 0.8, threshold=threshold)


def test_an_accepted_finding_stays_away_when_lines_move_and_hides_no_other(tmp_path):
    (finding,) = tfpronoun.check(Sure("elles"), *save(tmp_path, SOURCE, TARGET)).findings
    (accepted := tmp_path / "accepted").write_text(f"# Bulls.\n\n{finding.to_json()}\n")
    paths = save(tmp_path, f"Hi.\n{SOURCE}They left.", f"Salut.\n{TARGET}Ils sont partis.")
    review = tfpronoun.check(Sure("elles"), *paths, accepted=accepted)
    assert [finding.line for finding in review.findings] == [4]
    assert fixed(review, tmp_path).decode() == f"Salut.\n{TARGET}Elles sont parties."
    assert review.summary() == (
        "1 finding in 2 pronouns; 1 more accepted as right; judged without antecedents"
    )
    for line, message in [("Ils", "not a finding"), ('{"id":"","format_version":3}', "newer")]:
        accepted.write_text(f"\n{line}")
        with pytest.raises(tfpronoun.InputError, match=f"accepted:2: .*{message}"):
            tfpronoun.check(Sure("elles"), *paths, accepted=accepted)


def test_the_task_follows_from_the_languages(tmp_path):
    def task(*contents):
        seen = []

        def load(found):
            seen.append(found and found.name)
            return Sure("OTHER", found or "en-fr")

        tfpronoun.check(load, *save(tmp_path, *contents))
        return seen[0]

    assert task(xliff1([("a", "b")], "de-AT")) == "en-de"
    assert task(vtt(["a"], "Language: es\n"), vtt(["b"], "Language: en-GB\n")) == "es-en"
    assert task(SOURCE, TARGET) == "en-fr"
    assert task("Paris", "Paris") is None
    with pytest.raises(tfpronoun.InputError, match=r"not in French, .* is marked as German"):
        tfpronoun.check(Sure("il"), *save(tmp_path, xliff1([("a", "b")], "de")))
    with pytest.raises(tfpronoun.InputError, match="swap the two"):
        tfpronoun.check(Sure("il"), *save(tmp_path, TARGET, SOURCE))


def test_nothing_overwrites_an_input(tmp_path):
    source, target = save(tmp_path, SOURCE, TARGET)
    with pytest.raises(tfpronoun.InputError, match="overwrite"):
        tfpronoun.check(Sure("elles"), source, target).write_fixed(target)
    assert target.read_text() == TARGET


def test_a_terminal_gets_no_control_characters(tmp_path):
    paths = save(tmp_path, "They \x1b[2J ran.", "Ils ont \x9b couru.")
    (finding,) = tfpronoun.check(
        Sure("elles"), paths[0], paths[1].rename(tmp_path / "a\x1b")
    ).findings
    assert str(finding).replace("\n", "").isprintable()
    assert json.loads(finding.to_json())["file"].endswith("a\x1b")


def test_a_finding_names_its_rule(tmp_path):
    (finding,) = tfpronoun.check(Sure("elles"), *save(tmp_path, SOURCE, TARGET)).findings
    assert finding.rule == json.loads(finding.to_json())["rule"] == "subject"


@pytest.mark.parametrize("name", RULES)
def test_a_rule_has_its_own_file_and_documentation(name):
    assert RULES[name].__name__ == f"tfpronoun.checking.rules.{name}"
    assert RULES[name].__doc__.partition("\n")[0].endswith(".")


def test_one_more_rule_is_one_row_and_the_surer_of_two_verdicts_stands(tmp_path, monkeypatch):
    def judge(predictor, sentences):
        for sentence in sentences:
            for word, form in enumerate(sentence.target.forms):
                if form in ("toi", "ils"):
                    yield Verdict(sentence, word, form, "vous", 0.95, is_sure=True)

    rule = types.SimpleNamespace(judge=judge, IS_DEFAULT=True, LANGUAGES=None)
    monkeypatch.setitem(RULES, "polite", rule)
    paths = save(tmp_path, "For you, they left.", "Pour toi, ils sont partis.")
    review = tfpronoun.check(Sure("elles"), *paths, rules="subject,polite")
    assert [(f.rule, f.found) for f in review.findings] == [("polite", "toi"), ("subject", "ils")]
    assert fixed(review, tmp_path) == b"Pour vous, elles sont parties."
    assert review.summary(is_fixed=True).startswith("2 findings in 2 pronouns; 2 fixed;")
