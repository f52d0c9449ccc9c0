"""Playing, analysing and reviewing on the page."""

import json
import random
import re
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

ROOT = Path(__file__).parents[3]
GAMES = ["konane", "connect4", "oware", "awari", "bohnenspiel", "bohnenspiel-mcgill", "kalah"]
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
# Drawing takes most of the time.
SMALL = {"width": 600, "height": 620}
GUEST = "<img src=x>"
PEOPLE = "first=person&second=person"


def plies(page):
    return page.locator("#plies button")


# Once it is a person's turn: the middle of each thing to press, or nothing if the game is over.
TARGETS = """(plies) => {
    const { state } = document.body.dataset;
    if (document.querySelectorAll("#plies button").length < plies) return false;
    if (state !== "waiting") return state === "over" && { points: [] };
    const finishing = document.querySelectorAll("#board [data-move], #loose [data-move]");
    const targets = finishing.length ? finishing : document.querySelectorAll(".spot[role]");
    const boxes = [...targets].map((target) => target.getBoundingClientRect());
    return {
        points: boxes.map((box) => [box.x + box.width / 2, box.y + box.height / 2]),
        plies: document.querySelectorAll("#plies button").length + (finishing.length ? 1 : 0),
    };
}"""


def play_out(page, press):
    choose, found, last = random.Random(1).choice, {"plies": 0}, None
    page.select_option("#movetime", "100")
    page.evaluate("scrollTo(0, 0)")
    while (found := page.wait_for_function(TARGETS, arg=found["plies"]).json_value())["points"]:
        point = choose(found["points"])
        if point == last:
            # Two quick taps on one spot would be a double tap, which moves once.
            page.wait_for_timeout(500)
        press(*(last := point))
    expect(page.locator("#status")).to_have_text(re.compile("wins|drawn"))


@pytest.mark.parametrize("game", GAMES)
def test_a_game_is_clicked_to_its_end_reviewed_analysed_and_saved(visit, binaries, game):
    page = visit("game=konane&second=level6", viewport=SMALL)
    page.click("#new")
    page.check(f"#families [value={game}]")
    page.click("#new-dialog .primary")
    expect(page).to_have_url(re.compile(f"game={game}"))
    page.click("#rules")
    assert page.locator("#rules-dialog li:visible").count() >= 4
    page.keyboard.press("Escape")
    play_out(page, page.mouse.click)
    expect(page.locator("#review-summary")).to_contain_text("blunder")
    expect(page.locator("#review-summary")).not_to_contain_text("firming up")
    page.click("#to-start")
    page.check("#analysis")
    expect(page.locator("#choices .score").last).not_to_be_empty()
    with page.expect_download() as saving:
        page.click("#save")
    command = [binaries / "sowstone-referee", "replay", saving.value.path()]
    replay = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert replay.count(" plays ") == plies(page).count()


def test_a_phone_plays_second_by_touch_and_needs_no_scrolling_sideways(visit):
    for game in ["konane:4x4", "connect4:5x4", "kalah:6x3"]:
        page = visit(f"game={game}&first=greedy&second=person", **PHONE)
        expect(page.locator("#status")).to_contain_text("Your move")
        play_out(page, page.touchscreen.tap)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]


