"""Each way of installing and starting Summscope gives a working page."""

import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

import summ_core
from tests.browser.actions import PASTED, paste_and_read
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


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_works_outside_the_checkout(source, page, expected, tmp_path):
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
        names = zipfile.ZipFile(package).namelist()
        assert "summ_core/_bundled/app/.streamlit/config.toml" in names
        tops = {name.split("/")[0] for name in names}
        assert tops == {"summ_core", f"summscope-{summ_core.__version__}.dist-info"}

    # The new environment borrows this one's libraries, but not its link to the checkout.
    run(sys.executable, "-m", "venv", tmp_path / "env")
    python, summscope = tmp_path / "env/bin/python", tmp_path / "env/bin/summscope"
    run(python, "-m", "pip", "install", "--quiet", "--no-deps", package)
    (site,) = tmp_path.glob("env/lib/*/site-packages")
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    assert run(python, "-c", "import summ_core; print(summ_core)", cwd=tmp_path).count(str(site))

    assert run(summscope, "summarize", input=PASTED, cwd=tmp_path) == expected + "\n"
    with serving(f"{summscope} app --port $PORT", cwd=tmp_path) as address:
        paste_and_read(page, address, expected)
