"""The comparison page, in real browsers."""

import dataclasses
import math

import numpy as np
import pytest

from tests.browser import browser, tab, visit  # noqa: F401
from tfpronoun.core.explanation import Explanation
from tfpronoun.core.tasks import Task
from tfpronoun.data.taskfile import Line, with_context
from tfpronoun.data.tasks import load_task
from tfpronoun.evaluation.cases import Case, GoldSet
from tfpronoun.evaluation.comparison import compare_choices
from tfpronoun.evaluation.page import render, shown_cases

# ruff: noqa: F811

TASK = load_task("en-de")
ROWS = [
    ("", "Look , a cat .", "Schau , eine Katze .", "pets"),
    ("sie", "It purrs .", "REPLACE_0 schnurrt .", "pets"),
    ("er", "Then it barks .", "Dann bellt REPLACE .", "pets#2"),
    ("es OTHER", "It rains , it seems .", "REPLACE_0 regnet wohl REPLACE_3 .", "sky"),
    ("sie", "They drift .", "REPLACE_9 ziehen vorüber .", "sky"),
]
CHOSEN = {"old": ("es", "es", "es", "es", "er"), "new": ("sie", "er", "es", "man", "er")}
CHOSEN["odd"] = ("er", "er", "es", "OTHER", "sie")
WHY = Explanation(
    {"er": 0.7, "sie": 0.005, "es": 0.295, "man": 0.0},
    (("▁It", 0.8), ("▁pur", 0.05), ("rs", 0.05), ("</s>", np.float32(0.09))),
    (("a", 0.02), ("cat", 0.98), ("</s>", 0.0)),
    {"g1": (0.75, 0.25)},
)


def compared(rows=ROWS, chosen=CHOSEN, task=TASK):
    lines = [
        Line(tuple(classes.split()), (), source, target, document=document, number=number)
        for number, (classes, source, target, document) in enumerate(rows, 1)
    ]
    cases = [
        Case(*pair, position)
        for pair in with_context(lines)
        for position in range(len(pair[0].classes))
    ]
    return compare_choices(GoldSet(task, tuple(cases)), chosen, samples=200, seed=7)


def texts(page, selector):
    found = page.eval_on_selector_all(selector, "all => all.map(x => x.textContent)")
    return [text.strip() for text in found]


def listed(page):
    return [int(heading.split()[1]) for heading in texts(page, "#list h3")]


def test_only_errors_are_shown():
    assert shown_cases(compared()) == [0, 1, 3, 4]


@pytest.mark.parametrize(
    ("change", "verdict"),
    [
        ({"gain": 3, "p": 0.01, "adjusted_p": 0.03}, "B is better than A"),
        ({"gain": -3, "p": 0.01, "adjusted_p": 0.03}, "B is worse than A"),
        ({"p": 0.03, "adjusted_p": 0.09}, "Could be chance, given the number of tests"),
        ({"p": 0.3, "adjusted_p": 0.9}, "Could be chance"),
    ],
)
def test_verdicts(change, verdict):
    comparison = compared()
    difference = dataclasses.replace(comparison.differences[0], **change)
    assert f">{verdict}<" in render(dataclasses.replace(comparison, differences=(difference,)))


def test_figures_and_entries(visit):
    page = visit(render(compared(), {0: WHY}, "job"))
    assert texts(page, "#scores td b") == ["20.00", "50.00", "70.00"]
    assert texts(page, "#differences td b") == ["+30.00", "+50.00", "+20.00"]
    assert "2 documents: 200 bootstrap samples, seed 7" in page.inner_text("#scores")
    assert "too few documents" in page.inner_text("#scores")
    # A bare placeholder finds its only pronoun, and an index past the end marks nothing.
    marks = ["It", "REPLACE_0", "it", "REPLACE", "it", "REPLACE_3", "REPLACE_9"]
    assert texts(page, "#list mark") == marks
    first = "#list li:first-child"
    sentences = ["Look , a cat .", "It purrs .", "Schau , eine Katze .", "REPLACE_0 schnurrt ."]
    assert texts(page, f"{first} > .sentences dd") == sentences
    assert texts(page, f"{first} .choices dd") == ["sie", "es ✗", "sie ✓", "er ✗"]
    assert texts(page, ".why h4") == ["job chooses er"]
    assert texts(page, ".why dd[lang]") == ["a cat98% </s>", "It80% purrs </s>"]
    assert texts(page, ".bars dt") == ["er", "es", "sie (gold)"]
    assert texts(page, ".gate .meter") == ["75% here", "25% elsewhere"]


def test_filters(visit):
    page = visit(render(compared()))
    for choices, lines in [
        ({"system": "B: new"}, [4, 5]),
        ({"gold": "sie"}, [2, 5]),
        ({"predicted": "er"}, [2, 5]),  # Not line 3, where `er` is right.
        ({"system": "C: odd", "predicted": "er"}, [2]),
        ({"change": "A → B: fixed"}, [2, 3]),
        ({"change": "B → C: broken"}, [2]),
        ({"document": "pets"}, [2, 3]),
        ({"document": "sky", "gold": "er"}, []),
    ]:
        for name, label in choices.items():
            page.select_option(f"[name={name}]", label=label)
        assert (listed(page), texts(page, "#count")) == (lines, [f"{len(lines)} of 4 errors"])
        page.dispatch_event("#clear", "click")
    for text, lines in [("KATZE", [2]), ("then  it barks", [3]), (".*", []), ("", [2, 3, 4, 5])]:
        page.fill("[name=text]", text)
        page.keyboard.press("Enter")
        assert listed(page) == lines


