"""What only the static site has: its download, its workers and its build of the engine."""

import os
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[3]


@pytest.fixture
def url(site_url):
    return site_url


def test_a_first_move_and_its_answer_need_a_small_download(browser, url, site):
    page, loaded = browser.new_page(), set()
    page.context.route("**/*.network.gzip", lambda route: route.abort())
    page.context.on("response", lambda it: loaded.add(it.url.removeprefix(url) or "index.html"))
    page.goto(url)
    page.click("#choices button >> nth=0")
    expect(page.locator("#plies button")).to_have_count(2)
    assert "konane.wasm.gzip" in loaded
    assert sum((site / name).stat().st_size for name in loaded) < 1_500_000
    page.check("#analysis")
    expect(page.locator("#notice")).to_contain_text("konane-8x8.network could not be loaded")
    page.context.unroute_all()
    page.check("#hints")
    expect(page.locator("#hint")).to_contain_text("Hint")
    page.close()


def test_the_page_answers_while_the_engine_thinks(visit):
    page = visit("game=oware&first=person&second=person&analysis=on")
    expect(page.locator("#depth")).not_to_have_text("–")
    page.click("#choices [data-move=C]")
    # The analysis would go on for 25 s.
    expect(page.locator("#plies button")).to_have_count(1, timeout=10_000)
    expect(page.locator("#choices [data-move=a] .score")).not_to_be_empty(timeout=10_000)


@pytest.mark.parametrize("game", ["oware", "connect4:6x5", "konane"])
def test_the_engine_searches_the_nodes_of_the_native_one(site, sowstone, game):
    def nodes(program):
        command, env = [program, "bench", "--game", game], os.environ | {"SITE": str(site)}
        return subprocess.check_output(command, env=env, text=True).splitlines()[-1].split()[0]

    assert nodes(ROOT / "scripts/site-bench.mjs") == nodes(sowstone)
