"""A visitor's own files, and an owner's own model."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

import summ_core
from app.examples import EXAMPLES
from tests.browser.actions import choose, paste, settle, upload
from tests.browser.serving import ROOT, serving
from tests.documents import samples


def test_an_upload_is_summarized_and_a_bad_one_loses_nothing(page, address):
    expected = summ_core.load("article").summarize(samples.STORY).text
    page.goto(address)
    expect(page.locator(".summary")).not_to_be_empty()
    upload(page, "story.docx", samples.word())
    expect(page.locator(".summary")).to_have_text(expected)
    settle(page)
    upload(page, "locked.pdf", samples.pdf("secret"))
    expect(page.get_by_text("locked.pdf is encrypted")).to_be_visible()
    expect(page.locator(".summary")).to_have_text(expected)

    page.get_by_role("button", name=EXAMPLES["flood"].title).click()
    page.get_by_text("sections one by one").click()
    whole = summ_core.load("article").summarize(EXAMPLES["flood"].text, by_section=True).text
    expect(page.locator(".summary")).to_have_text(whole)
    page.get_by_role("link", name="Inspect").click()
    choose(page, "Section", "Section 2")
    expect(page.locator(".summary")).to_have_text(whole.split("\n\n")[1])


@pytest.mark.slow
def test_the_tutorial_ends_with_a_fine_tuned_model_in_compare(page, tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    tutorial = (ROOT / "docs/training.md").read_text("utf-8").split("\n## ")[1]
    *commands, app = re.findall(r"```sh\n(.*)\n```", tutorial)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for command in commands:
        options = {"cwd": tmp_path, "env": os.environ | {"PATH": path}}
        headline = subprocess.check_output(command, shell=True, text=True, **options).strip()
    assert headline.startswith("Notice: Oak Street")
    assert "headline rouge1" in (tmp_path / "runs/before.csv").read_text()
    with serving(f"{app} --port $PORT", cwd=tmp_path, PATH=path) as address:
        page.goto(f"{address}/compare?column=headline&column=own/notices")
        page.get_by_role("button", name="Article:").click()
        paste(page, commands[-1].split('"')[1])
        expect(page.locator(".summary").last).to_have_text(headline)
