"""Fictional reports, full of words that are awkward at the end of a line or a column."""

import difflib
import re

from fpdf import FPDF

import summ_core
from summ_core.summary.intake import take_in

HEAD = "Quillmere Gazette"
WHO = ["The board", "Dr. Ann Lee", "A survey of 1,200 homes", "NATO", "The union", "Nobody"]
DID = ["paid for", "inspected", "has not yet replaced", "closed", "reconsidered", "underestimated"]
WHAT = ["the north pier", "36 mains", "two pumps", "the water-treatment works", "Route 9"]
ENDS = [
    ".",
    " in 2019.",
    " at a cost of $3.4 million.",
    " for $400.",
    " in 2017, 2018, 2019, 2021 and 2024.",
    ", as is shown in Table 2.",
    " - against all advice - on March 4.",
    ", and costs rose by 4.5% (from 12,400 to 12,958).",
    " with help from the EU.",
    " before the regulator's representatives had answered the questions of the residents.",
]


def report(chance, paragraphs):
    def sentence():
        return "{} {} {}{}".format(*map(chance.choice, (WHO, DID, WHAT, ENDS)))

    return [" ".join(sentence() for _ in range(chance.randint(1, 6))) for _ in range(paragraphs)]


def printed(body, columns, chance):
    font, size = chance.choice(["Helvetica", "Times", "Courier"]), chance.choice([9, 10, 11, 12])
    margin, has_head = chance.choice([20, 28, 36, 54, 72, 90]), chance.random() < 0.6
    head_size = chance.choice([8, size])

    class Report(FPDF):
        def footer(self):
            if has_head and margin > 50:
                self.set_font(font, size=head_size)
                self.text(margin, margin / 2, HEAD)
                self.text(self.w / 2, self.h - margin / 2, str(self.page_no()))

    pdf = Report(unit="pt", format=chance.choice(["A4", "Letter"]))
    pdf.set_margin(margin)
    pdf.add_page()
    pdf.set_font(font, "B", 18)
    pdf.cell(text="Annual Report", h=36, new_x="LMARGIN", new_y="NEXT")
    pdf.set_font(font, size=size)
    gap, indent = chance.choice([(size / 2, 0), (size, 0), (0, 1.5 * size)])
    layout = {"gutter": chance.choice([18, 24, 36]), "line_height": chance.choice([1.15, 1.4])}
    with pdf.text_columns(ncols=columns, text_align=chance.choice("LJ"), **layout) as region:
        for text in body:
            with region.paragraph(bottom_margin=gap, first_line_indent=indent) as paragraph:
                paragraph.write(text)
    return bytes(pdf.output())


def assert_holds_the_body(data, body):
    """Letters and digits are compared, since a narrow column may break a word anywhere."""

    def plain(text):
        return re.sub(r"[\W_]", "", text)

    text = summ_core.read_file(data, "report.pdf")
    assert HEAD not in text
    read, written = take_in(text).tidied.text, " ".join(body)
    changes = difflib.unified_diff(written.split(), read.split(), n=3, lineterm="")
    is_whole = plain(read) == plain(written)
    assert is_whole, " ".join(changes)[:600]
