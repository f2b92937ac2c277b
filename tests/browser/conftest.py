import os
import re
import shlex
import shutil
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.serving import serving

expect.set_options(timeout=90_000)
# With a function for the pattern, every request would wait for this process.
OTHER_HOSTS = re.compile(r"^https?://(?!127\.0\.0\.1:)")


@pytest.fixture(scope="session")
def browser():
    lightest = os.environ.get("CHROMIUM", "chromium-headless-shell")
    names = [lightest, "chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("needs Chromium: apt install chromium, or set CHROMIUM to the path of Chrome")
    with sync_playwright() as playwright:
        flags = ["--disable-quic", "--disable-gpu"]
        yield playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture(scope="session")
def address(browser, tiny_checker):
    """Quick and slow tests share it, so its checker must not depend on which came first."""
    app = f"{shlex.quote(sys.executable)} -m summ_core app --port $PORT"
    with serving(app, SUMMSCOPE_CHECKER=str(tiny_checker)) as address:
        yield address


@pytest.fixture
def page(browser):
    """A visitor whose page must raise no error and ask no other host for anything."""
    # Without a GPU, Streamlit's animations take a third of a test's time.
    context = browser.new_context(viewport={"width": 1440, "height": 1000}, reduced_motion="reduce")
    context.set_default_timeout(90_000)
    page, problems = context.new_page(), []

    def refuse(route):
        problems.append(route.request.url)
        route.abort()

    context.route(OTHER_HOSTS, refuse)
    page.on("pageerror", lambda error: problems.append(str(error)))
    yield page
    assert page.get_by_test_id("stException").count() == 0
    context.close()
    assert not problems
