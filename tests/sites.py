"""A host for a built site, and the steps that its browser tests share."""

import json
import random
import shutil
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

PATIENCE = 90_000  # milliseconds
PHONE, PROJECTOR = {"width": 390, "height": 844}, {"width": 1024, "height": 768}
LAPTOP = {"width": 1440, "height": 900}
_SETTLED = """() => {
    const shown = (selector) => [...document.querySelectorAll(selector)].some((part) => !part.closest("[hidden]"));
    return shown("main") && (shown(".error:not(.stale)") || !shown(".stale, .coming"));
}"""  # noqa: E501


class _Files(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.server.hold and self.path.endswith(".wasm"):
            self.server.hold.wait(PATIENCE / 1000)
            self.send_error(404)
        else:
            super().do_GET()

    def copyfile(self, source, output):
        cut = self.server.cut and self.path.endswith(self.server.cut)
        output.write(source.read(1000 if cut else -1))

    def log_message(self, *_):
        pass


@contextmanager
def hosted(root):
    """A server with the `url` of its `folder`, in which a site is yet to be built."""
    if not shutil.which("npm"):
        pytest.skip("npm is not on PATH")
    (root / "my course").mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Files, directory=root)) as server:
        server.asked, server.folder = [], root / "my course" / "ai"
        server.hold = None  # or an event, until which Python is held back, to be refused then
        server.cut = None  # or the end of the name of a file that breaks off
        server.handle_error = lambda *_: None  # a page may be closed during a download
        server.url = f"http://127.0.0.1:{server.server_port}/my%20course/ai/"
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@contextmanager
def visitor(browser, server, screen=LAPTOP):
    """A new profile. Its `faults` are script errors, and requests for anything but the site."""
    context = browser.new_context(viewport=screen)
    context.set_default_timeout(PATIENCE)
    context.faults = faults = []
    own = server.url, "data:", "blob:", "about:"
    context.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.on("console", lambda said: said.type == "error" and faults.append(said.text))
    yield context
    context.close()


def link(work, version=1):
    packed = urlsafe_b64encode(zlib.compress(json.dumps(work).encode())).decode().rstrip("=")
    return f"#{version}.{packed}"


def unpacked(hash):
    return json.loads(zlib.decompress(urlsafe_b64decode(hash[3:] + "===")))


def go(tab, hash):
    """Put a link into the address of a page that is on the site, and wait until it is read."""
    tab.wait_for_selector("body[aria-busy=false]")
    tab.evaluate(
        """hash => new Promise(done => {
            addEventListener("hashchange", done, { once: true });
            location.hash = hash;
        })""",
        hash,
    )
    tab.wait_for_selector("body[aria-busy=false]")
    return tab


def visit(tab, **work):
    return settled(go(tab, link(work | {"visit": random.random()})))


def settled(tab):
    """Wait until all that is on show is up to date, or there is an error."""
    tab.wait_for_function(_SETTLED)
    return tab


def enter(tab, field, text):
    tab.fill(f"[name={field}]", text)
    tab.press(f"[name={field}]", "Control+Enter" if "\n" in text else "Enter")
    return settled(tab)


def replay(tab):
    return tab.frame_locator("main:not([hidden]) iframe:last-child")


def copied(tab):
    """The end of the link that "Copy link" gives."""
    tab.click("#share")
    return "#" + tab.input_value("#notice input").partition("#")[2]
