import csv
import json
import shutil
from itertools import groupby
from statistics import fmean

import pytest

import summ_core
from summ_core import SummscopeError
from summ_core.checkpoint.records import STATE_FILE
from summ_core.evaluation.corpus import evaluate
from summ_core.io.corpus import read_corpus
from summ_core.locations import CHECKPOINTS, STUDIES
from summ_core.studies.plan import find_study, read_study
from summ_core.studies.results import pick_examples, read_study_folder
from summ_core.studies.runner import Job, Runner
from summ_core.training.run import open_run, write_model
from tests.tiny import FIXTURES

PLAN = FIXTURES / "study.toml"
EXAMPLES = read_corpus(FIXTURES / "train.jsonl")


def run_study(out, only=(), plan=PLAN, stop_after=None, trains=True):
    """Returns how many steps it trained."""
    steps = []

    def report(progress, loss):
        steps.append(progress.step)
        if len(steps) == stop_after:
            raise KeyboardInterrupt

    def train(recipe, folder):
        trainer = open_run(recipe, FIXTURES, folder)
        trainer.run(folder / STATE_FILE, report)
        write_model(trainer, folder)

    Runner(read_study(plan), "toy", FIXTURES, out, train if trains else None, [].append).run(only)
    return len(steps)


def scores(out):
    (results,) = summ_core.load_results(out)
    return [(row["model"], row["rouge1"], row["rouge1_seeds"]) for row in results.rows("beam")]


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    out = tmp_path_factory.mktemp("study")
    assert run_study(out) == 4 * 12
    return out


def test_every_row_is_a_model_that_gives_its_scores_again(done):
    (results,) = summ_core.load_results(done)
    assert [info.name for info in summ_core.list_models(folder=done)] == [
        "C00000",
        "C10000",
        "covered",
    ]
    for test, settings in (("beam", {}), ("greedy", {"beam_size": 1})):
        for row in results.rows(test):
            model = summ_core.load(done / row["model"] if row["trained_here"] else row["model"])
            again = evaluate(model, EXAMPLES, **settings).mean("rouge2")
            assert row["rouge2"] == pytest.approx(again, abs=1e-3)
    assert [row["seeds"] for row in results.rows("beam")] == [1, 2, 1, 1]
    assert [row["seeds"] for row in results.rows("greedy")] == [1, 1, 1, 1]