def test_the_keys_alone_make_a_jump_and_undo_it(visit):
    page = visit(f"game=konane&{PEOPLE}&line=d5+e5", reduced_motion="no-preference")
    page.focus("#board [tabindex='0']")
    for key in ["ArrowDown", "ArrowDown", "Enter", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#status")).to_have_text("Black played d3d5. White to move.")
    expect(page.locator("#board .pebble")).to_have_count(61)
    expect(page.locator("#board [tabindex='0']")).to_be_focused()
    page.keyboard.press("u")
    expect(page.locator("#board .pebble")).to_have_count(62)


def test_sowing_is_acted_out_and_an_illegal_click_is_explained(visit):
    page = visit(f"game=oware&{PEOPLE}", reduced_motion="no-preference")
    page.click("#board [data-move=C]")
    page.wait_for_selector("body[data-state=moving]")
    page.wait_for_selector("body[data-state=waiting]")
    assert " ".join(page.locator("#board .count").all_text_contents()[:8]) == "4 4 0 5 5 5 5 4"
    page.click("#board [data-place='0']")
    expect(page.locator("#notice")).to_have_text("Not A: the pit is the other side's.")


def test_a_record_is_replayed_and_reviewed(visit):
    record = ROOT / "tests/data/record-format-1.jsonl"
    moves = json.loads(record.read_text().splitlines()[2])["moves"]
    page = visit()
    page.set_input_files("#file", record)
    page.select_option("#stories", index=1)
    expect(plies(page)).to_have_count(len(moves))
    for number, move in enumerate(moves, 1):
        page.click("#forward")
        expect(page.locator("#plies [aria-current]")).to_contain_text(f"{number}{move}")
    expect(page.locator("#status")).to_contain_text("North wins")
    expect(page.locator("#review-summary")).to_contain_text("North: ")
    page.select_option("#stories", index=2)
    expect(plies(page)).to_have_count(4)
    page.click("#to-end")
    expect(page.locator("#status")).to_contain_text("Forfeit: buggy exited")


def test_a_mistake_is_marked_and_the_better_move_can_be_tried(visit):
    page = visit(f"game=connect4:9x7&{PEOPLE}&line=5+1+5+1+4+1+9+1")
    page.click("#mistakes button:has-text('7. Red played 9')")
    expect(page.locator("#status")).to_have_text("Red went on with 9, but 1 was better.")
    expect(page.locator("#graph .blunder").first).to_be_visible()
    expect(page.locator("#board .hint")).to_be_visible()
    page.click("#board [data-move='1']")
    expect(plies(page)).to_have_count(7)
    page.click("#trunk")
    expect(plies(page)).to_have_count(8)


def test_a_link_restores_the_game_with_its_history_in_another_tab(visit):
    page = visit()
    page.set_input_files("#file", ROOT / "tests/data/sample.ogn")
    plies(page).nth(10).click()
    expect(page).to_have_url(re.compile("at=11"))
    other = visit(page.url.split("#")[1])
    other.click("#board [data-move=e]")
    expect(other.locator("#status")).to_contain_text("the position has come up twice")
    expect(page.locator("#status")).to_have_text("South played E. North to move.")


def test_hints_stay_on_and_analysis_marks_what_is_proven(visit):
    page = visit(f"game=connect4:9x7&{PEOPLE}&line=15151")
    page.check("#hints")
    expect(page.locator("#hint")).to_have_text("Hint: 1")
    page.click("#board [data-move='9']")
    expect(plies(page)).to_have_count(6)
    expect(page.locator("#hint")).to_have_text("Hint: 1")
    page.check("#analysis")
    expect(page.locator("#choices .proven[data-move='1']")).to_contain_text("win in 1")
    for counter in ["depth", "nodes", "evals", "cutoffs", "branching", "principal"]:
        expect(page.locator(f"#{counter}")).to_have_text(re.compile(r"^\d"))


def test_a_position_is_pasted_and_edited(visit):
    page = visit(f"game=oware&{PEOPLE}")
    page.click("#paste")
    page.fill("#pasted", "20-0-0-0-0-0-4-4-4-4-4-4-2-2-S")
    page.click("#paste-dialog .primary")
    expect(page.locator("#choices button")).to_have_count(1)
    page.click("#edit")
    page.fill("#editor-seeds input >> nth=1", "1")
    expect(page.locator("#editor-verdict")).to_contain_text("hold 49 seeds")
    page.fill("#editor-seeds input >> nth=0", "19")
    page.click("#editor-done")
    expect(page).to_have_url(re.compile("19-1-0-0-0-0-4"))
    page = visit(f"game=connect4&{PEOPLE}")
    page.click("#edit")
    page.click("#board [aria-label='column 4, row 1, empty']")
    page.click("#editor-done")
    expect(page).to_have_url(re.compile("3x3\\+o"))


@pytest.mark.parametrize("url", ["server"], indirect=True)
def test_two_engines_play_and_a_guest_s_name_stays_text(visit):
    page = visit("first=level1")
    page.wait_for_selector("body[data-state=over]")
    assert page.locator("#seat-second option:checked").text_content() == GUEST
    assert plies(page).count() >= 5


def test_no_game_is_lost_by_an_undo_or_a_new_game(visit):
    page = visit(f"game=connect4&{PEOPLE}&line=44445")
    page.click("#board [data-move='7']")
    for shown in ["5", "4"]:
        page.wait_for_selector("body[data-state=waiting] #plies button >> nth=5")
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#status")).to_contain_text(f"played {shown}.")
    page.click("#undo")
    expect(plies(page)).to_have_count(3)
    page.click("#trunk")
    expect(plies(page)).to_have_count(6)
    page.click("#new")
    page.click("#new-dialog .primary")
    expect(plies(page)).to_have_count(0)
    page.go_back()
    expect(plies(page)).to_have_count(6)


def test_a_long_name_pushes_no_column_of_a_report_out_of_view(browser, binaries, tmp_path):
    referee, record, report = binaries / "sowstone-referee", tmp_path / "r", tmp_path / "r.html"
    engines = ["--engine", f"name={'long_' * 19}", "--engine", "--engine", "cmd=./missing"]
    flags = ["--games", "2", "--depth", "1", "--skip-broken", "--out", record]
    subprocess.run([referee, "match", *flags, *engines], check=True)
    subprocess.run([referee, "report", record, "--html", report], check=True)
    page = browser.new_page(viewport={"width": 1200, "height": 800})
    page.goto(report.as_uri())
    overflows = "tables => tables.map(it => it.offsetWidth > it.parentElement.clientWidth)"
    assert set(page.locator("table").evaluate_all(overflows)) == {False}
    page.close()


def test_a_game_with_added_rules_is_chosen_swapped_and_set_up(visit):
    page = visit(f"game=oware&{PEOPLE}")
    page.click("#new")
    page.get_by_label("Kalah").check()
    page.get_by_label("Pits a side").fill("7")
    page.get_by_label("Seeds in a pit").fill("7")
    page.get_by_label("Pie rule").check()
    page.get_by_role("button", name="Start", exact=True).click()
    expect(page.locator("#title")).to_have_text("Kalah, 7 pits of 7 seeds, pie rule")
    for ply, move in enumerate(["A", "swap", "g"]):
        page.click(f"#board [data-move={move}], #loose [data-move={move}]")
        expect(plies(page)).to_have_count(ply + 1)
    expect(page.locator("#seat-first")).to_contain_text("North")
    expect(page.locator("#status")).to_have_text("North played g. South to move.")
    page.click("#rules")
    expect(page.locator("#rules-dialog li:visible", has_text="change sides")).to_have_count(1)
    page.keyboard.press("Escape")
    page.click("#edit")
    expect(page.locator("#editor-seeds input")).to_have_count(16)
    expect(page.locator("#editor-verdict")).to_contain_text("-S-passed")
