"""Makes the README's animation from the running app.

python -m benchmarks.tour
"""

import os
import shutil
import sys
from collections.abc import Iterator
from io import BytesIO

from PIL import Image, ImageDraw
from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks.waits import ROOT, started, wait_for_port

TOUR = ROOT / "docs" / "tour.gif"

_WINDOW, _SIZE = (1366, 768), (1024, 576)
_COLOURS = 255
_STEPS = 4
_ARROW = ((0, 0), (0, 24), (6, 19), (11, 29), (15, 27), (10, 17), (18, 17))

Frame = tuple[Image.Image, float]  # with its seconds


def picture(page: Page, pointed: Locator | None = None) -> Image.Image:
    """Take a screenshot and draw the pointer in, since a screenshot lacks it."""
    if pointed:
        pointed.hover()
    for _ in range(2):  # a pinned word asks the server for its saliency
        page.wait_for_selector("[data-test-script-state=notRunning]")
        page.wait_for_timeout(1000)
    image = Image.open(BytesIO(page.screenshot())).convert("RGB")
    if pointed and (box := pointed.bounding_box()):
        x, y = box["x"] + box["width"] / 2, box["y"] + 0.8 * box["height"]
        ImageDraw.Draw(image).polygon([(x + a, y + b) for a, b in _ARROW], "black", "white", 2)
    return image.resize(_SIZE, Image.Resampling.LANCZOS)


def frames(page: Page) -> Iterator[Frame]:
    wrong = page.locator(".second-summary .at-fault").first
    wrong.wait_for()
    yield picture(page), 3
    yield picture(page, wrong), 2.5
    why = page.locator(".st-key-marked-second .finding .why").first
    yield picture(page, why), 1.5
    why.click()
    forward = page.get_by_role("button", name="Go on")
    forward.wait_for()
    yield picture(page), 3
    for step in range(1, _STEPS + 1):
        forward.click()
        yield picture(page, forward), 2.5 if step == _STEPS else 0.9


def main() -> None:
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    if not chromium:
        sys.exit("This needs Chromium: install it, or set CHROMIUM to the path of Chrome.")
    with started(["summ_core", "app", "--port"], ROOT) as (server, port), sync_playwright() as tool:
        wait_for_port(server, port)
        browser = tool.chromium.launch(executable_path=chromium, args=["--disable-lcd-text"])
        page = browser.new_page(
            viewport={"width": _WINDOW[0], "height": _WINDOW[1]}, reduced_motion="reduce"
        )
        page.set_default_timeout(120_000)
        page.goto(f"http://127.0.0.1:{port}")
        images, seconds = zip(*frames(page), strict=True)

    # With one palette for all, a frame stores only what differs from the one before.
    width, height = _SIZE
    tops = range(0, height * len(images), height)
    sheet = Image.new("RGB", (width, height * len(images)))
    for top, image in zip(tops, images, strict=True):
        sheet.paste(image, (0, top))
    sheet = sheet.quantize(_COLOURS)
    first, *rest = (sheet.crop((0, top, width, top + height)) for top in tops)
    durations = [round(1000 * x) for x in seconds]
    first.save(TOUR, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
    print(f"Wrote {len(images)} frames, {TOUR.stat().st_size // 1000} kB, to {TOUR}.")


if __name__ == "__main__":
    main()
