"""What `summscope app` runs: Streamlit's server, while a thread prepares the first pages."""

import gc
import logging
import sys
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any

_APP = Path(__file__).resolve().parent


def prepare() -> None:
    """Warm up the app by importing and computing what a newcomer's first pages need, in order."""
    import_module("torch")
    from app.computing import jobs
    from app.examples import OFFERED
    from app.models import counterpart_of
    from app.visitor.work import Work
    from summ_core import SummscopeError, rouge

    def run(job: jobs.Job[Any]) -> Any:
        return jobs.shared(job.key, partial(job.compute, lambda share: None))

    with suppress(SummscopeError):  # the page that needs it will say why
        work = Work()
        work.texts.show(OFFERED[0])
        for model in (work.model, counterpart_of(work.model)):
            summary = run(jobs.summarizing(model, work.article))
            run(jobs.checking(work.article, summary.text))
        rouge(summary.text, work.reference)  # for its imports
        for column in (work.column, *work.columns):
            run(jobs.explaining(column.model, work.article))
        for page in ("check", "inspect", "compare"):
            import_module(f"app.views.{page}")
        import_module("app.studies").weakness_of(work.columns[0].model)  # it reads the studies
        for column in (work.column, *work.columns):  # a link to any other page opens on this text
            run(jobs.explaining(column.model, Work().article))
    gc.freeze()  # Streamlit collects after each run of a page, and would go through all of torch


def main() -> None:
    sys.path[0] = str(_APP.parent)
    gc.set_threshold(100_000)
    # The server gives up the interpreter at each read and write, and by default would then wait
    # 5 ms for a thread that is busy importing or decoding.
    sys.setswitchinterval(0.0003)
    from streamlit.web import cli

    for name in ("scriptrunner_utils.script_run_context", "caching.cache_data_api"):
        logger = logging.getLogger(f"streamlit.runtime.{name}")
        logger.addFilter(lambda record: record.threadName != "prepare")  # it has no visitor
    Thread(target=prepare, name="prepare", daemon=True).start()
    cli.main(["run", str(_APP / "main.py"), *sys.argv[1:]], prog_name="streamlit")


if __name__ == "__main__":
    main()
