"""The page for review, from a file and from `serve`, in Chromium and in Firefox."""

import base64
import gzip
import json
import threading
import types

import flask
import pytest
from werkzeug.serving import make_server

import tfpronoun
from tests.browser import browser, tab  # noqa: F401
from tests.checking import FORMATS, Sure, fixed, save, sides
from tfpronoun.checking.rules import RULES
from tfpronoun.checking.rules.verdict import Antecedent, Verdict
from tfpronoun.web import check_routes

# ruff: noqa: F811

MARKUP = "</script><img src=x onerror=alert(1)>{{7*7}}"
PAIRS = [
    ("The cows were in the meadow.", "Les vaches étaient dans le pré."),
    ("They left at noon.", "Ils sont partis à midi."),
    ("They ran to the river.", "Ils ont couru à la rivière."),
    ("I wonder if they drink there.", "Je me demande s'ils boivent là-bas."),
    ("They sleep a lot.", "Elles dorment beaucoup."),
]
SOURCE, TARGET = FORMATS["text"](PAIRS)
GERMAN = """Die Kühe waren auf der Wiese.
Sie sind am Mittag gegangen.
Sie liefen zum Fluss.
Ich frage mich, ob sie dort trinken.
Sie schlafen viel.
"""
UNRELATED = """Oui.
Le train de 18 heures pour Marseille partira du quai 7, et ils ont annoncé un retard de 25 minutes.
Pourquoi ?
Non !
Pierre a acheté 3 kilos de pommes au marché, parce qu'ils étaient bon marché, dit-il à Jeanne ?
"""


def texts(browser, selector):
    return browser.run(f"[...document.querySelectorAll({selector!r})].map(x => x.textContent)")


def text(browser, selector):
    [only] = texts(browser, selector)
    return only


def fill(browser, **values):
    for name, value in values.items():
        browser.run(f"document.getElementById('{name}').value = {json.dumps(value)}")


def choose(browser, shown):
    fill(browser, filter=shown)
    browser.run("document.getElementById('filter').dispatchEvent(new Event('change'))")


def corrected(browser):
    return browser.download("#download")[1].decode()


def review(browser, folder, *contents, width=1200, predictor=None, **options):
    """Opens the page that `--html` writes."""
    result = tfpronoun.check(predictor or Sure("elles"), *save(folder, *contents), **options)
    result.write_page(path := folder / "review.html")
    assert str(folder) not in path.read_text()
    browser.open(path.as_uri(), width)
    return result


@pytest.fixture(scope="module")
def app():
    app = flask.Flask(__name__)
    app.register_blueprint(check_routes.create(Sure("elles")))
    app.register_error_handler(400, lambda error: ({"error": error.description}, 400))
    return app


@pytest.fixture(scope="module")
def url(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.port}/"
    server.shutdown()


def check(browser, **values):
    fill(browser, **values)
    browser.click("#check")
    browser.wait("#results:not([hidden]), #error:not([hidden])")


def test_a_review_by_keyboard_outlasts_a_reload_and_a_round(browser, tmp_path):
    review(browser, tmp_path, SOURCE, TARGET)
    assert text(browser, "#summary") == "3 findings in 4 checked pronouns"
    assert corrected(browser) == TARGET
    browser.type("jar")
    assert text(browser, "#progress") == "1 left to decide · 1 applied · 1 rejected"
    assert browser.run("document.activeElement.ariaLabel") == (
        "Line 4: ils, suggested elles; to decide"
    )
    browser.type("a")
    wanted = TARGET.replace("Ils sont partis", "Elles sont parties")
    assert corrected(browser) == wanted.replace("s'ils", "si elles")
    browser.type("u")
    browser.reload()
    assert texts(browser, ".badge") == ["changed to Elles", "rejected: Ils stays", "to decide"]
    assert browser.download("#download") == ("target.corrected.txt", wanted.encode())

    (saved := tmp_path / "saved").write_bytes(b"# Why\n" + browser.download("#save")[1])
    edited = TARGET.replace("beaucoup", "bien")  # Another text: nothing is carried over unasked.
    review(browser, tmp_path, SOURCE, edited, accepted=saved)
    assert text(browser, "#progress") == "2 left to decide"
    browser.type("jr")
    saved.write_bytes(browser.download("#save")[1])
    assert saved.read_text().startswith("# Why\n")
    last = tfpronoun.check(Sure("elles"), *save(tmp_path, SOURCE, edited), accepted=saved)
    assert [finding.line for finding in last.findings] == [4]


