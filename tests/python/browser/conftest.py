"""The page of `sowstone serve` in headless Chromium. Any console error fails a test."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[3]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def url(sowstone):
    bot = ["name=<img src=x>", f"cmd={sys.executable}", "arg=examples/line_bot.py", "proto=line"]
    command = [sowstone, "serve", "--port=0", "--game=connect3:4x4", "--engine", *bot]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().strip()
        server.kill()


@pytest.fixture(scope="module")
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert chromium, "put chromium on the PATH, or its path in CHROMIUM"
    with sync_playwright() as playwright:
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
