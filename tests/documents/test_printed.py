"""A report that a real program has printed to PDF reads as its text does."""

import html
import shutil
import subprocess

import docx
import pytest

import summ_core
from app.examples import NEWS
from summ_core.summary.intake import take_in

pytestmark = pytest.mark.slow

ITEMS = [
    "A higher outer wall",
    "Two new cranes for the north quay, to be bought before the end of the coming financial year "
    "and paid for by the region",
    "More money for the dredging of the inner harbour and of the channel",
]
BLOCKS = [("h1", "Annual report of the harbour board")]
for number, example in enumerate([*NEWS.values()] * 2, start=1):
    BLOCKS += [("h2", f"{number}. What happened next" if number % 2 else "Money and Staff")]
    BLOCKS += [("p", " ".join(part.split())) for part in example.text.split("\n\n")]
    if number % 3 == 0:
        BLOCKS += [("p", "The board asked for three things:"), *(("li", item) for item in ITEMS)]
TEXT = "\n\n".join(text for _, text in BLOCKS)


def printed(folder, program, *arguments):
    if not shutil.which(program):
        pytest.skip(f"needs {program} on the PATH")
    subprocess.run([program, "--headless", *arguments], cwd=folder, check=True, capture_output=True)
    return summ_core.read_file(folder / "report.pdf")


def assert_reads_as_the_text(found):
    def sections(text):
        return [take_in(text[a:b]).document.words for a, b in summ_core.split_sections(text)]

    assert len(sections(TEXT)) > 5
    assert sections(found) == sections(TEXT)
    for name, by_section in [("writer", False), ("lead-3", False), ("lead-3", True)]:
        summaries = summ_core.load(name).summarize_many([found, TEXT], by_section=by_section)
        assert summaries[0].text == summaries[1].text


@pytest.mark.parametrize(
    "style",
    [
        "",
        "body { font: 12pt/1.5 serif; margin: 2cm }",
        "body { font: 10pt sans-serif; columns: 2; text-align: justify } h1 { column-span: all }",
    ],
)
def test_printed_by_chromium(style, tmp_path):
    body = "".join(f"<{tag}>{html.escape(text)}</{tag}>" for tag, text in BLOCKS)
    body = body.replace("<li>", "<ul><li>").replace("</li>", "</li></ul>").replace("</ul><ul>", "")
    page = tmp_path / "report.html"
    head = f"<!doctype html><meta charset=utf-8><title>Harbour board</title><style>{style}</style>"
    page.write_text(head + body, encoding="utf-8")
    browser = shutil.which("chromium-headless-shell") or "chromium"
    options = [
        "--no-sandbox",
        f"--user-data-dir={tmp_path / 'profile'}",
        "--print-to-pdf=report.pdf",
    ]
    assert_reads_as_the_text(printed(tmp_path, browser, *options, page.as_uri()))


def test_printed_by_libreoffice(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Harbour board report"
    document.sections[0].footer.paragraphs[0].text = "Confidential. Do not copy."
    for tag, text in BLOCKS:
        document.add_paragraph(
            text, {"h1": "Title", "h2": "Heading 1", "li": "List Bullet"}.get(tag)
        )
    document.save(tmp_path / "report.docx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    assert_reads_as_the_text(
        printed(tmp_path, "soffice", profile, "--convert-to", "pdf", "report.docx")
    )
