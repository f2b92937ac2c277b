"""The Results table, and its downloads, against the stored files."""

import csv
import json
from statistics import fmean

import summ_core
from app.components.downloads import as_csv, as_latex
from app.components.results_table import DETAILS, PLACES, results_frame
from summ_core.locations import CHECKPOINTS


def test_a_row_is_shown_and_exported_as_its_seeds_mean_with_likelihood_s_third_decimal():
    (nats,) = (each for each in summ_core.load_results() if each.name == "nats")
    frame = results_frame(nats.means("equal-length"), nats.rows("equal-length"), DETAILS)
    files = sorted(CHECKPOINTS.glob("results/nats/runs/C10000.*.json"))
    seeds = [json.loads(path.read_text())["scores"]["equal-length"]["means"] for path in files]
    rouge, likelihood = (fmean(seed[name] for seed in seeds) for name in ("rouge1", "likelihood"))
    rows = csv.DictReader(as_csv(frame, PLACES).decode("utf-8-sig").splitlines())
    row = next(row for row in rows if row["Model"] == "C10000")
    assert (row["ROUGE-1"], row["Log-likelihood"]) == (f"{rouge:.2f}", f"{likelihood:.3f}")
    assert (row["Seeds"], float(row["R-1, first seed"])) == ("3", round(seeds[0]["rouge1"], 2))
    latex = "".join(x for x in as_latex(frame, PLACES).splitlines() if x.startswith("C10000 "))
    assert f" {rouge:.2f} " in latex
    assert f"${likelihood:.3f}$" in latex