def test_filters_and_the_page_outlast_a_reload(browser, tmp_path):
    rows = [("er", f"It {n} {'xy'[n % 2]}q", "REPLACE_0", str(n)) for n in range(120)]
    (path := tmp_path / "page.html").write_text(render(compared(rows, {"only": ("es",) * 120})))
    browser.open(path.as_uri())
    browser.click("[name=text]")
    browser.type("yq")
    browser.click("[data-turn='1']")
    browser.click("nav a")
    browser.reload()
    shown = "['[name=text]', '#count', '#list h3'].map(x => document.querySelector(x))"
    assert browser.run(f"{shown}.map(x => x.value ?? x.firstChild.data)") == [
        "yq",
        "60 of 120 errors",
        "Line 52",
    ]


def test_long_lines_wrap(browser, tmp_path):
    word = "w" * 300
    rows = [("er", f"It {word}", f"REPLACE_0 {word}", word + name) for name in "aab"]
    why = Explanation({"er": 1.0}, ((word, 1.0),), (("▁" + word, 1.0),))
    comparison = compared(rows, {word: ("es",) * 3, "b": ("er",) * 3})
    (path := tmp_path / "page.html").write_text(render(comparison, {0: why}, word))
    for width in (360, 1200):
        browser.open(path.as_uri(), width)
        browser.click("#list h3")
        parts = "[...document.querySelectorAll('html, p, #list :is(li, dd), #scores div')]"
        assert browser.run(f"{parts}.filter(x => x.scrollWidth > x.clientWidth + 1).length") == 0


def test_counts_filter_the_list_by_mouse_and_keyboard(visit):
    page = visit(render(compared()))
    page.fill("[name=text]", "a filter that the click must drop")
    page.click(".matrix [title='1 × OTHER taken for man']")
    assert (listed(page), page.input_value("[name=system]")) == ([4], "1")
    assert texts(page, ":focus") == ["Errors"]
    page.focus(".matrix [tabindex='0']")
    for key in ("ArrowDown", "ArrowLeft", "Enter"):  # From er → es, by sie → es, to sie → er.
        page.keyboard.press(key)
    assert listed(page) == [5]
    counts = page.eval_on_selector_all(
        "td button",
        """all => all.map(button => {
            button.click();
            return [parseInt(button.title), document.querySelector("#list").children.length];
        })""",
    )
    assert len(counts) > 15 and all(promised == found for promised, found in counts)


def test_hostile_text_stays_text(visit):
    word = """</script><!--<script>"'><img/src=x>&amp;{{7*7}}"""
    text = f"{word} a\u2028b </style> \\"
    task = Task(text, "en", "de", (word, "__proto__", "OTHER"))
    rows = [("OTHER", text, f"{text} REPLACE_0", name) for name in (text, text, "other")]
    chosen = {text: (word,) * 3, "bad\udcff": ("__proto__",) * 3}
    why = Explanation({word: 1.0}, ((text, math.nan),), gates={text: (math.inf, 0)})
    page = visit(render(compared(rows, chosen, task), {1: why}, text), width=360)
    assert page.evaluate("[document.scripts.length, document.images.length]") == [2, 0]
    assert texts(page, "h1") == [f"2 systems on {text}"]
    assert texts(page, "#scores tbody th") == [f"A {text}", "B bad?"]
    assert texts(page, "#list dd.soft") == [text, f"{text} REPLACE_0"]
    assert texts(page, ".why h4, .token") == [f"{text} chooses {word}", text]
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.select_option("[name=document]", index=1)
    assert listed(page) == [1, 2]
    policy = page.get_attribute("[http-equiv=Content-Security-Policy]", "content")
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy


def test_one_faultless_system_without_ids(visit):
    rows = [(*row[:3], None) for row in ROWS]
    page = visit(render(compared(rows, {"oracle": ("sie", "er", "es", "OTHER", "sie")})))
    assert texts(page, "h2, #count") == ["Scores", "Confusions", "Errors", "0 of 0 errors"]
    assert "resampling the 4 lines" in page.inner_text("#scores")


def test_twenty_thousand_errors_are_paged(visit):
    rows = [("er", f"It {n}", "REPLACE_0", str(n // 500)) for n in range(20_000)]
    page = visit(render(compared(rows, {"only": ("es",) * len(rows)})))
    assert texts(page, "#count") == ["20,000 of 20,000 errors"]
    page.press("#list + .pager [data-turn='1']", "Enter")
    assert listed(page) == list(range(26, 51))
    page.fill("[name=text]", "it 19999")
    assert listed(page) == [20_000]
