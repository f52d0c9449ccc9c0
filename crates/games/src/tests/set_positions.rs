//! Rules and refusals, one position at a time.

use super::{board, try_board};
use sowstone_core::game::{IllegalMove, Outcome, Side, Stores};

const BRYN_MAWR: &str = "d5 e5 d3d5 g5e5 b3d3 c5c3 f7f5 d6f6 h7f7 d2d6";

fn ending(spec: &str, line: &str) -> (Option<Outcome>, Option<Stores>) {
    let game = board(spec, line);
    (game.outcome(), game.stores())
}

#[test]
fn the_bryn_mawr_game_ends_on_its_printed_board() {
    let printed = "xoxoxoxo/oxoxox2/xoxo1oxo/ox2ox1x/xo2xoxo/o1o1oxox/xox1xoxo/oxoxoxox x";
    assert_eq!(board("konane", BRYN_MAWR).fen(), printed);
}

#[test]
fn konane_moves_come_in_the_documented_order() {
    assert_eq!(board("konane", "startpos").legal_moves(), ["a8", "d5", "e4", "h1"]);
    let cross = "fen 7/2o4/7/2o4/1oxo1o1/2o4/xo5 x";
    assert_eq!(
        board("konane:7x7", cross).legal_moves(),
        ["c3c5", "c3c7", "c3e3", "c3g3", "c3c1", "c3a3", "a1c1"]
    );
}

#[test]
fn an_illegal_move_names_its_rule() {
    use IllegalMove::*;
    for (spec, line, text, rule) in [
        ("konane", "startpos", "c6", NotCornerOrMiddle),
        ("konane", "startpos", "e5", NotOwnStone),
        ("konane", "startpos", "j1", OffBoard),
        ("konane", "d5", "a1", NotNextToHole),
        ("konane", "d5 e5", "f3d5", NotStraight),
        ("konane", "d5 e5", "f5d5", NothingToJump),
        ("konane", "d5 e5", "d1d5", LandingTaken),
        ("connect4", "111111", "1", ColumnFull),
        ("connect4", "startpos", "12", OffBoard),
        ("oware", "startpos", "a", OpponentsPit),
        ("oware", "Aa", "A", EmptyPit),
        ("oware", "fen 1-0-0-0-0-1-0-0-0-0-0-0-23-23-S", "A", Starves),
        ("awari", "fen 1-0-0-0-0-1-1-0-0-0-0-0-23-22-S", "F", Starves),
        ("bohnenspiel-mcgill", "skip", "skip", SkipAfterSkip),
        ("bohnenspiel-mcgill", "skip a skip b", "skip", NoSkipLeft),
    ] {
        assert_eq!(board(spec, line).play(text), Err(rule), "{spec} {line} {text}");
    }
}

#[test]
fn a_grand_slam_takes_nothing_in_oware_and_all_in_awari() {
    let line = "fen 0-0-0-0-0-2-1-2-0-0-0-0-21-22-S moves F";
    assert_eq!(board("oware", line).fen(), "0-0-0-0-0-0-2-3-0-0-0-0-21-22-N");
    assert_eq!(ending("awari", line), (Some(Outcome::Win(Side::First)), Some(Stores([26, 22]))));
}

#[test]
fn a_repetition_is_counted_by_each_games_own_rule() {
    let chase = |stores: &str| format!("fen 0-0-0-0-0-1-0-0-0-0-0-1-{stores}-S moves FfAaBbCcDdEe");
    assert_eq!(
        ending("oware", &chase("24-22")),
        (Some(Outcome::Win(Side::First)), Some(Stores([25, 23])))
    );
    assert_eq!(ending("awari", &chase("23-23")), (Some(Outcome::Draw), Some(Stores([24, 24]))));
    assert_eq!(
        ending("bohnenspiel", &chase("30-40")),
        (Some(Outcome::Win(Side::Second)), Some(Stores([30, 40])))
    );
    assert_eq!(
        board("bohnenspiel-mcgill", &chase("30-40").replace("-S", "-S-2-2-0-0")).outcome(),
        None
    );
}

#[test]
fn a_bohnenspiel_capture_can_go_all_the_way_round() {
    let line = "fen 12-1-1-1-1-1-1-1-1-1-1-1-24-25-S moves A";
    assert_eq!(board("bohnenspiel", line).fen(), "1-2-2-2-2-2-2-2-2-2-2-2-24-25-N");
    let line = "fen 14-0-0-1-1-1-1-1-1-1-1-1-24-25-S moves A";
    assert_eq!(board("bohnenspiel", line).fen(), "1-0-0-2-2-2-2-2-2-2-2-2-28-25-N");
    let line = "fen 25-1-0-0-0-0-0-0-0-0-0-0-23-23-S moves A";
    assert_eq!(board("bohnenspiel", line).fen(), "0-0-0-0-0-0-0-0-0-0-0-0-49-23-N");
}

#[test]
fn mcgill_stops_after_402_plies() {
    let last_move =
        |skips: &str| format!("fen 0-0-0-0-0-0-5-1-0-0-0-0-35-31-N-{skips}-0-401 moves b");
    assert_eq!(
        ending("bohnenspiel-mcgill", &last_move("1-0")),
        (Some(Outcome::Win(Side::First)), Some(Stores([35, 31])))
    );
    assert_eq!(
        ending("bohnenspiel-mcgill", &last_move("0-0")),
        (Some(Outcome::Win(Side::Second)), Some(Stores([35, 37])))
    );
}

#[test]
fn impossible_positions_are_refused_with_the_cause() {
    for (spec, fen, cause) in [
        ("konane:2x2", "ox/xo x", "their colour"),
        ("konane:2x2", "xo/ox o", "full board"),
        ("konane:2x2", "x1/ox o", "one hole"),
        ("konane:2x2", "xo/ox/xo x", "3 rows"),
        ("connect3:3x3", "3/4/3 x", "row 2 from the top has 4 cells"),
        ("connect3:3x3", "3/x2/3 o", "floats"),
        ("connect3:3x3", "3/3/x2 x", "equal in number"),
        ("connect3:3x3", "3/ooo/xxx x", "went on"),
        ("connect3:3x3", "3/3/3", "to move"),
        ("oware", "4-4-4-4-4-4-4-4-4-4-4-4-0-256-S", "304 seeds"),
        ("oware", "4-4-4-4-4-4-4-4-4-4-4-4-0-S", "12 pits"),
        ("bohnenspiel-mcgill", "6-6-6-6-6-6-6-6-6-6-6-6-0-0-S-2-2-0-1", "even number"),
        ("bohnenspiel-mcgill", "6-6-6-6-6-6-6-6-6-6-6-6-0-0-S", "skips left"),
    ] {
        let error = try_board(spec, &format!("fen {fen}")).err().unwrap_or_default();
        assert!(error.contains(cause), "{fen}: {error}");
    }
}

#[test]
fn specs_ignore_case_and_keep_to_the_allowed_sizes() {
    for (typed, full) in
        [("KONANE:10X8", "konane:10x8"), ("connect", "connect4:7x6"), ("Kalah", "kalah:6x4")]
    {
        assert_eq!(board(typed, "startpos").spec(), full);
    }
    for spec in [
        "konane:1x1",
        "konane:19x2",
        "konane:8",
        "connect8",
        "connect1",
        "connect4:16x4",
        "kalah:9x4",
        "oware:6x4",
        "chess",
        "",
    ] {
        assert!(try_board(spec, "startpos").is_err(), "{spec}");
    }
}
