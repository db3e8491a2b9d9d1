"""The page for review, from a file and from `serve`, in Chromium and in Firefox."""

import base64
import gzip
import hashlib
import itertools
import json
import pathlib
import shutil
import threading

import flask
import pytest
from werkzeug.serving import make_server

import tfpronoun
from tests.browser import browser, tab  # noqa: F401
from tests.checking import FORMATS, Sure, fixed, save, sides
from tfpronoun.checking import folder, page
from tfpronoun.checking import plan as planning
from tfpronoun.checking.rules import RULES
from tfpronoun.checking.rules.verdict import Antecedent, Verdict
from tfpronoun.checking.settings import Settings
from tfpronoun.web import check_routes

# ruff: noqa: F811

CASES = pathlib.Path(__file__).parent.parent / "cases"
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
    app.register_blueprint(check_routes.create(lambda: Sure("elles")))
    app.register_error_handler(400, lambda error: ({"error": error.description}, 400))
    return app


@pytest.fixture(scope="module")
def url(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.port}/"
    server.shutdown()


@pytest.fixture(autouse=True)
def forget(request):
    """The tests share one browser, and most of them one source."""
    driver = "browser" in request.fixturenames and request.getfixturevalue("browser")
    yield
    if driver:
        driver.run("localStorage.clear()")


def judged(monkeypatch, *verdicts):
    """The rule `subject` gives these, each with its sentence's number in the sentence's place."""

    def judge(predictor, sentences, **options):
        return [one._replace(sentence=sentences[one.sentence]) for one in verdicts]

    monkeypatch.setattr(RULES["subject"], "judge", judge)


def download_from(browser, original):
    """From a page that asks for the file."""
    browser.click("#download")
    browser.wait("#asking")
    return browser.downloaded(lambda: browser.upload("#original-file", original))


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

    name, content = browser.download("#save")
    assert name == "target.txt.decisions.jsonl"
    (saved := tmp_path / "saved").write_bytes(content)
    browser.run("localStorage.clear()")  # As for another reviewer.
    review(browser, tmp_path, SOURCE, wanted, accepted=saved)
    assert text(browser, "#progress") == "1 left to decide"
    browser.type("jr")
    saved.write_bytes(browser.download("#save")[1])
    last = tfpronoun.check(Sure("elles"), *save(tmp_path, SOURCE, TARGET), accepted=saved)
    assert [finding.line for finding in last.findings] == [2]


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
                rows[1:, self.task.classes.index("ils")] = -4
            return found

    source, target = "They sing, as they are glad.\n", "Ils chantent, car ils rient.\n"
    review(browser, tmp_path, source, target, predictor=Unsure("elles"), threshold=0.9)
    assert text(browser, ".caution").endswith("may have to change too: ils → elles.")
    assert browser.run("document.getElementById('rest').disabled")
    browser.click(".apply")
    assert corrected(browser) == "Elles chantent, car ils rient.\n"


def test_it_says_what_was_assumed_and_what_was_not_checked(browser, tmp_path):
    source = f"{SOURCE}He wrote {MARKUP}\n"
    result = review(browser, tmp_path, source, f"{TARGET}Il a écrit {MARKUP}\n".encode("cp1252"))
    assert text(browser, "#summary") == "3 findings in 4 checked pronouns; 1 not checked"
    assert text(browser, "#coverage summary").startswith("Not checked: 1 pronoun with no match")
    assert text(browser, "#coverage li").startswith("Line 6: Il in Il a écrit </script><img")
    assert len(texts(browser, "#coverage p")) == len(result.notes) == 2


def test_notes_name_no_folder(tmp_path):
    slipped = TARGET.partition("\n")[2]
    result = tfpronoun.check(Sure("elles"), *save(tmp_path, SOURCE, slipped))
    result.write_page(path := tmp_path / "review.html")
    assert "are out of step" in path.read_text() and str(tmp_path) not in path.read_text()


def test_the_download_is_the_file_that_fix_writes(browser, tmp_path):
    encodings = ["cp1252", "utf-16", "utf-8-sig"]
    for number, (kind, write) in enumerate(FORMATS.items()):
        encoding = encodings[number % len(encodings)]
        pairs = PAIRS if encoding == "cp1252" else [("Oh 😀.", "Oh 😀."), *PAIRS]
        contents = [content.replace("\n", "\r\n").encode(encoding) for content in write(pairs)]
        browser.run("location.protocol === 'file:' && localStorage.clear()")
        result = review(browser, tmp_path, *contents)
        browser.click("#rest")
        if kind in ("text", "srt"):
            _, content = browser.download("#download")
        else:
            _, content = download_from(browser, save(tmp_path, *contents)[-1])
        assert content == fixed(result, tmp_path) != contents[-1]