def test_a_stopped_study_goes_on_to_the_same_results_and_then_does_nothing(done, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run_study(tmp_path, stop_after=16)
    assert summ_core.load_results(tmp_path)[0].missing == ["C10000", "covered"]
    assert run_study(tmp_path) == 4 * 12 - 16
    assert scores(tmp_path) == scores(done)
    assert run_study(shutil.copytree(tmp_path, tmp_path / "elsewhere")) == 0


def test_the_command_writes_the_tables_and_keeps_one_that_was_edited(done, tmp_path, summscope):
    out = shutil.copytree(done, tmp_path / "out")
    folder = (out / "results" / "toy").rename(out / "results" / "study")
    tables, plan = folder / "tables", tmp_path / "study.toml"

    def study(text):
        plan.write_text(text)
        status, _, remarks = summscope(
            "study", str(plan), "--data", str(FIXTURES), "--out", str(out)
        )
        assert not status, remarks
        return sorted(path.name for path in tables.iterdir())

    names = ["beam.csv", "beam.tex", "greedy.csv", "greedy.tex"]
    assert study(PLAN.read_text()) == names
    stored = json.loads((folder / "runs" / "lead-3.json").read_text())["scores"]["beam"]["means"]
    rows = csv.DictReader((tables / "beam.csv").read_text("utf-8-sig").splitlines())
    lead = next(row for row in rows if row["Model"] == "lead-3")
    assert float(lead["R-2 recall"]) == round(stored["rouge2_recall"], 2)
    assert f" {stored['rouge1']:.2f} & " in (tables / "beam.tex").read_text()

    (tables / "beam.tex").write_text("mine")
    further = '\n[[rows]]\nname = "again"\nmodel = "lead-3"\n'
    assert study(PLAN.read_text() + further) == sorted([*names, "beam.replaced-1.tex"])
    assert (tables / "beam.replaced-1.tex").read_text() == "mine"
    assert all("again" in (tables / name).read_text("utf-8") for name in names)


def test_a_further_variant_joins_the_table_and_a_changed_recipe_is_refused(done, tmp_path):
    out = shutil.copytree(done, tmp_path / "out")
    assert run_study(out, only=["G10000"]) == 12
    assert scores(out)[-1][0] == "G10000"
    (tmp_path / "plan.toml").write_text(PLAN.read_text().replace("steps = 12", "steps = 13"))
    with pytest.raises(SummscopeError, match="from another recipe"):
        run_study(out, plan=tmp_path / "plan.toml")
    assert (out / "results/toy/study.json").read_text() == (
        done / "results/toy/study.json"
    ).read_text()


def test_effects_pair_the_models_that_differ_in_one_part(done):
    (results,) = summ_core.load_results(done)
    coverage, pointer = results.effects("beam")
    assert (coverage["part"], coverage["baseline"], coverage["published"]) == (
        "coverage",
        "C10000",
        None,
    )
    plain, copying, *_ = results.rows("beam")
    assert pointer["mean"] == pytest.approx(copying["rouge1_seeds"][0] - plain["rouge1"], abs=0.1)
    assert pointer["published"] == 7.5
    gains = results.gains("beam", "C10000", "C00000", data=FIXTURES)
    assert fmean(row["gain"] for row in gains) == pytest.approx(
        copying["rouge1"] - plain["rouge1"], abs=0.1
    )
    texts = [example.text for example in EXAMPLES if example.references[0].strip()]
    assert sorted(row["text"] for row in gains) == sorted(texts)
    assert {group["length"] for group in results.by_length("beam")} == {8}


def test_results_hold_no_text_but_can_pick_their_examples(done):
    assert not any("lamps" in path.read_text() for path in done.glob("results/**/*.json"))
    listed = done / "results/toy/examples/toy.json"
    others = read_corpus(FIXTURES / "validation.jsonl")
    assert [x.text for x in pick_examples(others + EXAMPLES[::-1], listed)] == [
        x.text for x in EXAMPLES
    ]
    with pytest.raises(SummscopeError, match="lacks 1 of the 26"):
        pick_examples(EXAMPLES[1:], listed)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"C00000"\n\n', '"../escape"\n\n', "rows.0.name"),
        ('"covered"', '"c10000"', "c10000 is taken"),
        ('"C10001"', '"nope"', "recipe of covered.*not a variant"),
        ("beam_size = 1", "beam = 1", "beam is not a known setting"),
        ("format_version = 1", "format_version = 2", "newer Summscope"),
    ],
)
def test_an_impossible_study_is_refused_before_any_training(old, new, cause, tmp_path):
    (tmp_path / "plan.toml").write_text(PLAN.read_text().replace(old, new, 1))
    with pytest.raises(SummscopeError, match=cause):
        read_study(tmp_path / "plan.toml")


@pytest.mark.parametrize("changed", [1, 2], ids=["between two tests", "since the last run"])
def test_a_corpus_is_not_scored_against_two_columns_of_references(done, tmp_path, changed):
    out, plan = shutil.copytree(done, tmp_path / "out"), tmp_path / "plan.toml"
    line = 'corpus = "toy"'
    plan.write_text(PLAN.read_text().replace(line, f'{line}\nreference_column = "source"', changed))
    with pytest.raises(SummscopeError, match="corpus toy has been given another"):
        run_study(out, plan=plan)
    assert scores(out) == scores(done)


def test_the_command_that_repeats_a_test_names_its_columns(tmp_path):
    plan, line = tmp_path / "plan.toml", 'corpus = "toy"'
    plan.write_text(PLAN.read_text().replace(line, f'{line}\nreference_column = "references"'))
    run_study(tmp_path, ["lead-3"], plan)
    assert "--reference-column references" in summ_core.load_results(tmp_path)[0].flags("beam")


def test_a_test_on_two_files_offers_no_command_that_scores_one(tmp_path):
    plan, line = tmp_path / "plan.toml", '\ndata = ["train.jsonl"'
    plan.write_text(PLAN.read_text().replace(line, f'{line}, "validation.jsonl"'))
    run_study(tmp_path, ["lead-3"], plan)
    assert summ_core.load_results(tmp_path)[0].flags("beam") == ""


@pytest.mark.parametrize("path", sorted(STUDIES.glob("*.toml")), ids=lambda path: path.stem)
def test_a_shipped_study_s_rows_share_their_data_and_steps(path):
    study = read_study(path)
    recipes = [study.recipe_of(row, 1) for row in study.rows if not row.model]
    fresh = [recipe for recipe in recipes if not recipe.start_from] or recipes
    assert len({(r.data.train, r.data.output_size, r.training.batch_size) for r in fresh}) <= 1
    lengths = {sum(x.steps or x.epochs for x in r.stages if not x.warm_start) for r in fresh}
    assert len(lengths - {1.5}) <= 1  # rewrite has half an epoch more, for its extractor
    assert not any(recipe.model.parts["additions"] for recipe in recipes)


