"""The page in headless Chromium, from `sowstone serve` and as a static site. Any console error
fails a test."""

import os
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[3]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

expect.set_options(timeout=30_000)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def server_url(sowstone):
    bot = ["name=<img src=x>", f"cmd={sys.executable}", "arg=examples/line_bot.py", "proto=line"]
    command = [sowstone, "serve", "--port=0", "--game=connect3:4x4", "--engine", *bot]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().strip()
        server.kill()


@pytest.fixture(scope="session")
def site(binaries):
    """The static site, which is built unless SOWSTONE_SITE names one that has been."""
    if built := os.environ.get("SOWSTONE_SITE"):
        return Path(built)
    subprocess.run([ROOT / "scripts/site.sh"], check=True, capture_output=True)
    return binaries.parent / "site"


@pytest.fixture(scope="session")
def site_url(site):
    """The site in a folder of a plain file server, as on GitHub Pages."""
    handler = partial(QuietHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/site/"
        server.shutdown()


@pytest.fixture(params=["server", "site"])
def url(request):
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        assert chromium, "put chromium on the PATH, or its path in CHROMIUM"
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser, url):
    """Opens a tab at a link. Nothing is animated unless a test asks for it."""
    problems = []

    def open_tab(link="", **options):
        page = browser.new_page(**{"reduced_motion": "reduce", **options})
        page.on("console", lambda said: said.type == "error" and problems.append(said.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda it: url in it.url or problems.append(f"fetched {it.url}"))
        page.goto(f"{url}#{link}")
        page.wait_for_selector("body[data-state]")
        return page

    yield open_tab
    for context in browser.contexts:
        context.close()
    assert problems == []
