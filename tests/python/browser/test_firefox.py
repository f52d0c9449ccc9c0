"""The static site in Firefox, if that and `geckodriver` are on the PATH."""

import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.support.ui import WebDriverWait

FIREFOX = shutil.which("firefox") or shutil.which("firefox-esr")
DRIVER = shutil.which("geckodriver")
GAMES = ["konane", "connect4", "oware", "awari", "bohnenspiel", "bohnenspiel-mcgill", "kalah"]

pytestmark = pytest.mark.skipif(not (FIREFOX and DRIVER), reason="no Firefox with its driver")

# Makes the person's move if it is their turn, and tells whether the game is over.
MOVE = """const { state } = document.body.dataset;
if (state === "waiting") document.querySelector("#choices button").click();
return state === "over";"""


@pytest.fixture(scope="module")
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = FIREFOX
    options.add_argument("--headless")
    options.set_preference("ui.prefersReducedMotion", 1)
    with webdriver.Firefox(options, webdriver.FirefoxService(DRIVER)) as driver:
        yield driver


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_played_reviewed_and_analysed(firefox, site_url, game):
    def text(selector):
        return firefox.find_element("css selector", selector).text

    until = WebDriverWait(firefox, 60, poll_frequency=0.1).until
    firefox.get(f"{site_url}?{game}#game={game}&second=level10&movetime=100")
    until(lambda _: firefox.execute_script(MOVE))
    until(lambda _: "blunder" in text("#review-summary"))
    until(lambda _: "firming up" not in text("#review-summary"))
    for control in ["to-start", "analysis"]:
        firefox.execute_script(f"document.getElementById('{control}').click()")
    until(lambda _: text("#depth").isdigit())
    assert text("#notice") == ""