def test_only_what_is_chosen_changes(browser, tmp_path):
    source, target = "They eat, and they drink.\n", "Ils mangent, et ils boivent.\n"
    review(browser, tmp_path, source, target, predictor=Sure(lambda _: ["elles", "ils"]))
    browser.click(".apply")
    assert corrected(browser) == "Elles mangent, et ils boivent.\n"
    browser.click("[data-state=passes] .opener")
    offered = texts(browser, "[data-state=passes] .pick b")
    browser.type(str(offered.index("elles") + 1))
    assert corrected(browser) == "Elles mangent, et elles boivent.\n"
    assert texts(browser, ".outcome") == ["Now reads: Elles mangent, et elles boivent."] * 2

    browser.click("[data-state=applied] p")
    browser.type("p")  # `On mangent` would be half a correction.
    browser.type(str(texts(browser, ".current .pick b").index("On") + 1))
    assert text(browser, "#progress") == "Nothing left to decide · 1 applied · 1 to fix by hand"
    assert corrected(browser) == "Ils mangent, et elles boivent.\n"


def test_a_likely_twin_is_pointed_out_and_not_changed(browser, tmp_path):
    class Unsure(Sure):
        def log_probabilities(self, examples):
            found = super().log_probabilities(examples)
            for rows in found:
                rows[1:, self.task.classes.index("ils")] = -1
            return found

    source, target = "They sing, as they are glad.\n", "Ils chantent, car ils rient.\n"
    review(browser, tmp_path, source, target, predictor=Unsure("elles"))
    assert text(browser, ".caution").endswith("may have to change too: ils → elles.")
    browser.click("#rest")
    assert corrected(browser) == target
    browser.click(".apply")
    assert corrected(browser) == "Elles chantent, car ils rient.\n"


def test_it_says_what_was_assumed_and_what_was_not_checked(browser, tmp_path):
    source = f"{SOURCE}He wrote {MARKUP}\n"
    result = review(browser, tmp_path, source, f"{TARGET}Il a écrit {MARKUP}\n".encode("cp1252"))
    assert text(browser, "#summary") == "3 findings in 4 checked pronouns; 1 not checked"
    assert text(browser, "#coverage summary").startswith("Not checked: 1 pronoun not linked")
    assert text(browser, "#coverage li").startswith("Line 6: Il in Il a écrit </script><img")
    assert len(texts(browser, "#coverage p")) == len(result.notes) == 1


def test_notes_name_no_folder(tmp_path):
    slipped = TARGET.partition("\n")[2]
    result = tfpronoun.check(Sure("elles"), *save(tmp_path, SOURCE, slipped))
    result.write_page(path := tmp_path / "review.html")
    assert "the lines slip" in path.read_text() and str(tmp_path) not in path.read_text()


def test_the_download_is_the_file_that_fix_writes(browser, tmp_path):
    encodings = ["cp1252", "utf-16", "utf-8-sig"]
    for number, write in enumerate(FORMATS.values()):
        encoding = encodings[number % len(encodings)]
        pairs = PAIRS if encoding == "cp1252" else [("Oh 😀.", "Oh 😀."), *PAIRS]
        contents = [content.replace("\n", "\r\n").encode(encoding) for content in write(pairs)]
        result = review(browser, tmp_path, *contents)
        browser.click("#rest")
        assert browser.download("#download")[1] == fixed(result, tmp_path) != contents[-1]


def test_a_thousand_findings_on_a_phone_and_text_stays_text(browser, tmp_path):
    first = [(f"They ran {MARKUP}", f"Ils ont couru {MARKUP}")]
    first += [(f"They ran {'w' * 200}.", f"Ils ont couru {'w' * 200}.")]
    pairs = first + [(f"They ran {n} times.", f"Ils ont couru {n} fois.") for n in range(998)]
    review(browser, tmp_path, *FORMATS["text"](pairs), width=360)
    browser.click("#reading summary")
    browser.wait("#fixed:not(:empty)")
    assert all(MARKUP in texts(browser, part)[0] for part in ("li", ".outcome", "#fixed"))
    assert browser.run("[document.images.length, document.scripts.length]") == [0, 2]
    assert browser.run("document.documentElement.scrollWidth <= innerWidth")
    assert browser.run("innerWidth") == 360
    browser.type("j" + "r" * 41)
    assert (len(texts(browser, ".pronoun")), text(browser, "#page")) == (40, "2 / 25")
    is_in_view = """[".current .apply", "#copy", "#download"].map(selector => {
        const target = document.querySelector(selector), box = target.getBoundingClientRect();
        return target.contains(document.elementFromPoint(box.right - 4, box.bottom - 4));
    })"""
    assert browser.run(is_in_view) == [True] * 3
    choose(browser, "left")
    assert texts(browser, "h3")[0] == "Line 42"
    browser.click("#rest")
    assert corrected(browser).splitlines() == [
        line.replace("Ils", "Elles") if n >= 41 else line for n, line in enumerate(sides(pairs)[1])
    ]


