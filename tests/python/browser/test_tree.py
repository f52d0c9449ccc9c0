"""The page keeps its tree of moves, its seats and its opened file apart, and loses none of them."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

RECORD = Path(__file__).parents[2] / "data/record-format-1.jsonl"
PEOPLE = "first=person&second=person"


def at(page, ply):
    expect(page.locator("#plies [aria-current] small")).to_have_text(str(ply))
    expect(page.locator("body")).not_to_have_attribute("data-state", "moving")


def play(page, moves, after):
    for ply, move in enumerate(moves, after + 1):
        page.click(f"#choices [data-move='{move}']")
        at(page, ply)


def listed(page, count):
    expect(page.locator("#plies button")).to_have_count(count)


def press(page, button, ply):
    page.click(button)
    at(page, ply)


def record_of(tmp_path, *games):
    """A record of Connect Four games, each given by its number, its moves and its result."""
    header, sample = map(json.loads, RECORD.read_text().splitlines()[:2])
    common = {"game": "connect4:7x6", "p1": "one", "p2": "two", "opening_plies": 0, "stats": []}
    lines = [sample | common | {"id": id, "moves": list(moves)} | more for id, moves, more in games]
    (tmp_path / "r").write_text("".join(json.dumps(it) + "\n" for it in [header, *lines]))
    return tmp_path / "r"


@pytest.fixture
def opened(visit, tmp_path):
    page, forfeit = visit(), {"result": "p2win", "reason": "time", "detail": "one was late"}
    games = [(3, "4494", {}), (2, "4434", forfeit), (1, "4343434", {"result": "p1win"})]
    page.set_input_files("#file", record_of(tmp_path, *games))
    listed(page, 7)
    return page


def test_back_to_the_game_leads_to_the_game_as_it_went_on_after_an_undo(visit):
    page = visit(f"game=connect4&{PEOPLE}&line=4343434")
    press(page, "#undo", 6)
    press(page, "#undo", 5)
    play(page, "4561", 5)
    press(page, "#back", 8)
    press(page, "#back", 7)
    play(page, "7", 7)
    press(page, "#trunk", 9)
    expect(page.locator("#lines button")).to_have_text([re.compile(r"6.\s3"), re.compile(r"8.\s7")])
    page.reload()
    press(page, "#lines button >> nth=0", 6)
    listed(page, 7)


def test_seats_stay_as_chosen_on_the_way_back_to_the_game(visit):
    page = visit("game=connect4&first=person&second=level1&line=444&at=2")
    play(page, "1", 2)
    page.select_option("#seat-second select", "person")
    press(page, "#trunk", 3)
    expect(page.locator("#status")).to_have_text("Red played 4. Yellow to move.")


def test_a_move_after_a_forfeit_is_a_side_line_and_the_file_stays(opened):
    page = opened
    expect(page.locator("#stories option").first).to_have_text("1. one against two: 1-0")
    page.select_option("#stories", index=1)
    listed(page, 4)
    press(page, "#to-end", 4)
    play(page, "1", 4)

    def set_up():
        page.click("#edit")
        page.click("#editor-done")
        listed(page, 0)

    def leave_and_go_back():
        page.click("#new")
        page.click("#new-dialog .primary")
        listed(page, 0)
        page.go_back()

    for detour in [page.reload, leave_and_go_back, set_up]:
        detour()
        press(page, "#trunk", 4)
        expect(page.locator("#status")).to_have_text("Forfeit: one was late")
        expect(page.locator("#stories")).to_have_value("2. one against two: 0-1")
        expect(page.locator("#seat-first option:checked")).to_have_text("one")
        play(page, "1", 4)


def test_a_side_line_is_saved_under_no_name(opened):
    def saved():
        with opened.expect_download() as saving:
            opened.click("#save")
        game = json.loads(saving.value.path().read_text().splitlines()[1])
        return game["p1"], game["result"]

    press(opened, "#plies button >> nth=5", 6)
    play(opened, "1", 6)
    assert saved() == ("one", "p1win")
    play(opened, "3", 7)
    assert saved() == ("Red", "p2win")


def test_a_game_with_an_illegal_move_is_shown_as_far_as_it_is_legal(opened):
    opened.select_option("#stories", index=2)
    listed(opened, 2)
    expect(opened.locator("#notice")).to_contain_text("'9'")


def test_an_arrow_picks_a_column_while_the_engine_thinks(visit):
    page = visit("game=connect4:9x7&first=person&second=mcts")
    page.focus("#board [data-move='5']")
    page.keyboard.press("Enter")
    page.wait_for_selector("body[data-state=thinking]")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#board [data-move='4']")).to_be_focused()
    at(page, 2)


def test_paused_engines_stay_paused_at_their_speed(visit):
    page = visit("game=oware&first=level1&second=level1")
    page.select_option("#movetime", "100")
    page.click("#pause")
    expect(page).to_have_url(re.compile("paused"))
    page.reload()
    expect(page.locator("#pause")).to_have_text("Go on")
    expect(page.locator("#movetime")).to_have_value("100")


@pytest.mark.parametrize("url", ["server"], indirect=True)
def test_a_bot_that_does_not_fit_is_named_and_comes_back(visit):
    page = visit("game=oware&second=engine:<img src=x>")
    expect(page.locator("#notice")).to_contain_text("<img src=x> does not play this game")
    page.click("#new")
    page.get_by_label("Connect Four").check()
    for label, number in [("In a row", "3"), ("Columns", "4"), ("Rows", "4")]:
        page.get_by_label(label, exact=True).fill(number)
    page.click("#new-dialog .primary")
    expect(page.locator("#seat-second option:checked")).to_have_text("<img src=x>")


def test_the_keys_reach_every_stone_and_let_go_of_it(visit):
    page, reached = visit(f"game=konane&{PEOPLE}&line=e4+e3+e6e4+e1e3+e8e6"), set()
    page.focus("#board [tabindex='0']")
    for _ in range(stones := page.locator("#board [role=button]").count()):
        page.keyboard.press("ArrowRight")
        reached.add(page.locator("#board :focus").get_attribute("aria-label")[:2])
    assert len(reached) == stones and "e3" in reached
    for key, chosen in [("Enter", 1), ("Escape", 0)]:
        page.keyboard.press(key)
        expect(page.locator("#board [aria-pressed]")).to_have_count(chosen)


def test_browsing_a_seats_menu_seats_nobody_and_a_double_click_moves_once(visit):
    page = visit(f"game=connect4&{PEOPLE}")
    page.dblclick("#board [data-move='4']", delay=150)
    at(page, 1)
    page.focus("#seat-second select")
    page.keyboard.press("ArrowDown")
    assert "second=person" in page.url
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("second=level1"))


def test_the_editor_keeps_the_skip_and_refuses_half_a_seed(visit):
    page = visit(f"game=bohnenspiel-mcgill&{PEOPLE}&line=A+skip")
    page.click("#edit")
    expect(page.locator("#editor-verdict")).to_contain_text("-S-2-1-1-2")
    page.fill("#editor-seeds input >> nth=0", "1.9")
    expect(page.locator("#editor-verdict")).to_contain_text("A takes a whole number")