def test_a_study_extends_another_with_fine_tunings_and_decoders(done, tmp_path):
    shutil.copy(PLAN, tmp_path / "base.toml")
    model = json.dumps(str(done / "C10000"))
    (tmp_path / "more.toml").write_text(f"""
        extends = "base.toml"
        title = "More"
        rows = [
            {{ name = "plain", model = {model} }},
            {{ name = "sampled", model = {model}, search = {{ top_k = 9, n_best = 4, beam_size = 4, min_length = 5 }}, baseline = "plain", change = "top_k" }},
            {{ name = "tuned", keep = false, baseline = "plain", recipe = {{ start_from = {model}, stages = [{{ steps = 2 }}] }} }},
        ]
    """)  # noqa: E501
    assert run_study(tmp_path / "out", plan=tmp_path / "more.toml") == 2
    assert not (tmp_path / "out" / "tuned").exists()
    (results,) = summ_core.load_results(tmp_path / "out")
    plain, sampled, _ = results.rows("beam")
    assert plain["rouge1"] == scores(done)[1][1]
    again = evaluate(summ_core.load(sampled["runs_as"][0]), EXAMPLES, **sampled["runs_as"][1])
    assert (
        sampled["rouge1"]
        < sampled["best_rouge1"]
        == pytest.approx(again.mean("best_rouge1"), abs=1e-3)
    )
    assert "--top-k 9" in results.flags("beam", "sampled")
    pairs = [(each["part"], each["method"], each["model"]) for each in results.effects("beam")]
    assert pairs == [("top-k sampling", "top_k", "sampled"), ("tuned", None, "tuned")]


@pytest.mark.parametrize(
    "folder", sorted(CHECKPOINTS.glob("results/*")), ids=lambda path: path.name
)
def test_stored_runs_still_match_their_recipes(folder):
    study = read_study(find_study(folder.name))
    stored = {(run.model, run.seed): run.identity for run in read_study_folder(folder)[1]}
    assert stored
    for row in study.rows:
        for seed in [None] if row.model else row.seeds:
            job = Job(row, seed, None if row.model else study.recipe_of(row, seed))
            assert stored.get((row.name, seed)) in (None, job.identity), row.name


def test_a_new_test_with_metrics_is_scored_from_the_kept_weights(done, tmp_path, judge):
    out = shutil.copytree(done, tmp_path / "out")
    cards = {path: path.read_bytes() for path in out.glob("*/card.json")}
    test = 'name = "checked"\ntitle = "Checked"\ncorpus = "few"\ndata = ["train.jsonl"]\nlimit = 3'
    plan = tmp_path / "study.toml"
    more = 'all_seeds = false\nrows = ["lead-3", "C00000", "C10000"]\nmetrics = ["support", "bleu"]'
    plan.write_text(f"{PLAN.read_text()}\n[[tests]]\n{test}\n{more}\n")
    assert run_study(out, plan=plan) == 0
    assert scores(out) == scores(done)
    assert cards == {path: path.read_bytes() for path in cards}
    (results,) = summ_core.load_results(out)
    rows = {row["model"]: row for row in results.rows("checked")}
    assert (rows["lead-3"]["support"], rows["lead-3"]["finding_joined"]) == (1, 0)
    assert rows["C00000"]["metrics"] == ["bleu", "support", "doubtful"]
    (effect,) = results.effects("checked", "support")
    gain = rows["C10000"]["support"] - rows["C00000"]["support"]
    assert effect["mean"] == pytest.approx(gain, abs=0.002)
    texts = [statements for statements, _ in judge.calls]
    assert len(list(groupby(texts))) == len(set(map(tuple, texts))) > 1

    # A run from before the checker is kept apart, until its support alone is scored again.
    (path,) = out.glob("results/*/runs/C00000.1.json")
    whole, earlier = json.loads(path.read_text()), json.loads(path.read_text())
    del earlier["scores"]["checked"]["checker"]
    earlier["scores"]["checked"]["means"]["support"] = 0.123
    path.write_text(json.dumps(earlier | {"format_version": 2}))
    (results,) = summ_core.load_results(out)
    (row,) = (row for row in results.rows("checked") if row["model"] == "C00000")
    assert (row["rules_support"], "support" in row) == (0.123, False)
    assert results.effects("checked", "support") == []
    run_study(out, plan=plan, trains=False)
    assert json.loads(path.read_text()) == whole


