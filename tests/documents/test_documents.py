import gzip
import io
import subprocess
import sys
import zipfile
from functools import cache

import pytest

import summ_core
from summ_core import SummscopeError
from summ_core.summary.intake import take_in
from tests.documents import samples
from tests.documents.samples import BYLINE, CAPTION, STORY, TITLE

HYPHENATED = (
    samples.wrapped(1000)
    .replace("international", "inter-\nnational")
    .replace("well-known", "well-\nknown")
    .replace("Engineers", "Engi\u00ad\nneers")
)
FORMS = {
    **{
        f"{code}.txt": STORY.encode(code) for code in ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"]
    },
    "crlf.txt": samples.wrapped().replace("\n", "\r\n").encode(),
    "cr.txt": samples.wrapped().replace("\n", "\r").encode(),
    "separators.txt": STORY.replace("\n\n", "\u2029").encode(),
    "narrow.txt": samples.wrapped(30).encode(),
    "hyphenated.txt": HYPHENATED.encode(),
    "ligatures.txt": STORY.replace("ffi", "\ufb03").replace("fl", "\ufb02").encode(),
    "spaces.txt": STORY.replace(" the ", "\u00a0the\u202f")
    .replace("ee", "e\u200be\ufeff")
    .encode(),
    "title.txt": f"{TITLE}\n{STORY}".encode(),
    "wrapped-title.txt": f"{TITLE}\n{samples.wrapped(45)}".encode(),
    "front.txt": f"{TITLE}\n{BYLINE}\nMarch 4, 2031\n\n{CAPTION}\n\n{STORY}".encode(),
    "story.txt.gz": gzip.compress(STORY.encode()),
    "story.md": samples.markdown().encode(),
    "story.html": samples.web_page().encode(),
    "page": samples.web_page().encode("cp1252"),
    "story.docx": samples.word(),
    "table.docx": samples.word(in_table=True),
    "story.mhtml": samples.web_archive(),
    "breaks.html": "<p>{}</p>".format(
        samples.wrapped(40).replace("\n\n", "</p><p>").replace("\n", "<br>")
    ).encode(),
    "pre.html": f"<pre>{samples.wrapped(40)}</pre>".encode(),
    "rules.md": "---\n{}\n\n---\n\n{}\n\n{}".format(*samples.PARAGRAPHS).encode(),
    "hugo.md": f"+++\ndraft = true\n+++\n{STORY.replace(' after ', '<br>after ')}".encode(),
    "large-title.pdf": samples.pdf_with_large_title(),
    "story.pdf": samples.pdf(),
    "no-copying.pdf": samples.pdf(password=""),
}


@pytest.fixture(scope="module")
def model():
    return summ_core.load("article")


@pytest.fixture(scope="module")
def summary_of(model):
    return cache(lambda text: model.summarize(text).text)  # many forms read as the same text


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_words_and_the_summary_of_clean_text(name, summary_of, tmp_path):
    (tmp_path / name).write_bytes(FORMS[name])
    text = summ_core.read_file(tmp_path / name)
    assert text == summ_core.read_file(FORMS[name], name)
    own, clean = take_in(text).document, take_in(STORY).document
    assert (own.words, own.sentence_of) == (clean.words, clean.sentence_of)
    assert summary_of(text) == summary_of(STORY)


def test_curly_quotes_change_only_the_quotes(model):
    curly = STORY.replace("'", "’").replace('"It', "“It").replace('"', "”")
    straight = str.maketrans("’“”", '\'""')
    assert model.summarize(curly).text.translate(straight) == model.summarize(STORY).text


def test_windows_text_that_forms_a_utf8_character_by_chance():
    text = "‘CAFÉ’ was Zoë’s idea."
    assert summ_core.read_file(text.encode("cp1252")) == text


@pytest.mark.parametrize(("code", "name"), [("cp1252", "Windows-1252"), ("utf-16", "UTF-16")])
def test_an_encoding_other_than_utf8_is_named(code, name, summscope, tmp_path):
    (tmp_path / "a.txt").write_text(STORY, encoding=code)
    note = f"a.txt is not UTF-8, and was read as {name}."
    assert note in summscope("summarize", tmp_path / "a.txt", "--model", "lead-3")[2]
    assert summ_core.read_table(tmp_path).notes == [note]
    assert summ_core.read_table("text\nZoë won.".encode(code), "a.txt").notes == [note]
    assert summ_core.read_file_with_notes(STORY.encode("utf-8-sig")) == (STORY, ())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (samples.pdf(pages=[[]]), "If it is a scan"),
        (samples.pdf(password="secret"), "is encrypted"),
        (samples.pdf(pages=[[]] * 501), "limit of 500 pages"),
        (samples.pdf()[:600], "damaged PDF"),
        (samples.word()[:3000], "damaged or cut short"),
        (b"\xd0\xcf\x11\xe0 and so on", "old Word file"),
        (b"\x89PNG\r\n", "a picture"),
        (bytes(range(256)), "not plain text"),
        (b"<html><body><script>load()</script></body></html>", "has no article"),
        (b"a " * 100_001, "limit of 100,000 words"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_without_readable_text_is_refused_with_the_cause(data, cause):
    with pytest.raises(SummscopeError, match=cause):
        summ_core.read_file(data, "file")


def word_bomb():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("[Content_Types].xml", "")
        with archive.open("word/document.xml", "w", force_zip64=True) as member:
            for _ in range(220):
                member.write(bytes(10**7))
    return data.getvalue()


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with ulimit")
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"A ferry sank today. " * 10**7, "limit of 50 MB"),
        (lambda: gzip.compress(bytes(10**7), 1) * 300, "limit of 100 MB"),
        (lambda: b"a" * 10**6, "limit of 2,000 characters"),
        pytest.param(word_bomb, "limit of 100 MB", marks=pytest.mark.slow),
    ],
)
def test_a_huge_input_is_refused_under_a_2_gb_cap(make, cause, tmp_path):
    (tmp_path / "huge").write_bytes(make())
    capped = ["sh", "-c", 'ulimit -v 2000000; exec "$@"', "sh", sys.executable, "-m", "summ_core"]
    result = subprocess.run(
        [*capped, "summarize", tmp_path / "huge"], capture_output=True, text=True
    )
    (tmp_path / "huge").unlink()
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert cause in result.stderr
