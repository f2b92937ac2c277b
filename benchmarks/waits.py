"""How long visitors wait for the app in Chromium, with a bare Streamlit page as the floor.

Each round starts each server afresh. The first visitor arrives the moment that it listens, and the
second when the first has left. Both have an empty browser cache, and click on as soon as a page
has finished. A third pastes a text of their own. A wait ends when the first summary or heat map, or
all of Compare's, has been painted in a window of 1440 by 900.
"""

import argparse
import os
import shutil
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from statistics import median
from subprocess import DEVNULL
from typing import NamedTuple

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from app.examples import EXAMPLES

ROOT = Path(__file__).parents[1]
START, CHART = "starting the server", "Inspect's chart, after that"
PASTES = "a pasted text's summary", "Inspect, on the pasted text"
FLOOR, OURS, OTHER = "floor", "ours", "other"

# The viewers are in shadow trees. A frame is painted before the timer that it starts.
_IS_SHOWN = """([selector, count]) => {
  const hosts = [...document.querySelectorAll("div")].filter((node) => node.shadowRoot);
  const roots = [document, ...hosts.map((host) => host.shadowRoot)];
  return roots.filter((root) => root.querySelector(selector)).length >= count;
}"""
_SAYS = """(word) => [...document.querySelectorAll("div")].some(
  (node) => node.shadowRoot?.querySelector(".summary")?.textContent.includes(word)
)"""
_PASTED = EXAMPLES["football"].text + " Tickets go on sale then."  # so no result is shared
_PAINT = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
_FINISHED = "[data-test-script-state=notRunning]"
# What shows that a page is there, and in how many viewers.
_SIGNS = {
    "Summarize": (".summary span, #Summarize", 1),
    "Inspect": (".saliency-panel .word, #Inspect", 1),
    "Compare": (".summary .word, #Compare", 3),
}


class Cost(NamedTuple):
    seconds: float
    server: float  # CPU seconds
    browser: float


