import shlex
import shutil
import sys

import pytest
from playwright.sync_api import expect

import summ_core
from summ_core.locations import CHECKPOINTS
from tests.browser.actions import PASTED
from tests.browser.serving import peak_megabytes, serving

TOWNS = "Ashby Brindle Corfe Dunmow Elstow Fenny Girton Hexley".split()


@pytest.fixture
def address(tmp_path, has_checker):
    if has_checker and not summ_core.checker_is_ready():
        pytest.skip("needs the checker: summscope download checker")
    app = f"{shlex.quote(sys.executable)} -m summ_core app --port $PORT"
    setting = {} if has_checker else {"SUMMSCOPE_CHECKER": "none"}
    with serving(f"echo $$ > {tmp_path}/pid; exec {app}", **setting) as address:
        yield address


@pytest.mark.slow
@pytest.mark.parametrize(
    ("has_checker", "megabytes"), [(False, 800), (True, 1600)], ids=["no checker", "checker"]
)
def test_eight_visitors_at_once_each_get_their_own_summary(
    browser, address, tmp_path, has_checker, megabytes
):
    texts = [PASTED.replace("Lindenfeld", town) for town in TOWNS]
    names = ["article", "headline"] * 4
    expected = [
        summ_core.load(name).summarize(text).text for name, text in zip(names, texts, strict=True)
    ]
    assert len(set(expected)) > 4
    pages = [browser.new_context().new_page() for _ in TOWNS]
    try:
        for page, name in zip(pages, names, strict=True):
            page.goto(f"{address}/?model={name}", wait_until="commit")
        for page, text in zip(pages, texts, strict=True):
            expect(page.locator(".summary")).not_to_be_empty()
            page.get_by_role("textbox", name="Article").fill(text)
        for page in pages:
            page.keyboard.press("Control+Enter")
        for page, text, summary in zip(pages, texts, expected, strict=True):
            expect(page.locator(".article")).to_have_text(text)
            expect(page.locator(".summary")).to_have_text(summary)
        for page in pages:
            page.get_by_role("link", name="Inspect").click()
        for page, summary in zip(pages, expected, strict=True):
            expect(page.locator(".viewer:has(.panels) .summary")).to_have_text(summary)
        for page, town in zip(pages, TOWNS, strict=True):
            page.get_by_role("link", name="Check", exact=True).click()
            box = page.get_by_role("textbox", name="Summary", exact=True)
            box.fill(f"Bakers in {town} set a record. Their loaf was given to a school.")
            box.press("Control+Enter")
        for page in pages:
            said = "1 doubtful sentence" if has_checker else "There is no verdict"
            expect(page.locator(".st-key-check")).to_contain_text(said)
        assert sys.platform != "linux" or peak_megabytes(tmp_path / "pid") < megabytes
    finally:
        for page in pages:
            page.context.close()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    ("models", "megabytes"),
    [("article writer headline C10001", 800), ("own/a own/b own/c own/d", 1200)],
    ids=["shipped", "selectors of the owner's"],
)
def test_the_app_with_four_models_open_stays_within_its_memory(page, tmp_path, models, megabytes):
    for name in "abcd":
        shutil.copytree(CHECKPOINTS / "article", tmp_path / name)
    columns = "&".join(f"column={name}" for name in models.split())
    app = f"{shlex.quote(sys.executable)} -m summ_core app --port $PORT --models {tmp_path}"
    with serving(f"echo $$ > {tmp_path}/pid; exec {app}", SUMMSCOPE_CHECKER="none") as address:
        page.goto(f"{address}/compare?example=flood&{columns}")
        expect(page.locator(".attention-panel")).to_have_count(4)
        page.get_by_role("link", name="Inspect").click()
        page.get_by_role("button", name="JSON").scroll_into_view_if_needed()
        expect(page.locator(".js-plotly-plot")).to_be_visible()
        assert peak_megabytes(tmp_path / "pid") < megabytes
