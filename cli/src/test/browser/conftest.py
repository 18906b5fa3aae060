import json
import os
import re
import shutil
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
import stack
import statuses
from selenium import webdriver

SCREENSHOTS = stack.ROOT / "cli/target/console"
# Servers that the tests stop, and advice on how the tests read pixels.
HARMLESS = {"network", "rendering"}
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


class Page:
    def __init__(self, browser):
        self.browser = browser
        self.script = browser.execute_script

    def open(self, url, width=1280, height=860):
        self.browser.set_window_size(width, height)
        self.browser.get(url)

    def texts(self, selector):
        """What a person can see of each match. One script cannot race a refresh."""
        return self.script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".filter(e => e.checkVisibility()).map(e => e.innerText)",
            selector,
        )

    def shows(self, selector, *words):
        def look():
            time.sleep(0.2)
            return any(all(w in text for w in words) for text in self.texts(selector))

        stack.until(look)

    def click(self, selector):
        self.browser.find_element("css selector", selector).click()

    def press(self, *keys):
        webdriver.ActionChains(self.browser).send_keys(*keys).perform()

    def shoot(self, name):
        SCREENSHOTS.mkdir(parents=True, exist_ok=True)
        self.browser.save_screenshot(SCREENSHOTS / f"{name}.png")


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    profile = f"--user-data-dir={tmp_path_factory.mktemp('profile')}"
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    for flag in [*FLAGS, profile, *as_root]:
        options.add_argument(flag)
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    with webdriver.Chrome(options, service) as started:
        yield started


@pytest.fixture
def page(browser, request):
    """Fails a test in which a script threw, or the page's policy refused something."""
    page = Page(browser)
    yield page
    page.shoot(request.node.name)
    browser.get("about:blank")
    log = browser.get_log("browser")
    assert [entry for entry in log if entry["source"] not in HARMLESS] == []


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    log = folder / "demo.log"
    options = ["--live", "--console-port=0", "--backend=cpu", "--frames=2"]
    options += ["--out", folder / "demo.png"]
    with stack.running(log, stack.TENSORFEED, "demo", *options) as process:
        said = stack.said(process, log, r"Console +(\S+).*run\n +(.* apply (\S+))\n")
        process.url, process.apply, process.file = said[1], said[2], Path(said[3])
        process.bootstrap = re.search(r"127[\d.:]+", process.file.read_text())[0]
        yield process


@pytest.fixture
def topic(demo, request):
    topic = statuses.Topic(demo.bootstrap, request.node.name)
    yield topic
    topic.closed.set()


@pytest.fixture
def console(demo, topic, tmp_path):
    """Starts a console on the test's own status topic."""
    config, log = tmp_path / "job.yaml", tmp_path / "console.log"
    config.write_text(json.dumps({"topics": {"status": topic.name}}))
    options = ["--config", config, "--bootstrap", demo.bootstrap, "--port=0"]
    with ExitStack() as running:

        def start(*more):
            command = [stack.TENSORFEED, "console", *options, *more]
            process = running.enter_context(stack.running(log, *command))
            process.url = stack.said(process, log, r"(http\S+) ")[1]
            return process

        yield start