def cpu_seconds(processes: list[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        with suppress(psutil.Error):  # it has just ended, and now counts among its parent's
            total += sum(process.cpu_times()[:4])
    return total


def measured(server: psutil.Process, action: Callable[[], object]) -> Cost:
    def now() -> Cost:
        browser = [x for x in psutil.Process().children(recursive=True) if x != server]
        return Cost(time.perf_counter(), cpu_seconds([server]), cpu_seconds(browser))

    before = now()
    action()
    return Cost(*(end - start for start, end in zip(before, now(), strict=True)))


@contextmanager
def started(arguments: list[str], folder: Path) -> Iterator[tuple[psutil.Process, int]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # Compiled modules are kept, as they are for a user, but not in the other checkout.
    settings = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(ROOT / ".waits_cache")}
    environment = os.environ | settings | {"STREAMLIT_SERVER_HEADLESS": "true"}
    command = [sys.executable, "-m", *arguments, str(port)]
    with psutil.Popen(command, cwd=folder, env=environment, stdout=DEVNULL) as server:
        try:
            yield server, port
        finally:
            server.kill()


def wait_for_port(server: psutil.Process, port: int) -> None:
    while server.status() != psutil.STATUS_ZOMBIE:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.02)
    sys.exit("The server stopped before it listened.")


def wait_for(page: Page, selector: str, count: int = 1) -> None:
    page.wait_for_function(_IS_SHOWN, arg=[selector, count], polling=25, timeout=90_000)
    page.evaluate(_PAINT)


def visit(
    page: Page, server: psutil.Process, port: int, is_bare: bool
) -> Iterator[tuple[str, Cost]]:
    def open_page(title: str) -> None:
        if title == "Summarize":
            page.goto(f"http://127.0.0.1:{port}", wait_until="commit")
        else:
            page.evaluate(f"document.querySelector('a[href$=\"{title.lower()}\"]').click()")
        selector, count = _SIGNS[title]
        wait_for(page, selector, 1 if is_bare else count)

    def see_chart() -> None:
        wait_for(page, _FINISHED)
        page.get_by_role("heading", name="Charts").evaluate("heading => heading.scrollIntoView()")
        wait_for(page, ".js-plotly-plot .main-svg")

    for title in _SIGNS:
        name = "the first page" if title == "Summarize" else title
        yield name, measured(server, partial(open_page, title))
        if title == "Inspect":
            yield CHART, Cost(0, 0, 0) if is_bare else measured(server, see_chart)
        wait_for(page, _FINISHED)


def paste(page: Page, server: psutil.Process, port: int) -> Iterator[tuple[str, Cost]]:
    def send() -> None:
        page.keyboard.press("Control+Enter")
        page.wait_for_function(_SAYS, arg="Rovers", polling=25, timeout=90_000)
        page.evaluate(_PAINT)

    def inspect() -> None:
        page.evaluate("document.querySelector('a[href$=\"inspect\"]').click()")
        wait_for(page, *_SIGNS["Inspect"])

    page.goto(f"http://127.0.0.1:{port}")
    wait_for(page, *_SIGNS["Summarize"])
    wait_for(page, _FINISHED)
    page.get_by_role("textbox", name="Article").fill(_PASTED)
    yield PASTES[0], measured(server, send)
    wait_for(page, _FINISHED)
    yield PASTES[1], measured(server, inspect)


def one_round(browser: Browser, folder: Path | None) -> dict[str, Cost]:
    """Time each wait once, for the app in `folder`, or for the bare app if that is None."""
    bare = "streamlit run benchmarks/bare_app.py --browser.gatherUsageStats false"
    bare += " --server.address 127.0.0.1 --server.fileWatcherType none --server.port"
    command = "summ_core app --port" if folder else bare
    with started(command.split(), folder or ROOT) as (server, port):
        costs = {START: measured(server, partial(wait_for_port, server, port))}
        for visitor in ("first", "second"):
            with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
                for name, cost in visit(context.new_page(), server, port, folder is None):
                    costs[f"{name}, {visitor} visitor"] = cost
        with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
            none = dict.fromkeys(PASTES, Cost(0, 0, 0))
            costs.update(paste(context.new_page(), server, port) if folder else none)
    return costs


def print_table(rounds: dict[str, list[dict[str, Cost]]]) -> None:
    print("Medians in seconds; in brackets, CPU seconds of the server + the browser")
    columns = ["wait", *rounds, *["times shorter, less the floor (in CPU)"] * (OTHER in rounds)]
    print(f"| {' | '.join(columns)} |\n|{' --- |' * len(columns)}")
    for wait in rounds[OURS][0]:
        costs = {
            name: Cost(*map(median, zip(*(costs[wait] for costs in its), strict=True)))
            for name, its in rounds.items()
        }
        cells = [f"{x.seconds:.2f} ({x.server:.2f} + {x.browser:.2f})" for x in costs.values()]
        if OTHER in costs:
            clock = {name: cost.seconds for name, cost in costs.items()}
            cpu = {name: cost.server + cost.browser for name, cost in costs.items()}
            cells.append(f"{_gain(clock)} ({_gain(cpu)})")
        print(f"| {wait} | {' | '.join(cells)} |")


def _gain(seconds: dict[str, float]) -> str:
    ours, other = (seconds[name] - seconds[FLOOR] for name in (OURS, OTHER))
    return f"{other / ours:.1f}" if ours > 0 else "at the floor"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--against", type=Path, help="another checkout, to run in turn with this")
    options = parser.parse_args()

    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if not chromium:
        sys.exit("This needs Chromium: install it, or set CHROMIUM to the path of Chrome.")
    folders = {FLOOR: None, OURS: ROOT} | ({OTHER: options.against} if options.against else {})
    rounds: dict[str, list[dict[str, Cost]]] = {name: [] for name in folders}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        for _ in range(options.rounds):
            for name, folder in folders.items():
                rounds[name].append(one_round(browser, folder))
    print_table(rounds)


if __name__ == "__main__":
    main()
