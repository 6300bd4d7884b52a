"""Chromium and Firefox as Debian builds them, with no network of their own.

A test module that imports `browser` runs in each. `-k chromium` or `-k firefox` picks one.
"""

import shutil

import pytest

_CHROMIUM = [
    "--disable-gpu",
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
_FIREFOX = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


def _launch(playwright, name):
    path = shutil.which(name) or shutil.which(f"{name}-esr")
    if not path:
        pytest.skip(f"{name} is not on PATH")
    if name == "chromium":
        return playwright.chromium.launch(executable_path=path, args=_CHROMIUM)
    # This channel speaks WebDriver BiDi, and so needs no patched Firefox.
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=path, firefox_user_prefs=_FIREFOX
    )


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in ("chromium", "firefox")
    ],
)
def browser(request):
    """One process has all the tests of a browser, and so starts it once for a module."""
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        launched = _launch(playwright, request.param)
        try:
            launched.new_context().close()
        except api.Error as error:
            if "unknown command" not in error.message:
                raise
            pytest.skip("this Playwright is too new for this Firefox; the dev extra pins one")
        yield launched
        launched.close()
