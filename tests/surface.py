"""The public surface, found by using it as a program would. It imports no submodule.

`python -m tests.surface > tests/fixtures/releases/VERSION.json` freezes it for a release.
"""

import dataclasses
import inspect
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import summ_core

FIXTURES = Path(__file__).parent / "fixtures"
TEXT = "The council said on Friday that the museum will close. Repairs take six days. Few mind."
TABLE = b"text,summary\nA ferry sank in the bay. Nobody was hurt.,A ferry sank.\n"
COMMANDS = ("app", "summarize", "explain", "models", "evaluate", "train", "study")


def run(*arguments):
    command = [sys.executable, "-m", "summ_core", *map(str, arguments)]
    return subprocess.run(command, input=TEXT, capture_output=True, text=True, check=True).stdout


def parameters(function):
    """Each with its place if it can be given by position, and its default if that is plain."""
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind is parameter.VAR_KEYWORD:
            yield "**"
            continue
        yield parameter.name
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"{parameter.name} at {place}"
        if isinstance(parameter.default, str | int | tuple | None):
            yield f"{parameter.name}={parameter.default!r}"


def members(value):
    inherited = {name for base in type(value).__mro__ if _is_foreign(base) for name in dir(base)}
    for name in (name for name in dir(value) if name[0] != "_" and name not in inherited):
        yield name
        if inspect.ismethod(member := getattr(value, name)):
            yield from (f"{name}({part})" for part in parameters(member))


def _is_foreign(base):
    return not base.__module__.startswith("summ_core")


def keys(value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield path + key
            yield from keys(inner, f"{path}{key}.")
    elif isinstance(value, list | tuple):
        for inner in value[:3]:
            yield from keys(inner, path)


def _library():
    model, results = summ_core.load("C10101-gate"), summ_core.load_results()
    summary, trace = model.summarize(TEXT, max_length=6), model.explain(TEXT, max_length=6)
    attribution, scores = model.attribute(trace, "gate", 0), summ_core.rouge(TEXT, TEXT)
    table = summ_core.read_table(TABLE, "table.csv")
    done = summ_core.summarize_table(table, {"m": model}, reference_column="summary", max_length=6)
    (info,) = (info for info in summ_core.list_models() if info.name == model.name)
    (study,) = (study for study in results if study.name == "seass")
    values = [model, summary, summary.candidates[0], summary.words[0], trace, attribution, scores]
    values += [table, info, summ_core.list_methods()[0], study]
    for name in summ_core.__all__:
        exported = getattr(summ_core, name)
        if inspect.isfunction(exported) or dataclasses.is_dataclass(exported):
            yield name, parameters(exported)
        for value in values if inspect.isclass(exported) else ():
            if isinstance(value, exported):
                yield f"{name} members", members(value)
    yield "exports", summ_core.__all__
    yield "ROUGE measure", members(scores.rouge1)
    yield "models", [info.name for info in summ_core.list_models(pretrained=True)]
    yield "methods", [method.name for method in summ_core.list_methods()]
    yield "studies", [f"{study.name}/{test}" for study in results for test in study.tests]
    yield "model info", keys(dataclasses.asdict(info))
    yield "summary keys", keys(summary.to_dict())
    yield "trace keys", keys(trace.including(attribution).to_dict())
    yield "batch columns", done.columns
    for table_name in ("rows", "effects", "by_length"):
        yield f"study {table_name}", keys(getattr(study, table_name)("gigaword"))
    yield "study curves", keys(study.curves())
    yield "study published", keys(study.published())
    yield "study gains", keys(study.gains("gigaword", "seass", "s2s-att"))


def _commands(run):
    for command in ([], *([name] for name in COMMANDS)):
        flags = re.findall(r"(?m)(?:^  |, )(--?[a-z][\w-]*)", run(*command, "--help"))
        yield f"flags of {' '.join(['summscope', *command])}", flags
    yield "models --json", keys(json.loads(run("models", "--json")))
    yield "summarize --json", keys(json.loads(run("summarize", "-m", "lead-3", "--json")))
    yield "explain --json", keys(json.loads(run("explain", "-m", "lead-3", "--json")))
    scoring = ["evaluate", "--data", FIXTURES / "validation.jsonl", "-m", "seass", "--n-best", 2]
    yield "evaluate --json", keys(json.loads(run(*scoring, "--against", "lead-3", "--json")))
    with tempfile.TemporaryDirectory() as folder:
        run("train", FIXTURES / "recipe.toml", "--data", FIXTURES, "--out", folder)
        yield "checkpoint files", [path.name for path in Path(folder).iterdir()]
        for name in ("config.json", "card.json", "vocabulary.json"):
            yield name, keys(json.loads(Path(folder, name).read_text()))


def surface(run=run):
    return {part: sorted(set(names)) for part, names in [*_library(), *_commands(run)]}


if __name__ == "__main__":
    print(json.dumps(surface(), indent=1))
