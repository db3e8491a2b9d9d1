"""Fixtures that open our pages in the system's browsers, each started once for a module.

`visit` gives Playwright's page in Chromium. `browser` does what a user does, in Chromium and then
in Firefox. A test module imports `tab` with either.
"""

import contextlib
import json
import shutil
import subprocess

import pytest

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-first-run",
]
PREFERENCES = {
    "marionette.port": 0,  # Any free one.
    "network.dns.disabled": True,
    "browser.download.folderList": 2,
    "browser.download.alwaysOpenPanel": False,
}
PATIENCE = 60


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(
        f"{names[0]} is not on PATH"
    )


@pytest.fixture(scope="module")
def tab():
    """One browser for the module, offline, with one tab."""
    api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    path = _program("chromium", "chromium-browser")
    with api.sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield launched.new_page(offline=True)
        launched.close()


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


class Driver:
    """What both browsers do alike."""

    def download(self, selector):
        """The name and the bytes of the file that a click gives."""
        return self.downloaded(lambda: self.click(selector))


class Chromium(Driver):
    """Through Playwright."""

    def __init__(self, page):
        self.page, self.problems = page, []
        self.run, self.reload, self.click = page.evaluate, page.reload, page.click
        self.wait, self.upload = page.wait_for_selector, page.set_input_files
        self.type, self.double_click = page.keyboard.type, page.dblclick
        page.on("pageerror", self.problems.append)

    def open(self, url, width=1200):
        self.page.set_viewport_size({"width": width, "height": 800})
        self.page.goto("about:blank")  # Or the same address would keep its history's state.
        self.page.goto(url)

    def paste(self):
        self.page.keyboard.press("ControlOrMeta+v")

    def downloaded(self, act):
        with self.page.expect_download() as started:
            act()
        return started.value.suggested_filename, started.value.path().read_bytes()


class Firefox(Driver):
    """Through Marionette, which is built into it. Playwright drives only its own build."""

    def __init__(self, api, client, downloads):
        self.client, self.downloads = client, downloads
        self.until = lambda condition: api.Wait(client, PATIENCE).until(condition)
        self.reload = client.refresh
        self.control = api.keys.Keys.CONTROL

    def open(self, url, width=1200):
        self.client.navigate("about:blank")
        if width >= 500:
            self.client.set_window_rect(width=width, height=900)
            self.client.navigate(url)
        else:  # Its window gets no narrower.
            frame = self.downloads.with_name("frame.html")
            frame.write_text(f'<iframe src="{url}" width="{width}" height="640"></iframe>')
            self.client.navigate(frame.as_uri())
            self.client.switch_to_frame(0)

    def run(self, expression):
        return self.client.execute_script(f"return {expression}", sandbox=None)

    def _find(self, selector):
        return self.client.find_element("css selector", selector)

    def click(self, selector):
        self.run(f"document.querySelector({selector!r}).scrollIntoView({{block: 'center'}})")
        self._find(selector).click()

    def wait(self, selector):
        self.until(lambda _: self.run(f"document.querySelector({selector!r})?.checkVisibility()"))

    def upload(self, selector, path):
        self._find(selector).send_keys(str(path))

    def type(self, keys):
        self.client.actions.sequence("key", "keys").send_keys(keys).perform()

    def paste(self):
        keys = self.client.actions.sequence("key", "keys")
        keys.key_down(self.control).send_keys("v").key_up(self.control).perform()

    def double_click(self, selector):
        mouse = self.client.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.click(element=self._find(selector)).click().perform()

    def downloaded(self, act):
        act()

        def finished(_):
            paths = list(self.downloads.iterdir())  # An empty file, beside a .part, until then.
            return len(paths) == 1 and paths[0].suffix != ".part" and paths[0].stat().st_size

        self.until(finished)
        [path] = self.downloads.iterdir()
        content = path.read_bytes()
        path.unlink()
        return path.name, content


@contextlib.contextmanager
def _firefox(profile, downloads):
    api = pytest.importorskip("marionette_driver", reason="marionette_driver is not installed")
    command = [_program("firefox-esr", "firefox"), "--headless", "--marionette", "--no-remote"]
    preferences = PREFERENCES | {"browser.download.dir": str(downloads)}
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in preferences.items()]
    (profile / "user.js").write_text("\n".join(lines))
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "--profile", profile], **quiet) as process:
        try:
            announced = profile / "MarionetteActivePort"
            port = api.Wait(None, PATIENCE).until(
                lambda _: announced.exists() and announced.read_text()
            )
            client = api.marionette.Marionette(port=int(port))
            client.start_session()
            yield Firefox(api, client, downloads)
            client.delete_session()
        finally:
            process.terminate()


@pytest.fixture(
    scope="module", params=["chromium", pytest.param("firefox", marks=pytest.mark.slow)]
)
def browser(request, tmp_path_factory):
    if request.param == "chromium":
        with request.getfixturevalue("tab").context.browser.new_page() as page:
            yield (driver := Chromium(page))
        assert not driver.problems
    else:
        with _firefox(*map(tmp_path_factory.mktemp, ("profile", "downloads"))) as driver:
            yield driver
