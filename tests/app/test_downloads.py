import pandas as pd

from app.components.downloads import as_csv, as_latex

FRAME = pd.DataFrame({"System": ["=a_b", "[x] 5% <$>"], "± R-1": [1.236, None], "Rows": [3, 4]})


def test_csv_has_a_bom_and_no_formula():
    lines = ['\ufeff"System","± R-1","Rows"', '"\'=a_b",1.24,3', '"[x] 5% <$>","",4']
    assert as_csv(FRAME, {"± R-1": 2}).decode().splitlines() == lines


def test_latex_keeps_its_decimals_and_leaves_a_gap_blank():
    lines = as_latex(FRAME, {"± R-1": 3}).splitlines()
    assert r"=a\_b & 1.236 & 3 \\" in lines
    assert r"{[}x{]} 5\% $<$\$$>$ &  & 4 \\" in lines
