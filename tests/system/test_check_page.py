"""The page for review and the page of `serve`, in Chromium."""

import threading

import flask
import pytest
from werkzeug.serving import make_server

import tfpronoun
from tests.browser import tab, visit  # noqa: F401
from tests.checking import Sure, save
from tfpronoun.web import check_routes

MARKUP = "</script><img src=x onerror=alert(1)>{{7*7}}"
SOURCE = f"The cows {MARKUP}\n😀 They left.\nThey ran.\n"
TARGET = f"Les vaches {MARKUP}\n😀 Ils sont partis.\nElles ont couru.\n"


def test_a_review_shows_text_as_text_and_saves_what_is_accepted(visit, tmp_path):  # noqa: F811
    source, target = save(tmp_path, SOURCE, TARGET)
    target = target.rename(tmp_path / "<b>.txt")
    tfpronoun.check(Sure("elles"), source, target).write_page(tmp_path / "review.html")
    html = (tmp_path / "review.html").read_text()
    assert str(tmp_path) not in html
    page = visit(html, width=360)
    assert page.inner_text("h1") == "Pronouns of <b>.txt"
    assert page.inner_text("#summary") == "1 finding in 2 pronouns"
    assert page.locator("mark").all_inner_texts() == ["Ils"]
    assert all(text in page.inner_text("li") for text in (MARKUP, "partis → parties", "(subject)"))
    assert page.locator("img, b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.check("#all")
    assert page.locator("mark").all_inner_texts() == ["Ils", "Elles"]

    page.check("li input")
    with page.expect_download() as download:
        page.click("#save")
    again = tfpronoun.check(Sure("elles"), source, target, accepted=download.value.path())
    assert not again.findings


@pytest.fixture
def app():
    app = flask.Flask(__name__)
    app.register_blueprint(check_routes.create(Sure("elles")))
    app.register_error_handler(400, lambda error: ({"error": error.description}, 400))
    return app


def test_the_form_shows_each_pronoun_and_the_corrected_text(tab, app):  # noqa: F811
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    page, requests = tab.context.browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    try:
        page.goto(url := f"http://127.0.0.1:{server.port}/")
        page.fill("#source", SOURCE)
        page.fill("#target", "Une ligne.")
        page.click("#check")
        assert "translation:2: the file ends" in page.wait_for_selector("#error").inner_text()
        page.fill("#target", TARGET)
        page.click("#check")
        page.wait_for_selector("li")
        assert page.locator("mark").all_inner_texts() == ["Ils", "Elles"]
        assert page.locator(".shares").first.inner_text().split() == ["elles", "100%", "ils", "0%"]
        corrected = TARGET.replace("Ils sont partis", "Elles sont parties")
        assert page.input_value("#fixed") == corrected
        assert page.is_hidden("#error") and page.locator("img").count() == 0
        assert set(requests) == {url, url + "check"}
    finally:
        page.close()
        server.shutdown()


@pytest.mark.parametrize(
    "body", [[], {"source": 1}, {"source": "a", "target": "b", "threshold": "1"}, {"source": "a"}]
)
def test_a_bad_request_is_refused(app, body):
    assert app.test_client().post("/check", json=body).status_code == 400
    assert app.test_client().post("/check", data="{}").status_code == 415
