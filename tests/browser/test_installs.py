"""Each way of installing and starting Summscope gives a working page."""

import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from itertools import product
from pathlib import Path

import pytest

import summ_core
from tests.browser.actions import PASTED, paste_and_read, settle
from tests.browser.serving import ROOT, serving


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.fixture(scope="module")
def expected():
    return summ_core.load("article").summarize(PASTED).text


COMMANDS = {
    "Procfile": (ROOT / "Procfile").read_text().removeprefix("web:").strip(),
    "Community Cloud": "streamlit run app/main.py --server.address 0.0.0.0 --server.port $PORT",
}


def test_every_host_gets_the_same_command_python_and_settings():
    docker, version = ((ROOT / name).read_text() for name in ("Dockerfile", ".python-version"))
    assert f'"exec {COMMANDS["Procfile"]}"' in docker
    assert f"FROM python:{version.strip()}-" in docker
    assert (ROOT / ".streamlit/config.toml").samefile(ROOT / "app/.streamlit/config.toml")


@pytest.mark.parametrize(
    "host", ["Procfile", pytest.param("Community Cloud", marks=pytest.mark.slow)]
)
def test_a_host_s_command_serves_the_public_on_its_port(host, page, expected):
    command = COMMANDS[host].replace("0.0.0.0", "127.0.0.1")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    with serving(command, PATH=path) as address:
        paste_and_read(page, address, expected)
        page.get_by_role("button", name="More models").click()
        page.get_by_text("by its parts").wait_for()
        assert not page.get_by_text("Hugging Face name").count()


@pytest.mark.slow
def test_make_run_works_in_a_fresh_clone(page, expected, tmp_path):
    run("git", "clone", "--quiet", ROOT, tmp_path / "clone")
    with serving("make run PORT=$PORT", cwd=tmp_path / "clone") as address:
        paste_and_read(page, address, expected)


def install(source, folder):
    """Into a new environment, whose folder of commands it returns."""
    package = f"git+{ROOT.as_uri()}"
    if source != "git":
        run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
        (package,) = folder.glob("*.whl")
        names = zipfile.ZipFile(package).namelist()
        assert "summ_core/_bundled/app/.streamlit/config.toml" in names
        tops = {name.split("/")[0] for name in names}
        assert tops == {"summ_core", f"summscope-{summ_core.__version__}.dist-info"}

    run(sys.executable, "-m", "venv", folder / "env")
    python, (site,) = folder / "env/bin/python", folder.glob("env/lib/*/site-packages")
    pip = [python, "-m", "pip", "install", "--quiet", "--no-compile", package]
    if source == "lower bounds":
        project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
        run(*pip, *(bound.replace(">=", "==") for bound in project["dependencies"]))
    else:  # it borrows this environment's libraries, but not its link to the checkout
        run(*pip, "--no-deps")
        (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    assert str(site) in run(python, "-c", "import summ_core; print(summ_core)", cwd=folder)
    return python.parent


# Each command, and something that it prints.
USES = {
    "models": "C10101",
    "check story.txt --summary summary.txt": "900",
    "explain story.txt --json": '"attention"',
    "profile --data train.jsonl --model headline --limit 3 --json": "headline",
    "evaluate --data train.jsonl --model transformer --json": "rouge1",
    "train recipe.toml --data . --out toy": "toy",
    "summarize story.txt --model ./toy --json": '"summary"',
    "study study.toml --data .": "C10000",
    "export site": "site",
}
# Each page, and something that it draws.
PAGES = {
    "learn": "[data-testid=stButtonGroup]",
    "inspect": ".saliency-panel .word",
    "what-if": ".word",
    "compare": ".summary .word",
    "check": "textarea",
    "batch": "input[type=file]",
    "results": ".js-plotly-plot",
    "methods": ".katex",
}


@pytest.fixture
def no_network(tmp_path):
    """The environment of a machine that has downloaded nothing, and whose requests all fail."""
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))  # it never listens
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        proxies = {"http_proxy": address, "https_proxy": address, "no_proxy": "127.0.0.1"}
        proxies |= {name.upper(): value for name, value in proxies.items()}
        yield proxies | {"HF_HUB_CACHE": str(tmp_path / "hub")}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "is_online"), [*product(["wheel", "git"], [True, False]), ("lower bounds", True)]
)
def test_every_command_and_page_works_outside_the_checkout(
    source, is_online, no_network, page, expected, tmp_path
):
    summscope = install(source, tmp_path) / "summscope"
    network = {} if is_online else no_network
    place = {"cwd": tmp_path, "env": os.environ | network}
    for name in ("train.jsonl", "validation.jsonl", "recipe.toml", "study.toml"):
        shutil.copy(ROOT / "tests/fixtures" / name, tmp_path)
    (tmp_path / "story.txt").write_text(PASTED, encoding="utf-8")
    (tmp_path / "summary.txt").write_text("Slices were sold to a crowd of 900 people.")

    assert run(summscope, "summarize", "story.txt", **place) == expected + "\n"
    for command, sign in USES.items():
        assert sign in run(summscope, *command.split(), stderr=subprocess.STDOUT, **place)
    download = subprocess.run([summscope, "download"], capture_output=True, text=True, **place)
    assert (download.returncode == 0) == is_online
    assert ("cannot be reached" in download.stderr) != is_online
    with serving(f"{summscope} app --port $PORT", cwd=tmp_path, **network) as address:
        paste_and_read(page, address, expected)
        for name, selector in PAGES.items():
            page.goto(f"{address}/{name}")
            page.locator(selector).first.wait_for(state="attached")
            settle(page)
            assert not page.get_by_test_id("stException").count(), name
    shutil.rmtree(tmp_path / "env")  # pytest would keep its gigabytes
