"""What the docs name in passing exists, and `summ_core` exports no more than is used."""

import re

import typer.main

import summ_core
from summ_core.cli import commands
from tests.docs.pages import CODE, ROOT

FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")


def test_each_command_takes_the_flags_that_the_docs_give_it():
    known = typer.main.get_command(commands).commands
    named = [found for code in CODE if (found := re.match(r"summscope ([a-z]+)(.*)", code))]
    assert {found[1] for found in named} == set(known)
    for found in named:
        flags = {flag for x in known[found[1]].params for flag in (*x.opts, *x.secondary_opts)}
        assert set(FLAG.findall(found[2])) <= flags, found[0]


def test_each_benchmark_is_there_with_its_flags():
    named = [found for code in CODE if (found := re.match(r"python -m ([\w.]+)(.*)", code))]
    assert named
    for found in named:
        path = ROOT.joinpath(*found[1].split("."))
        source = (path / "__main__.py" if path.is_dir() else path.with_suffix(".py")).read_text(
            "utf-8"
        )
        assert set(FLAG.findall(found[2])) <= set(FLAG.findall(source)), found[0]


def test_each_link_leads_to_a_file_and_a_heading():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / name if name else page
            assert target.is_file(), (page.name, name)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.+)", target.read_text("utf-8").lower())
                anchors = [re.sub(r"[^\w -]", "", x).replace(" ", "-") for x in headings]
                assert anchor in anchors, (page.name, name, anchor)


def test_the_docs_or_the_app_use_each_exported_name():
    used = {name for code in CODE for name in re.findall(r"(?:^|summ_core\.)(\w+)", code)}
    for file in ROOT.glob("app/**/*.py"):
        source = file.read_text("utf-8")
        used.update(re.findall(r"summ_core\.(\w+)", source))
        for names in re.findall(r"from summ_core import (\([^)]*|.*)", source):
            used.update(re.findall(r"\w+", names))
    assert set(summ_core.__all__) - used == set()
