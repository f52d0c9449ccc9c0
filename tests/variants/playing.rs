//! The agents under the added rules.

use std::time::Duration;

use sowstone::{Board, Engine, Error, Limit, Request, Score, Verdict};
use sowstone_core::random::Seed;
use sowstone_engine::random_openings::RandomOpenings;

use super::board;

#[test]
fn best_opens_evenly_and_swaps_what_wins() {
    let search =
        |line| Engine::default().search(&board("connect4+swap", line), Limit::depth(4)).unwrap();
    // The middle column wins, the two beside it draw, and the others lose.
    let opening = search("startpos");
    assert!(["3", "5"].contains(&&*opening.best) && opening.proven == Some(Verdict::Draw));
    let answer = search("4");
    assert_eq!((&*answer.best, answer.score), ("swap", Some(Score::Mate(41))));
    assert!(["1", "3"].map(search).iter().all(|it| it.best != "swap"));
}

#[test]
fn an_analysis_scores_the_swap_and_no_opening_above_even() {
    for spec in ["kalah:7x7+swap", "konane:6x6+any-opening+swap", "oware+swap"] {
        let (mut engine, mut board) = (Engine::default(), Board::new(spec).unwrap());
        let openings = engine.analyse(&board, Limit::depth(5)).unwrap().scores;
        assert_eq!(openings.len(), board.legal_moves().len());
        assert!(
            openings.iter().all(|it| it.cp <= Some(0))
                && openings.iter().rev().is_sorted_by_key(|it| it.cp)
        );
        board.push(&openings.last().unwrap().text).unwrap();
        let answers = engine.analyse(&board, Limit::depth(4)).unwrap().scores;
        let (swap, others): (Vec<_>, Vec<_>) = answers.iter().partition(|it| it.text == "swap");
        assert_eq!(swap[0].cp, others[0].cp.map(|cp| -cp), "{spec}");
        for line in &answers {
            board.clone().push_all(&line.pv.join(" ")).unwrap();
        }
    }
}

#[test]
fn every_agent_plays_every_variant_under_every_limit() {
    let mut clock = Limit::default();
    clock.time = [Some(Duration::from_millis(40)); 2];
    for spec in [
        "kalah:1x1+swap",
        "kalah:2x3+swap",
        "kalah:8x12+empty-capture+swap",
        "konane:18x18+any-opening+swap",
        "connect4:9x7+swap",
    ] {
        for agent in Engine::agents(&Board::new(spec).unwrap()) {
            let (mut engine, folder) = (Engine::default(), tempfile::tempdir().unwrap());
            engine.set_option("Agent", agent).unwrap();
            engine.set_option("TablePath", folder.path().to_str().unwrap()).unwrap();
            for limit in [
                Limit::depth(1).and(Limit::nodes(300)),
                Limit::movetime(Duration::from_millis(2)),
                clock,
            ] {
                let mut board = Board::new(spec).unwrap();
                while board.result().is_none() && board.moves().len() < 5 {
                    let found = engine.search(&board, limit).unwrap();
                    board.clone().push_all(&found.pv.join(" ")).unwrap();
                    board.push(&found.best).unwrap();
                }
            }
        }
    }
}

#[test]
fn the_choice_can_be_kept_to_the_swap_or_from_it() {
    for (line, moves, allowed) in
        [("1", "swap", "swap"), ("4", "1 2", "1 2"), ("4", "1 swap", "swap"), ("1", "4 swap", "4")]
    {
        let request = Request::new(Limit::depth(3)).moves(moves);
        let found =
            Engine::default().search_with(&board("connect4+swap", line), &request, |_| {}).unwrap();
        assert!(allowed.split(' ').any(|it| it == found.best), "{line}, {moves}: {}", found.best);
    }
}

#[test]
fn after_a_swap_the_engine_reads_its_own_clock() {
    // The first player is to move, and has no time. On the other clock this would take hours.
    let mut limit = Limit::default();
    limit.time = [Some(Duration::ZERO), Some(Duration::from_secs(1_000_000))];
    assert!(
        Engine::default().search(&board("konane+swap", "d5 swap"), limit).unwrap().depth < Some(20)
    );
}

#[test]
fn random_openings_first_leave_the_swap_open_and_never_make_it() {
    let rules = Board::new("kalah:7x7+swap").unwrap();
    let openings = Vec::from_iter(RandomOpenings::new(&rules, None, Seed(1)).take(200));
    assert!(openings[..5].iter().all(|it| it.legal_moves().contains(&"swap".into())));
    assert!(openings.len() == 200 && !openings.iter().any(Board::has_swapped));
}

#[test]
fn a_network_or_a_book_is_refused_where_its_values_would_be_wrong() {
    let search = |option, file: &str, spec| {
        let mut engine = Engine::default();
        engine.set_option(option, &format!("crates/games/src/{file}")).unwrap();
        engine.search(&Board::new(spec).unwrap(), Limit::depth(1))
    };
    for (option, file, fits, misfit) in [
        ("Eval", "sowing/data/kalah.network", "kalah+swap", "kalah+empty-capture"),
        ("Eval", "konane/data/konane-8x8.network", "konane+any-opening", "konane:18x18"),
        ("BookFile", "sowing/data/oware.book", "oware", "oware+swap"),
        ("BookFile", "konane/data/konane-8x8.book", "konane", "konane+any-opening"),
    ] {
        assert!(search(option, file, fits).is_ok(), "{fits}");
        assert!(matches!(search(option, file, misfit), Err(Error::Option(_))), "{misfit}");
    }
}
