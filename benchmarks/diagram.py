"""How many frames a second the diagram holds in Chromium, with no GPU, on a text of 400 words.

It is in the offline page, so the four panels follow each step as they do in Inspect. A step takes
a third of a second to settle, and the arrow key is pressed that often, so something always moves.
The browser's CPU time for a step and for a frame of its movement does not depend on what else the
machine is doing, and gives the rate that one free core would hold.
"""

import argparse
import os
import shutil
import sys
from statistics import quantiles

import psutil
from playwright.sync_api import Locator, Request, sync_playwright

import summ_core
from app.examples import EXAMPLES
from benchmarks.waits import cpu_seconds

TEXT = " ".join(EXAMPLES["flood"].text.split(" ")[:400])
_STEPS_A_SECOND, _STEPS, _FRAMES = 3, 9, 10
_HELPERS = """
  const frame = () => new Promise(requestAnimationFrame);
  const slider = diagram.querySelector("input");
  const key = () => (slider.value === slider.max ? "Home" : "ArrowRight");
  const step = () => diagram.dispatchEvent(new KeyboardEvent("keydown", { key: key() }));
"""
_PLAY = f"""async (diagram, seconds) => {{{_HELPERS}
  const times = [await frame()];
  for (let due = 0; times.at(-1) < times[0] + 1000 * seconds; times.push(await frame())) {{
    if (times.at(-1) < due) continue;
    due = times.at(-1) + 1000 / {_STEPS_A_SECOND};
    step();
  }}
  return times.slice(1).map((time, i) => time - times[i]);
}}"""
# Each step's movement is drawn in so many frames, however long they take.
_BY_HAND = f"""async (diagram, frames) => {{{_HELPERS}
  for (let i = 0; i < {_STEPS}; i++) {{
    step();
    const moves = diagram.getAnimations({{ subtree: true }});
    for (let k = 0; k < frames; k++) {{
      for (const move of moves) move.pause(), (move.currentTime = (333 * k) / frames);
      await frame();
    }}
    for (const move of moves) move.finish();
    await frame();
  }}
}}"""


def cpu_of_a_step(diagram: Locator, frames: int) -> float:
    """Measure CPU time in milliseconds, over all of the browser's processes."""
    diagram.locator(".drawing").press("Home")
    processes = psutil.Process().children(recursive=True)
    before = cpu_seconds(processes)
    diagram.evaluate(_BY_HAND, frames)
    return 1000 * (cpu_seconds(processes) - before) / _STEPS


def figures_of(diagram: Locator, seconds: float) -> list[float]:
    requests: list[Request] = []
    diagram.page.on("request", lambda request: requests.append(request))
    gaps = diagram.evaluate(_PLAY, seconds)
    step = cpu_of_a_step(diagram, 0)
    frame = (cpu_of_a_step(diagram, _FRAMES) - step) / _FRAMES
    on_one_core = _STEPS_A_SECOND + (1000 - _STEPS_A_SECOND * step) / frame
    rate, slowest = 1000 * len(gaps) / sum(gaps), quantiles(gaps, n=20)[-1]
    return [rate, slowest, step, frame, on_one_core, len(requests)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=["article", "writer", "C10101-gate"])
    parser.add_argument("--seconds", type=float, default=6)
    options = parser.parse_args()
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if not chromium:
        sys.exit("This needs Chromium: install it, or set CHROMIUM to the path of Chrome.")

    names = ["frames a second", "slowest 5%, ms", "CPU a step, ms", "CPU a frame, ms"]
    names += ["frames a second from those", "requests"]
    print(f"| model | {' | '.join(names)} |\n|{' --- |' * (1 + len(names))}")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
        for name in options.models:
            with browser.new_page(viewport={"width": 1366, "height": 768}) as page:
                page.set_content(summ_core.load(name).explain(TEXT).to_html())
                figures = figures_of(page.locator(".diagram"), options.seconds)
            print(f"| `{name}` | {' | '.join(f'{x:.0f}' for x in figures)} |")


if __name__ == "__main__":
    main()
