"""Put a step of the textbook trace into README.md, and a picture of its replay in docs/replay.png.

Run `python docs/make_readme.py`. The picture needs the `test` extra, and `chromium` on PATH.
"""

import re
import shutil
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from logicagent import run
from logicagent.render import html
from logicagent.render.blocks import text
from logicagent.render.trace import layout

ROOT = Path(__file__).resolve().parents[1]
STEP = 7  # where the wumpus and a pit are both found
MARKED = re.compile(r"(?s)(?<=<!-- trace -->).*?(?=<!-- /trace -->)")


def excerpt() -> str:
    """What stands between the markers. The tests run it, as they do every example."""
    blocks = text(layout.episode(run("wumpus"))).split("\n\n")
    block = next(block for block in blocks if block.startswith(f"Step {STEP} "))
    step = re.split(r"\nSteps? ", block)[0].rstrip()  # without the walk that follows
    return f"\n```console\n$ logicagent run wumpus\n...\n{step}\n...\n```\n"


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


def main() -> None:
    readme = ROOT / "README.md"
    changed, found = MARKED.subn(lambda _: excerpt(), readme.read_text(encoding="utf-8"))
    if not found:
        sys.exit("README.md has no <!-- trace --> and <!-- /trace -->")
    picture().save(ROOT / "docs" / "replay.png", optimize=True)
    readme.write_text(changed, encoding="utf-8")


if __name__ == "__main__":
    main()
