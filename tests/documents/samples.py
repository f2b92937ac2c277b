"""One fictional story, saved in each of the ways that people save one."""

import io
import textwrap
from email.message import EmailMessage

import docx
from fpdf import FPDF

TITLE = "Orchard floods as river bursts its bank"
BYLINE = "By Imogen Strand"
CAPTION = "Trees stand in water on Monday. Photo: Ned Pike"
PARAGRAPHS = [
    "A well-known orchard near Fallowfield was flooded on Monday after the river burst its bank, "
    "officials confirmed. The owner, Zoë Marsh, said that the international harvest festival "
    "wouldn't go ahead.",
    'Firefighters moved 40 sheep to higher fields. "It was the worst flood in fifty years," Marsh '
    "said. She put the damage at £80,000.",
    "The council has promised a new barrier by the spring. Engineers will inspect the old one on "
    "Friday, when the water is expected to fall.",
]
STORY = "\n\n".join(PARAGRAPHS)
ENTRIES = [
    "Lee, A. and Kim, B. (1990). Floods in orchards. Journal of Wet Fruit, 4(2), pages 3-19.",
    "Pike, N. (2004). On the keeping of sheep in the valleys of the north. Tarn Press.",
    "Strand, I., 2011. What a barrier costs. River Works 12, 40-52.",
]


def wrapped(width=60):
    return "\n\n".join(textwrap.fill(each, width) for each in PARAGRAPHS)


def markdown():
    story = STORY.replace("orchard", "**orchard**").replace(
        "council", "[council](http://a.invalid)"
    )
    return (
        f"---\ndraft: true\n---\n# {TITLE}\n\n![{CAPTION}](a.png)\n\n{story}\n\n```\nx = 1\n```\n"
    )


def web_page():
    paragraphs = "".join(f"<p>{each.replace('£', '&pound;')}</p>" for each in PARAGRAPHS)
    return f"""<!DOCTYPE html><html><head><title>{TITLE}</title><script>var a = 1;</script></head>
        <body><nav><a href="/">Home</a> <a href="/sport">Sport and weather.</a></nav>
        <article><h1>{TITLE}</h1><p>{BYLINE}</p>
        <figure><img src="a.png"><figcaption>Trees stand in water.</figcaption></figure>
        {paragraphs}</article><footer><p>All rights reserved.</p></footer></body></html>"""


def web_archive():
    message = EmailMessage()
    message.add_related(web_page(), subtype="html", cte="quoted-printable")
    return bytes(message)


def word(in_table=False):
    document, data = docx.Document(), io.BytesIO()
    document.add_heading(TITLE)
    document.add_paragraph("Trees stand in water.", style="Caption")
    holder = document.add_table(1, 1).cell(0, 0) if in_table else document
    for each in PARAGRAPHS:
        paragraph = holder.add_paragraph(each[:13])
        paragraph.add_run(each[13:]).bold = True
    document.save(data)
    return data.getvalue()


def pdf(password=None, pages=None):
    """The second page starts within a sentence."""
    lines = [TITLE, BYLINE, *filter(None, wrapped().splitlines())]
    document = FPDF()
    document.set_font("Helvetica")
    if password is not None:
        document.set_encryption(owner_password="owner", user_password=password)
    for number, page in enumerate(pages or [lines[:7], lines[7:]], start=1):
        document.add_page()
        for line in ["The Fallowfield Gazette", *page, f"Page {number}"] if page else ():
            document.cell(text=line, new_x="LMARGIN", new_y="NEXT")
    return bytes(document.output())


def drawn(*pages):
    """A PDF from each page's pieces: text, x, y from the top, and perhaps a size and an angle."""
    document = FPDF(unit="pt")
    for page in pages:
        document.add_page()
        for text, x, y, size, angle in ((*piece, *(10, 0)[len(piece) - 3 :]) for piece in page):
            document.set_font("Helvetica", size=size)
            with document.rotation(angle, x, y):
                document.text(x, y, text)
    return bytes(document.output())


def set_lines(text, x=60, y=120, width=80, size=10):
    """Wrapped, with nothing but a short line to show where a paragraph ends."""
    lines = [line for part in text.split("\n\n") for line in textwrap.wrap(part, width)]
    return [(line, x, y + 1.2 * size * number, size) for number, line in enumerate(lines)]


def pdf_with_large_title():
    document = FPDF()
    document.add_page()
    title = "Orchard floods as river bursts its bank and valley counts the\ncost of a wet spring"
    for size, text in [(16, title), (11, wrapped())]:
        document.set_font("Helvetica", size=size)
        for line in filter(None, text.splitlines()):
            document.cell(text=line, new_x="LMARGIN", new_y="NEXT")
    return bytes(document.output())


SALES = [["Store", "Loaves sold in April"], ["Ashby", "2,750"], ["Norcott | Vale", "1,300"]]
SALES_LEAD = "The bakery counted its sales on Monday, and the owners were pleased with both stores."


def word_with_table(lead=SALES_LEAD):
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph(lead)
    for row, cells in zip(document.add_table(3, 2).rows, SALES, strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = text
    document.save(file)
    return file.getvalue()
