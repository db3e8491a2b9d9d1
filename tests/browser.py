"""Fixtures that open our pages in Chromium. A test module imports both `tab` and `visit`."""

import shutil

import pytest

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]


@pytest.fixture(scope="module")
def tab():
    """One browser for the module, offline, with one tab."""
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield browser.new_page(offline=True)
        browser.close()


@pytest.fixture
def visit(tab, tmp_path):
    """Opens HTML as a file. The test fails if the page requests anything, logs or throws."""
    path, problems = tmp_path / "page.html", []

    def on_request(request):
        if request.url != path.as_uri():
            problems.append(request.url)

    def on_problem(problem):
        problems.append(str(problem))

    def open_page(html, width=1200):
        path.write_text(html, encoding="utf-8")
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto(path.as_uri())
        return tab

    listeners = {"request": on_request, "console": on_problem, "pageerror": on_problem}
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_page
    tab.evaluate("0")  # Lets the last events arrive.
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not problems, problems
