//! The sizes and the rules that a spec can add, through the library.

mod plain;
mod playing;
mod solving;

use sowstone::Board;
use sowstone::game::{Outcome, Side};
use sowstone_core::game::check_game;
use sowstone_core::random::{Random, Seed};

use self::plain::{Connect, Kalah, Konane, Pie, Plain};

fn board(spec: &str, line: &str) -> Board {
    Board::new(spec).unwrap().at(&line.parse().unwrap()).unwrap()
}

/// Plays random games on both implementations, and then takes every move back.
fn compare(spec: &str, start: &impl Plain, games: u64) {
    let mut board = Board::new(spec).unwrap();
    for seed in 0..games {
        let (mut random, mut plain) = (Random::new(Seed(seed)), start.clone());
        loop {
            let (names, mut children): (Vec<_>, Vec<_>) = plain.moves().into_iter().unzip();
            assert_eq!(
                (board.fen(), board.turn() as usize),
                (plain.fen(), plain.mover()),
                "{board:?}"
            );
            assert_eq!(board.legal_moves(), names, "{board:?}");
            if names.is_empty() {
                break;
            }
            let chosen = random.below(names.len());
            board.push(&names[chosen]).unwrap();
            plain = children.swap_remove(chosen);
        }
        let outcomes = [Outcome::Win(Side::Second), Outcome::Draw, Outcome::Win(Side::First)];
        assert_eq!(board.result(), Some(outcomes[(plain.margin().signum() + 1) as usize]));
        assert!(board.stores().is_none_or(|it| it.lead(Side::First) == plain.margin()));
        while board.pop().is_some() {}
    }
}

fn compare_with_and_without_swap(spec: &str, start: impl Plain, games: u64) {
    compare(spec, &start, games);
    compare(&format!("{spec}+swap"), &Pie::new(start), games);
}

#[test]
fn kalah_agrees_with_the_plain_rules_at_every_size() {
    for (pits, seeds) in (1..=8).flat_map(|pits| (1..=12).map(move |seeds| (pits, seeds))) {
        let games = if [(7, 7), (8, 8)].contains(&(pits, seeds)) { 1000 } else { 30 };
        for (rule, captures_empty) in [("", false), ("+empty-capture", true)] {
            let start = Kalah::new(pits, seeds, captures_empty);
            compare_with_and_without_swap(&format!("kalah:{pits}x{seeds}{rule}"), start, games);
        }
    }
}

#[test]
fn konane_agrees_with_the_plain_rules_with_either_opening() {
    for (width, height) in [(2, 1), (1, 18), (18, 2), (5, 4), (6, 6), (7, 5), (8, 8)] {
        let spec = format!("konane:{width}x{height}");
        compare_with_and_without_swap(&spec, Konane::new(width, height, false), 300);
        compare_with_and_without_swap(
            &format!("{spec}+any-opening"),
            Konane::new(width, height, true),
            300,
        );
    }
}

#[test]
fn the_widest_konane_boards_agree_with_the_plain_rules() {
    for (width, height) in [(18, 18), (17, 17), (15, 18), (18, 15)] {
        compare(&format!("konane:{width}x{height}"), &Konane::new(width, height, false), 500);
    }
}

#[test]
fn connect_n_under_the_pie_rule_agrees_with_the_plain_rules() {
    for (goal, width, height) in [(4, 9, 7), (4, 7, 6), (3, 3, 3)] {
        compare(
            &format!("connect{goal}:{width}x{height}+swap"),
            &Pie::new(Connect::new(goal, width, height)),
            1000,
        );
    }
}

#[test]
fn the_pie_rule_only_changes_the_players_in_the_other_sowing_games() {
    for (spec, seed) in ["oware", "awari", "bohnenspiel", "bohnenspiel-mcgill"]
        .iter()
        .flat_map(|it| (0..500).map(move |seed| (it, seed)))
    {
        let mut base = Board::new(spec).unwrap();
        base.play_randomly(u32::MAX, &mut Random::new(Seed(seed)));
        let (first, rest) = (&base.moves()[0], base.moves()[1..].join(" "));
        let [passed, made] =
            ["", "swap"].map(|it| board(&format!("{spec}+swap"), &format!("{first} {it} {rest}")));
        assert_eq!(
            [passed.fen(), made.fen()],
            ["passed", "made"].map(|it| format!("{}-{it}", base.fen()))
        );
        assert_eq!((passed.result(), passed.stores()), (base.result(), base.stores()));
        let [south, north] = base.stores().unwrap().0;
        assert_eq!(
            made.stores().map(|it| (it.0, Some(it.outcome()))),
            Some(([north, south], made.result()))
        );
    }
}

#[test]
fn the_pie_rule_keeps_the_contract_of_a_game() {
    for (spec, seed) in ["kalah:3x3+swap", "kalah:1x1+swap", "connect3:3x3+swap"]
        .iter()
        .flat_map(|it| (0..40).map(move |seed| (it, seed)))
    {
        check_game(Board::new(spec).unwrap().state(), Seed(seed)).unwrap();
    }
}

#[test]
fn rules_come_in_any_order_and_a_wrong_one_gets_the_list() {
    let spec = Board::new(" Kalah:7x7+SWAP+empty-capture").unwrap().spec();
    assert_eq!(spec, "kalah:7x7+empty-capture+swap");
    for (spec, advice) in [
        ("kalah+pie", "no rule 'pie': it takes +empty-capture, +swap"),
        ("konane+empty-capture", "it takes +any-opening, +swap"),
        ("oware+any-opening", "it takes +swap"),
        ("connect4+", "it takes +swap"),
        ("chess+swap", "the games are"),
        ("kalah:9x4", "1 to 8 pits of 1 to 12 seeds"),
        ("kalah:6x13+swap", "1 to 8 pits of 1 to 12 seeds"),
        ("konane:19x18", "1 to 18"),
    ] {
        let error = Board::new(spec).unwrap_err().to_string();
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn a_swap_or_a_fen_that_cannot_be_is_refused() {
    let rules = Board::new("connect3:3x3+swap").unwrap();
    for (line, cause) in [
        ("swap", "only the answer to the game's first move"),
        ("1 2 swap", "only the answer"),
        ("1 swap swap", "only the answer"),
        ("fen 3/3/x2 o", "open, made or passed"),
        ("fen 3/3/xo1 x open", "open only until"),
    ] {
        let error = rules.at(&line.parse().unwrap()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(Board::new("connect4").unwrap().push_all("4 swap").is_err());
}
