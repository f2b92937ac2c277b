"""Names and downloads, with the Hub's client replaced."""

import subprocess
import sys
import threading
import time
from types import SimpleNamespace

import huggingface_hub
import pytest
from huggingface_hub import errors
from huggingface_hub.utils._xet_progress_reporting import XetDownloadProgressReporter

import summ_core
from summ_core import SummscopeError
from summ_core.io import hub

FILES = ["config.json", "model.safetensors", "tokenizer.json", "own.py", "onnx/a.json", "a.bin"]


@pytest.fixture
def listing(monkeypatch):
    siblings = [SimpleNamespace(rfilename=name) for name in FILES]
    info, metadata = SimpleNamespace(siblings=siblings), SimpleNamespace(size=1_000_000)
    monkeypatch.setattr(huggingface_hub, "model_info", lambda name, timeout: info)
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", lambda url: metadata)
    return siblings


def test_under_xet_progress_only_grows_and_is_heard_in_the_caller_s_thread(listing, monkeypatch):
    fetched, heard = [], []

    def through_xet(name, file, tqdm_class):
        fetched.append(file)
        options = {"total": 1_000_000, "log_level": 30, "tqdm_class": tqdm_class}
        with XetDownloadProgressReporter(reconstruction_desc=file, **options) as reporter:
            for received, written in [(600_000, 0), (700_000, 100_000), (800_000, 1_000_000)]:
                report = SimpleNamespace(
                    total_bytes=1_000_000,
                    total_bytes_completed=written,
                    total_transfer_bytes_completed=received,
                    total_bytes_completion_rate=1,
                    total_transfer_bytes_completion_rate=1,
                )
                reporter.update_progress(report)
                count = len(heard)
                while len(heard) < count + 2:
                    time.sleep(0.001)
        return f"folder/{file}"

    monkeypatch.setattr(hub, "_POLL_SECONDS", 0.002)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", through_xet)
    assert summ_core.model_info("someone/small").download_megabytes == 3
    summ_core.download("someone/small", lambda x: heard.append((x, threading.current_thread())))
    shares, threads = zip(*heard, strict=True)
    assert fetched == ["config.json", "tokenizer.json", "model.safetensors"]
    assert set(threads) == {threading.current_thread()}
    assert list(shares) == sorted(shares)
    assert {round(3 * x, 1) for x in shares} >= {0.6, 0.7, 1, 1.6, 2.7, 3}


def failure(kind, status):
    error = kind.__new__(kind)
    error.args, error.response = ("two\nlines",), SimpleNamespace(status_code=status)
    return error


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (failure(errors.RepositoryNotFoundError, 401), "no such model"),
        (failure(errors.GatedRepoError, 401), "gated; accept its terms"),
        (errors.OfflineModeIsEnabled("two\nlines"), "cannot be reached"),
    ],
)
def test_a_name_that_cannot_be_had_gets_one_line(error, cause, monkeypatch, summscope):
    def fail(*arguments, **options):
        raise error

    monkeypatch.setattr(huggingface_hub, "model_info", fail)
    line, out, remarks = summscope("summarize", "-m", "someone/small", stdin="A ferry sank.")
    assert (cause in line, "\n" in line, out, remarks) == (True, False, "", "")


def test_a_model_with_only_pickled_weights_is_not_downloaded(listing):
    del listing[1]
    with pytest.raises(SummscopeError, match="safetensors"):
        summ_core.download("someone/small")


def test_a_mistyped_folder_is_not_looked_for_on_the_hub(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs").mkdir()
    for name in ("runs/mine", "./other/mine", "gpt2"):
        with pytest.raises(SummscopeError, match="Unknown model"):
            summ_core.load(name)


@pytest.mark.slow
def test_our_own_models_never_wait_for_transformers_to_load():
    program = (
        "import sys; sys.modules.update(transformers=None, huggingface_hub=None, tokenizers=None)\n"
        "import summ_core; m = summ_core.load('seass')\n"
        "m.attribute(m.explain('A ferry sank in the bay on Monday.'), 'occlusion')\n"
        "summ_core.load().explain('A ferry sank in the bay on Monday.')"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