def test_the_form_takes_text_and_says_what_is_wrong(browser, url):
    browser.open(url)
    for source, target, cause in [(TARGET, SOURCE, "swap"), ("", "", "Open or paste")]:
        check(browser, source=source, target=target)
        assert cause in text(browser, "#error")
    target = TARGET.replace("midi", "une heure")
    check(browser, source=SOURCE, target=target)
    browser.type("jra")
    browser.reload()
    assert text(browser, "#progress") == "1 left to decide · 1 applied · 1 rejected"
    browser.click("#copy")
    fill(browser, target="")
    browser.click("#target")
    browser.paste()
    assert browser.run("document.getElementById('target').value") == (
        target.replace("Ils ont", "Elles ont")
    )
    check(browser)
    assert text(browser, "#progress") == "2 left to decide"


def test_the_form_takes_files(browser, url, tmp_path):
    [xliff] = FORMATS["xliff1"](PAIRS)
    (path := tmp_path / "<b>.xlf.gz").write_bytes(gzip.compress(xliff.encode("utf-16")))
    browser.open(url)
    browser.upload("#target-file", path)
    check(browser)
    assert text(browser, "#target-name") == path.name
    browser.type("jra")
    name, content = browser.download("#download")
    assert name.endswith(".corrected.xlf")
    assert content == xliff.replace("Ils ont", "Elles ont").encode("utf-16")
    (saved := tmp_path / "saved").write_bytes(browser.download("#save")[1])

    source, target = save(tmp_path, *(one.encode("mac-roman") for one in FORMATS["srt"](PAIRS)))
    browser.click("#options summary")
    for name, path in {"source": source, "target": target, "accepted": saved}.items():
        browser.upload(f"#{name}-file", path)
    check(browser, encoding="mac-roman")
    assert text(browser, "#summary") == "2 findings in 4 checked pronouns; 1 more rejected earlier"
    assert "à la rivière" in texts(browser, "li")[0]
    browser.type("jra")
    assert browser.download("#download")[1] == target.read_bytes().replace(b"s'ils", b"si elles")
    assert len(browser.download("#save")[1].splitlines()) == 2


def test_the_released_request_gets_its_answer(app):
    answer = app.test_client().post("/check", json={"source": SOURCE, "target": TARGET}).json
    assert answer["fixed"].splitlines()[1] == "Elles sont parties à midi."
    assert answer["sentences"][0]["between"] == ["", " sont partis à midi."]
    assert answer["sentences"][0]["pronouns"][0]["finding"]["suggested"] == "Elles"


def file(content):
    return {"name": "a.txt", "base64": base64.b64encode(content).decode()}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"source": 1}, "must be text"),
        ({"source": {"name": "a", "base64": "é"}}, "not in base64"),
        ({"threshold": "1"}, "must be a number"),
        ({"encoding": "klingon"}, "Unknown encoding"),
        ({"target": ""}, "both the original and its translation"),
        ({"target": file(gzip.compress(TARGET.encode()))}, "packed"),
        ({"accepted": file(b"\n[]")}, "This is not a finding. See line 2 of a.txt."),
        ({"source": TARGET, "target": SOURCE}, "swap"),
        ({"target": GERMAN}, "German"),
        ({"target": "Une ligne."}, "do not fit"),
        ({"target": UNRELATED}, "do not fit"),
    ],
)
def test_a_refusal_is_in_the_words_of_the_page(app, body, cause):
    answer = app.test_client().post("/check", json={"source": SOURCE, "target": TARGET} | body)
    assert answer.status_code == 400
    assert cause in answer.json["error"] and "--" not in answer.json["error"]


def test_only_an_object_in_json_is_taken(app):
    assert app.test_client().post("/check", json=[]).status_code == 400
    assert app.test_client().post("/check", data="{}").status_code == 415


def test_a_finding_shows_its_noun_and_an_address_is_left_to_the_hand(
    browser, tmp_path, monkeypatch
):
    def judge(predictor, sentences):
        yield Verdict(
            sentences[1], 0, "ils", "elles", 0.95, antecedent=Antecedent("vaches", "feminine")
        )

    rule = types.SimpleNamespace(judge=judge, IS_DEFAULT=False, LANGUAGES=None)
    monkeypatch.setitem(RULES, "noun", rule)
    source, target = FORMATS["text"]([*PAIRS[:2], ("You can see that.", "Tu peux le voir.")])
    review(browser, tmp_path, source, target, rules="noun", address="formal")
    assert text(browser, ".reason") == "Stands for: vaches (feminine)"
    assert text(browser, ".noun") == "vaches"
    assert texts(browser, ".apply") == ["Apply: Elles", "Fix by hand: Vous"]
    browser.click("#rest")
    assert corrected(browser) == target.replace("Ils", "Elles")


def test_the_form_chooses_rules_and_an_address_and_keeps_them(browser, url):
    browser.open(url)
    browser.click("#options summary")
    browser.click("#rules [value=subject]")
    check(browser, source=SOURCE + "You see.", target=TARGET + "Tu vois.", address="formal")
    assert texts(browser, ".apply") == ["Fix by hand: Vous"]
    browser.reload()
    assert texts(browser, "#options[open] option:checked") == ["formally"]
    assert not texts(browser, "#rules :checked")
