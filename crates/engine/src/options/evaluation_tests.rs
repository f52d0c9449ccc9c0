//! Each published heuristic, on positions whose values were worked out from its paper's text.

use sowstone_search::eval::TermScore;

use super::Options;
use crate::catalog::Catalog;

fn items(spec: &str, eval: &str, line: &str) -> Vec<TermScore> {
    let game = Catalog::default().entry(spec).unwrap();
    let settings = Options { eval: game.evaluation(eval).unwrap(), ..Options::default() };
    game.term_scores(&game.board().at(&line.parse().unwrap()).unwrap(), &settings).unwrap()
}

/// For the side to move.
fn value(spec: &str, eval: &str, line: &str) -> i32 {
    TermScore::total(&items(spec, eval, line))
}

/// Black has b1d1, b1f1 and d5d3. White has c1a1 and d4d6.
const KONANE: &str = "fen 6/3x2/3o2/6/6/1xo1o1 x";

#[test]
fn hendricks_utility_has_three_cases() {
    assert_eq!(value("konane:6x6", "hendrick", KONANE), 3 * 3 + 2 * 6);
    assert_eq!(value("konane:6x6", "hendrick", &KONANE.replace(" x", " o")), 3 * 2 + 2 * 6);
    // The corner stone can jump and cannot be jumped. Black has two stones and White one.
    for eval in ["hendrick", "hendrick-printed"] {
        assert_eq!(value("konane:4x4", eval, "fen xo2/4/4/3x x"), 3 * 2 + 16);
        assert_eq!(value("konane:4x4", eval, "fen xo2/4/4/3x o"), 3 - 16);
    }
    assert_eq!(value("konane:8x8", "hendrick", "startpos"), 3 * 4 + 2 * 8);
}

#[test]
fn mobility_counts_moves_and_movable_counts_stones() {
    assert_eq!(value("konane:6x6", "mobility", KONANE), 3 - 2);
    assert_eq!(value("konane:6x6", "movable", KONANE), 100 * 2 / 2);
    // Both black stones can jump down. White has none that can, which counts as one.
    assert_eq!(value("konane:4x4", "movable", "fen x1x1/o1o1/4/4 x"), 100 * 2);
    // Both black stones can jump. Of White's only b2 can, over c2.
    assert_eq!(value("konane:4x4", "movable", "fen x3/o3/1ox1/4 o"), 100 / 2);
}

/// North moves. It has 30 in store and 9 beans in 2 pits; South has 20, and 13 beans in 5 pits.
const BEANS: &str = "fen 1-2-3-0-4-3-0-0-8-0-1-0-20-30-N";

#[test]
fn yangs_heuristics_are_counts_and_differences() {
    let values = [1, 2, 3, 4, 5, 6, 7, 8]
        .map(|number| value("bohnenspiel", &format!("yang{number}"), BEANS));
    // 37 beans win, so North lacks 7 and South 17.
    assert_eq!(values, [30, 30 - 20, -7, 17 - 7, 2, 2 - 5, 9, 9 - 13].map(|units| 100 * units));
    assert_eq!(value("bohnenspiel", "yang", BEANS), 210 * 10 + 45 * -4 + 60 * -3);
}

/// South's E makes 2 in a, and its F 3 in b. Its A of 13 goes round and ends in C.
/// North's e makes 3 in B, and its f 2 in D; nothing else of North's reaches across.
const SEEDS: &str = "fen 13-2-0-1-2-2-1-2-0-0-3-4-11-7-S";

#[test]
fn ayo_has_twelve_features_and_davis_six_of_them() {
    let amounts =
        |eval| Vec::from_iter(items("awari", eval, SEEDS).iter().map(|it| it.amount as i32));
    // Own, then the other's: captures of 2, of 3, pits that reach, pits over 12, store, empty pits.
    assert_eq!(amounts("ayo3"), [1, 1, 1, 1, 3, 2, 1, 0, 11, 7, 1, 2]);
    assert_eq!(amounts("davis"), [1, 1, 1, 1, 11, 7]);
    assert_eq!(
        value("oware", "ayo3", SEEDS),
        93 - 67 + 93 - 20 + 3 * 87 - 2 * 13 + 93 + 11 * 60 - 7 * 13 - 67 + 2 * 100
    );
    assert_eq!(
        value("oware", "ayo5", SEEDS),
        6 - 80 - 100 + 3 * 60 - 2 * 87 + 20 + 11 * 93 - 7 * 73 - 80
    );
    // With 12 seeds F passes over itself and ends in a, which then holds 2; that is not "more than
    // 12".
    let lap = items("awari", "ayo3", "fen 0-0-0-0-0-12-0-5-0-0-0-0-11-20-S");
    assert_eq!(
        Vec::from_iter(lap.iter().step_by(2).take(4).map(|item| item.amount)),
        [1.0, 0.0, 1.0, 0.0]
    );
}

#[test]
fn balys_heuristics_add_one_pattern_each() {
    // x has a three on the bottom row, 6 deep, open at both ends. o has one from g1 up, as deep.
    let threes = "fen 7/7/7/6o/6o/1xxx2o x";
    let values = |line| {
        [1, 2, 3, 4, 5, 6, 7, 8].map(|number| value("connect4", &format!("baly{number}"), line))
    };
    assert_eq!(values(threes), [0, 0, 1, 6, 6 + 2, 6 + 2 + 1, 6 + 2 + 1, 9 - (6 + 1)]);
    // The depths cancel, and x has one more winning cell and the open three.
    assert_eq!(value("connect4", "baly-evolved", threes), 19 + 13);
    // x's c1 and d1 are open. o's pair above them is not, since its ends are in the air.
    let twos = "fen 7/7/7/7/2oo3/2xx3 x";
    assert_eq!(
        (values(twos), value("connect4", "baly-evolved", twos)),
        ([0, 0, 0, 0, 0, 0, 1, 1], 12)
    );
    // x's a4, b3, c2 fall to the second row, which is 5 deep, and d1 would complete them.
    assert_eq!(values("fen 7/7/x6/ox5/oox4/xoo3x x")[2..5], [1, 5, 5 + 1]);
}

#[test]
fn balys_patterns_follow_n() {
    // In Connect 5, four in a row are a "three", and o's three are a "two" that is shut at one end.
    let line = "fen 9/9/9/9/8o/1xxxx1ooo x";
    assert_eq!(
        ["baly3", "baly6", "baly8"].map(|eval| value("connect5:9x6", eval, line)),
        [1, 6 + 2 + 1, 9]
    );
}