@pytest.mark.parametrize("name", ["doc.xlf", "table.csv"])
def test_a_page_holds_no_column_or_note(tmp_path, name):
    result = tfpronoun.check(Sure("elles"), CASES / "safety" / "notes-in-page" / name)
    result.write_page(path := tmp_path / "page.html")
    assert "Ils sont descendus" in path.read_text()
    assert not any(secret in path.read_text() for secret in ("rehire", "example.org", "0.04 EUR"))


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("vtt", "NOTE Ils sont partis.", "NOTE 73519"),
        ("ass", "Ils sont partis.\n", "73519\n"),
        ("srt", "Elles dorment", "<font face='x73519'>Elles</font> dorment"),
        ("po", "#: a.md:1", "# 73519"),
    ],
)
def test_a_page_holds_no_comment_of_the_file_or_of_accepted(tmp_path, kind, old, new):
    *source, target = FORMATS[kind](PAIRS)
    paths = save(tmp_path, *source, target.replace(old, new))
    assert "73519" in paths[-1].read_text()
    entry = json.loads(tfpronoun.check(Sure("elles"), *paths).findings[0].to_json())
    lines = [entry | {"why": "73519 EUR"}, entry | {"source": "Of episode 73519."}]
    (saved := tmp_path / "saved").write_text("\n".join(["# 73519", *map(json.dumps, lines)]))
    result = tfpronoun.check(Sure("elles"), *paths, accepted=saved)
    result.write_page(path := tmp_path / "page.html")
    assert len(result.findings) == 2 and "73519" not in path.read_text()


def test_a_page_holds_no_cell_of_a_shifted_row(tmp_path):
    rows = [f"{source},{target},a@example.org," for source, target in PAIRS]
    rows[1] += "rate 0.04 EUR, do not rehire"
    (table := tmp_path / "table.csv").write_text("\n".join(["source,target,by,note", *rows]))
    result = tfpronoun.check(Sure("elles"), table)
    result.write_page(path := tmp_path / "page.html")
    assert [one.line for one in result.unchecked] == [3] and len(result.findings) == 2
    assert not any(secret in path.read_text() for secret in ("rehire", "example.org", "0.04 EUR"))


def test_only_the_file_that_was_checked_is_corrected(browser, tmp_path):
    [table] = FORMATS["csv"](PAIRS)
    review(browser, tmp_path, table)
    browser.type("ja")
    browser.click("#download")
    (other := tmp_path / "other.csv").write_text(table.replace("midi", "Midi"))
    browser.upload("#original-file", other)
    browser.wait("#wrong")
    assert text(browser, "#wrong").startswith("other.csv is not the file that was checked")
    other.write_bytes(gzip.compress(table.encode()))
    wanted = table.replace("Ils sont partis", "Elles sont parties").encode()
    assert browser.downloaded(lambda: browser.upload("#original-file", other))[1] == wanted
    assert browser.download("#download")[1] == wanted  # It does not ask again.


def test_the_menu_and_a_double_click_decide_nothing_more(browser, tmp_path):
    review(browser, tmp_path, SOURCE, TARGET)
    browser.type("j")
    browser.run("document.getElementById('filter').focus()")
    browser.type("ar")
    assert text(browser, "#progress") == "3 left to decide"
    browser.double_click(".apply")
    browser.click(".apply")
    assert text(browser, "#progress") == "2 left to decide · 1 applied"
    browser.click("#undo")
    assert text(browser, "#progress") == "3 left to decide"


def test_apply_all_leaves_what_is_not_sure(browser, tmp_path, monkeypatch):
    swap = "ils", "elles", 0.95
    judged(
        monkeypatch,
        Verdict(1, 0, *swap, obstacle="verb", is_sure=True),
        Verdict(2, 0, *swap),
        Verdict(3, 4, *swap, is_sure=True),
    )
    review(browser, tmp_path, SOURCE, TARGET)
    assert text(browser, "#leaves") == "“Apply all” leaves 2 findings for you to read."
    browser.click("#rest")
    assert text(browser, "#progress") == "2 left to decide · 1 applied"
    assert corrected(browser) == (wanted := TARGET.replace("s'ils", "si elles"))
    assert text(browser, ".caution").startswith("It is not certain enough")
    browser.click("li:nth-child(2) .apply")
    assert corrected(browser) == wanted.replace("Ils ont", "Elles ont")


