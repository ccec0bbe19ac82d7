"""Driving the web app in Chromium."""

import contextlib

from playwright.sync_api import expect, sync_playwright

from support.servers import require

FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
FLAGS += ["--disable-component-update", "--disable-sync"]
expect.set_options(timeout=60_000)


@contextlib.contextmanager
def chromium():
    path = require("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


class App:
    """One visit. It notes any request for something that is not the app's own."""

    def __init__(self, browser, port, height=2200):
        self.address, self.strays = f"http://127.0.0.1:{port}", []
        self.page = browser.new_page(viewport={"width": 1440, "height": height})
        self.page.set_default_timeout(60_000)
        self.page.route(
            self._is_stray, lambda route: (self.strays.append(route.request.url), route.abort())
        )

    def _is_stray(self, url):
        return not url.startswith((self.address, "data:", "blob:")) or "pixel.png" in url

    def open(self, path=""):
        self.page.goto(f"{self.address}/{path}")
        self.page.wait_for_selector("h1, [data-testid=stForm], [data-testid=stAlert]")
        self.settle()

    def settle(self):
        self.page.wait_for_timeout(300)
        self.page.wait_for_selector("[data-test-script-state=notRunning]")
        assert not self.page.locator("[data-testid=stException]").all_inner_texts()

    def part(self, key):
        return self.page.locator(f".st-key-{key}:not([data-stale=true])")

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    def press(self, key):
        self.settle()
        self.part(key).locator("button").locator("visible=true").first.click()

    def type(self, key, text):
        self.part(key).locator("input").fill(text)
        self.part(key).locator("input").press("Enter")
        self.settle()

    def choose(self, key, option):
        self.part(key).locator("input").click()
        self.page.get_by_role("option", name=option).first.click()
        self.settle()

    def tab(self, name):
        self.part("tab").get_by_text(name).click()
        self.settle()

    def click_point(self, key, index=0):
        self.settle()
        box = self.part(key).locator(".scatterlayer .point").nth(index).bounding_box()
        self._click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def click_row(self, key, index):
        self.settle()
        box = self.part(key).locator("canvas").first.bounding_box()
        self._click(box["x"] + 30, box["y"] + 35 + 32 * index + 16)

    def download(self, button):
        with self.page.expect_download() as waiting:
            button.click()
        return waiting.value.path().read_bytes()

    def _click(self, x, y):
        self.page.mouse.move(x, y)
        self.page.wait_for_timeout(400)  # Plotly reports only what it is hovering over
        self.page.mouse.down()
        self.page.mouse.up()
