"""Take the picture of the replay for the README: `python docs/make_readme.py`.

It needs the `test` extra, and `chromium` on PATH.
"""

import shutil
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from logicagent import run
from logicagent.render import html

ROOT = Path(__file__).resolve().parents[1]
STEP = 7  # where the wumpus and a pit are both found


def picture() -> Image.Image:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on PATH")
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        replay = Path(folder, "replay.html")
        replay.write_text(html.page(run("wumpus")), encoding="utf-8")
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1280, "height": 680})
        page.goto(f"{replay.as_uri()}#{STEP}")
        page.wait_for_selector(".cell")
        screen = Image.open(BytesIO(page.screenshot()))
    return screen.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)


if __name__ == "__main__":
    picture().save(ROOT / "docs" / "replay.png", optimize=True)