def test_a_later_test_is_scored_without_training_and_a_seed_may_lack_it(done, tmp_path, summscope):
    out, plan = shutil.copytree(done, tmp_path / "out"), tmp_path / "study.toml"
    test = 'name = "even"\ntitle = "Even"\ncorpus = "few"\ndata = ["validation.jsonl"]'
    test += "\nequal_length = 3"
    text = PLAN.read_text().replace('"Toy, beam 2"', '"Toy, beam 2"\nlikelihood = true')
    plan.write_text(f'{text}\n[[tests]]\n{test}\nlikelihood = true\n[[rows]]\nname = "G10000"\n')
    run_study(out, plan=plan, trains=False)
    (results,) = summ_core.load_results(out)
    assert results.missing == ["G10000"]
    assert scores(out) == scores(done)
    rows = {row["model"]: row for row in results.rows("even")}
    assert [row["seeds"] for row in rows.values()] == [1, 1, 1, 1]
    assert rows["lead-3"]["words"] <= 3
    assert "likelihood" not in rows["lead-3"]
    assert "--likelihood" not in results.flags("even", "lead-3")
    pointer = results.effects("beam", "likelihood")[1]
    found = {row["model"]: row.get("likelihood") for row in results.rows("beam")}
    gain = found["C10000"] - found["C00000"]
    assert pointer["mean"] == pytest.approx(gain, abs=0.002)

    flags = [x.replace("DATA", str(FIXTURES)) for x in results.flags("even").split()]
    _, printed, _ = summscope("evaluate", "-m", out / "C10000", "--json", *flags)
    for measure in ("rouge1", "likelihood"):
        assert json.loads(printed)[measure] == pytest.approx(rows["C10000"][measure], abs=0.006)


def test_a_seed_that_trains_to_other_weights_keeps_no_score_of_the_old(done, tmp_path):
    out = shutil.copytree(done, tmp_path / "out")
    path, plan = out / "results/toy/runs/C10000.2.json", tmp_path / "study.toml"
    run = json.loads(path.read_text())
    run["curve"][0]["validation_loss"] += 1
    run["scores"]["beam"]["means"]["rouge1"] = 99
    path.write_text(json.dumps(run))
    plan.write_text(PLAN.read_text().replace("all_seeds = false", ""))
    assert run_study(out, plan=plan) == 12
    assert scores(out) == scores(done)


def write_gappy_study(folder):
    """Its texts are fictional. `lead-3` writes each whole, which is also the reference."""
    texts = [f"The ferry carried {number} sheep." for number in range(11, 19)]
    rows = zip(texts, ["", "#N/A", *texts[2:]], strict=True)
    lines = (json.dumps({"text": text, "summary": summary}) for text, summary in rows)
    (folder / "gaps.jsonl").write_text("\n".join(lines))
    (folder / "gaps.toml").write_text("""
        title = "Gaps"
        others = ["lead-3"]
        rows = [{ name = "tiny", model = "format-1/model", baseline = "lead-3" }]
        [[tests]]
        name = "all"
        title = "All"
        corpus = "gaps"
        data = ["gaps.jsonl"]
        likelihood = true
    """)
    return folder / "gaps.toml"


def test_a_study_leaves_out_missing_references_and_format_2_opens_whole(tmp_path, monkeypatch):
    monkeypatch.chdir(FIXTURES)
    told = []
    Runner(
        read_study(write_gappy_study(tmp_path)), "gaps", tmp_path, tmp_path, None, told.append
    ).run()
    assert "no reference" in told[0]
    for folder in (tmp_path, FIXTURES / "results-2"):
        (results,) = summ_core.load_results(folder)
        rows = {row["model"]: row for row in results.means("all")}
        assert (rows["lead-3"]["rouge1"], rows["lead-3"]["rouge1_interval"]) == (100, (100, 100))
        assert rows["tiny"]["likelihood"] < 0
        assert len(results.gains("all", "tiny", "lead-3")) == 6
        (effect,) = results.effects("all")
        assert effect["mean"] == pytest.approx(rows["tiny"]["rouge1"] - 100, abs=0.05)
        assert effect["p_value"] == 2 / 2**6