def test_the_bars_have_a_title_and_never_contradict_a_suggestion(browser, tmp_path, monkeypatch):
    judged(
        monkeypatch,
        Verdict(1, 0, "ils", "elles", 0.8, {"ils": 0.2, "elles": 0.8}),
        Verdict(2, 0, "ils", "elles", 0.3, {"ils": 0.7, "elles": 0.3}),
    )
    review(browser, tmp_path, SOURCE, TARGET, threshold=0.2)
    assert len(texts(browser, ".apply")) == 2
    assert text(browser, ".shares") == "How the evidence divideselles80%ils20%"


@pytest.mark.parametrize(
    ("threshold", "shown"), [(0.5, [None, "vaches", "chiens"]), (0.9, [None, None, "chiens"])]
)
def test_no_pronoun_shows_the_noun_of_its_rival(tmp_path, monkeypatch, threshold, shown):
    judged(
        monkeypatch,
        Verdict(1, 0, "ils", "elles", 0.95, antecedent=Antecedent("vaches")),
        Verdict(2, 0, "ils", "elles", 0.7, antecedent=Antecedent("vaches")),
        Verdict(3, 4, "ils", "elles", 0.3, antecedent=Antecedent("chiens")),
    )
    paths = save(tmp_path, SOURCE, TARGET)
    accepted = tmp_path / "accepted"
    accepted.write_text(tfpronoun.check(Sure("elles"), *paths).findings[0].to_json())
    result = tfpronoun.check(Sure("elles"), *paths, threshold=threshold, accepted=accepted)
    nouns = [one["pronouns"][0]["antecedent"] for one in result.describe()["sentences"]]
    assert [noun and noun["noun"] for noun in nouns] == shown


def test_editing_a_line_keeps_the_other_decisions(browser, url):
    browser.open(url)
    check(browser, source=SOURCE, target=TARGET)
    browser.type("jara")
    browser.click("#target")
    browser.type(" ")
    assert browser.run("document.getElementById('download').disabled")
    source = f"Hello.\n{SOURCE}".replace("a lot", "well")
    target = f"Bonjour.\n{TARGET}".replace("beaucoup", "bien").replace("le pré", "le champ")
    check(browser, source=source, target=target)
    assert texts(browser, ".badge") == [
        "changed to Elles",
        "rejected: Ils stays",
        "changed to elles",
    ]
    result = corrected(browser)
    assert "bien" in result
    check(browser, target=result)
    assert texts(browser, ".badge") == ["rejected: Ils stays"]
    check(browser, target=target.replace("vaches", "génisses"))
    assert texts(browser, ".badge")[0] == "to decide"


def test_opening_another_file_takes_the_results_away(browser, url, tmp_path):
    browser.open(url)
    check(browser, source=SOURCE, target=TARGET)
    browser.upload("#target-file", save(tmp_path, SOURCE, TARGET.replace("midi", "minuit"))[1])
    browser.wait("#target-close")
    assert not browser.run("document.getElementById('download').checkVisibility()")
    check(browser)
    assert "minuit" in corrected(browser)
    browser.click("#target-close")
    browser.reload()
    assert browser.run("document.getElementById('results').hidden")


def test_decisions_that_a_release_stored_in_the_browser_return(browser, tmp_path):
    review(browser, tmp_path, SOURCE, TARGET)
    parts = ["en-fr", TARGET, *SOURCE.splitlines()[1:]]
    key = f"tfpronoun decisions 1 {hashlib.sha256(json.dumps(parts).encode()).hexdigest()}"
    made = json.dumps([[TARGET.index("Ils sont"), "Elles"], [TARGET.index("Ils ont"), False]])
    browser.run(f"localStorage.setItem({key!r}, {made!r})")
    for _ in range(2):
        browser.reload()
        assert text(browser, "#progress") == "1 left to decide · 1 applied · 1 rejected"


def test_the_index_leads_to_each_page_and_names_what_was_refused(browser, tmp_path):
    result = tfpronoun.check(Sure("elles"), *save(tmp_path, SOURCE, TARGET))
    result.write_page(path := tmp_path / "a:<b> #1.txt.html")
    refused = tfpronoun.InputError(f"it does not fit {tmp_path}/e2.txt", f"{tmp_path}/f2.txt", 3)
    index = tmp_path / "index.html"
    page.write_index(str(index), [page.Row(str(path), 3, result.summary())], [refused])
    assert str(tmp_path) not in index.read_text()
    browser.open(index.as_uri())
    assert text(browser, ".notice") == "f2.txt, line 3: It does not fit e2.txt."
    assert text(browser, "a") == "a:<b> #1.txt"
    browser.click("a")
    browser.wait("#results")
    assert text(browser, "#summary") == "3 findings in 4 checked pronouns"


