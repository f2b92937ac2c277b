import pandas as pd

from app.components.downloads import as_csv, as_latex

FRAME = pd.DataFrame({"System": ["=a_b", "[x] 5% <$>"], "± R-1": [1.236, None], "Rows": [3, 4]})


def test_csv_has_a_bom_and_no_formula():
    lines = ['\ufeff"System","± R-1","Rows"', '"\'=a_b",1.24,3', '"[x] 5% <$>","",4']
    assert as_csv(FRAME, {"± R-1": 2}).decode().splitlines() == lines


def test_latex_names_its_packages_and_keeps_text_as_text():
    assert as_latex(FRAME, {"± R-1": 1}).splitlines() == [
        r"% Needs \usepackage{booktabs} and \usepackage{amssymb}.",
        r"\begin{tabular}{lrr}",
        r"\toprule",
        r"System & $\pm$ R-1 & Rows \\",
        r"\midrule",
        r"=a\_b & 1.2 & 3 \\",
        r"{[}x{]} 5\% $<$\$$>$ &  & 4 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]