def test_a_folder_goes_from_its_index_to_the_next_round(browser, tmp_path):
    def check_folder(name, accepted=()):
        plan = planning.plan([str(tmp_path / "en")], [str(tmp_path / name)], html=str(pages))
        outcome = folder.check_all(
            folder.Model(lambda _: Sure("elle")), plan, Settings(), None, accepted
        )
        assert not outcome.errors
        return [[finding.cue for finding in one.findings] for one in outcome.reviews]

    pages, case = tmp_path / "pages", CASES / "reviewing" / "same-source-twice"
    for name in ("en", "fr", "next"):
        (tmp_path / name).mkdir()
    for side, number in itertools.product(("en", "fr"), (1, 2)):
        shutil.copy(case / f"{side}.srt", tmp_path / side / f"e{number}.{side}.srt")
    assert check_folder("fr") == [[2, 4, 6, 8, 10]] * 2
    for number, keys in [(1, "jjjr"), (2, "jar")]:
        browser.open((pages / "index.html").as_uri())
        browser.click(f"tbody tr:nth-child({number}) a")
        browser.wait("#results")
        assert text(browser, "#progress") == "5 left to decide"
        browser.type(keys)
        for name, content in map(browser.download, ("#download", "#save")):
            (tmp_path / "next" / name).write_bytes(content)
    saved = list((tmp_path / "next").glob("*.jsonl"))
    assert check_folder("next", saved) == [[2, 4, 8, 10], [6, 8, 10]]


@pytest.mark.parametrize(
    ("kind", "source", "target", "wanted"),
    [
        ("srt", "e1.en.srt", "e1.fr.srt", "e1.fr.corrected.srt"),
        ("srt", "e1.en.srt", "e1.fr.corrected (1).srt", "e1.fr.corrected.srt"),
        ("srt", "e1.en.srt", "e1.fr.corrected-2.srt", "e1.fr.corrected.srt"),
        ("vtt", "e1.vtt", "e1", "e1.corrected.vtt"),
        ("text", "book.en", "book.fr.gz", "book.corrected.fr"),
    ],
)
def test_a_download_pairs_in_the_next_check(tmp_path, caplog, kind, source, target, wanted):
    for side in ("en", "fr"):
        (tmp_path / side).mkdir()
    names = tmp_path / "en" / source, tmp_path / target
    paths = list(map(pathlib.Path.rename, save(tmp_path, *FORMATS[kind](PAIRS)), names))
    stem, suffix = tfpronoun.check(Sure("elles"), *paths).describe()["download"]
    assert f"{stem}.corrected{suffix}" == wanted
    for name in (wanted, f"{stem}.corrected (2){suffix}", f"{target}.decisions (1).jsonl"):
        (tmp_path / "fr" / name).touch()
    plan = planning.plan([str(tmp_path / "en")], [str(tmp_path / "fr")])
    assert [one.source for one in plan.translations] == [str(paths[0])] * 2 and not plan.unpaired
    assert "left out" not in caplog.text


def test_a_thousand_findings_on_a_phone_and_text_stays_text(browser, tmp_path):
    first = [(f"They ran {MARKUP}", f"Ils ont couru {MARKUP}")]
    first += [(f"They ran {'w' * 200}.", f"Ils ont couru {'w' * 200}.")]
    pairs = first + [(f"They ran {n} times.", f"Ils ont couru {n} fois.") for n in range(998)]
    review(browser, tmp_path, *FORMATS["text"](pairs), width=360)
    browser.type("jr")
    browser.click("#reading summary")
    browser.wait("#fixed:not(:empty)")
    assert all(MARKUP in texts(browser, part)[0] for part in ("li", ".outcome", "#fixed"))
    assert browser.run("[document.images.length, document.scripts.length]") == [0, 2]
    assert browser.run("document.documentElement.scrollWidth <= innerWidth")
    assert browser.run("innerWidth") == 360
    browser.type("r" * 41)  # The first only brings the current finding into view again.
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
    assert text(browser, "#progress") == "1 left to decide · 1 rejected"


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
    noun = Antecedent("vaches", "feminine")
    judged(monkeypatch, Verdict(1, 0, "ils", "elles", 0.95, antecedent=noun, is_sure=True))
    source, target = FORMATS["text"]([*PAIRS[:2], ("You can see that.", "Tu peux le voir.")])
    review(browser, tmp_path, source, target, address="formal")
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
    assert not texts(browser, "#rules [value=subject]:checked")
