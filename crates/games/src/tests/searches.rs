//! The searches against each other and against exhaustive search, on random positions.

use std::time::Duration;

use sowstone_core::bits::{U256, U384};
use sowstone_core::game::{Game, GameState, Outcome, Side, Size};
use sowstone_core::random::{Random, Seed};
use sowstone_core::{Counters, Limit, Score, Verdict};

use crate::connect::rules::Connect;
use crate::konane::rules::Konane;
use crate::sowing::any_kalah::AnyKalah;
use crate::sowing::rules::{Awari, Bohnenspiel, Kalah, McGill, Oware, Sowing};
use crate::tests::seeds_in;
use sowstone_search::eval::features::NoFeatures;
use sowstone_search::eval::{
    DefaultEvaluation, Evaluation, Evaluator, GameEvaluator, Leaf, Neutral,
};
use sowstone_search::mcts::MctsTree;
use sowstone_search::textbook;
use sowstone_search::textbook::Style;
use sowstone_search::tuned::TunedSearch;
use sowstone_search::{BestLine, LineCallback, ScoredLine, Signals, Task, Upkeep};

const fn size(width: u32, height: u32) -> Size {
    Size { width, height }
}

/// Calls `$check(game, depth)` on every game, with a depth that plain minimax can afford.
macro_rules! for_every_game {
    ($check:ident) => {
        $check(Konane::<u64>::new(size(6, 6)).unwrap(), 6);
        $check(Konane::<u128>::new(size(9, 8)).unwrap(), 4);
        $check(Konane::<U384>::new(size(18, 8)).unwrap(), 3);
        $check(Connect::<u64>::new(size(4, 4), 4).unwrap(), 8);
        $check(Connect::<u64>::new(size(7, 6), 4).unwrap(), 5);
        $check(Connect::<u128>::new(size(9, 7), 5).unwrap(), 4);
        $check(Connect::<U256>::new(size(12, 12), 3).unwrap(), 3);
        $check(Sowing(Oware), 7);
        $check(Sowing(Awari), 7);
        $check(Sowing(Bohnenspiel), 7);
        $check(McGill, 6);
        $check(Sowing(Kalah::new(None).unwrap()), 7);
        $check(AnyKalah::new(size(8, 5), true).unwrap(), 6);
    };
}

/// Unfinished states from random games, with their history. Most are within `plies` of the end.
fn random_states<G: Game>(game: &G, count: usize, plies: usize) -> Vec<GameState<G>> {
    let mut random = Random::new(Seed(11));
    let one = |number: usize| {
        let (mut state, mut states) = (GameState::at_start(game.clone()), Vec::new());
        while let Some(&legal) = random.pick(&state.moves()) {
            states.push(state.clone());
            state.make(legal);
        }
        let reach = if number.is_multiple_of(4) { states.len() } else { plies.min(states.len()) };
        states.swap_remove(states.len() - 1 - random.below(reach))
    };
    (0..count).map(one).collect()
}

/// The last lines that a search to `depth` reported, and its counters.
fn run<G: Game>(
    state: &GameState<G>,
    depth: u32,
    lines: usize,
    search: impl FnOnce(&Task<G>, LineCallback<G::Move>) -> BestLine<G::Move>,
) -> (Vec<ScoredLine<G::Move>>, Counters) {
    let (choices, limits, signals) =
        (&state.moves(), &Limit::depth(depth.into()), &Signals::default());
    let task =
        Task { state, choices, limits, signals, overhead: Duration::ZERO, lines, trace: None };
    let mut last = Vec::new();
    let decision = search(&task, &mut |found, _| last = found.to_vec());
    assert_eq!(decision.line, last[0].moves);
    for line in &last {
        let mut end = state.clone();
        for &step in &line.moves {
            assert!(end.moves().contains(&step), "an illegal line in {}", state.fen());
            end.make(step);
        }
    }
    (last, decision.counters)
}

const MINIMAX: Style = Style { prunes: false, orders: false, keeps_root_order: false, noise: None };
const ALPHA_BETA: Style = Style { prunes: true, ..MINIMAX };

fn terms_only<G: Game>(game: &G, evaluation: impl Evaluation<G>) -> impl Evaluator<G> {
    GameEvaluator::<G, _, NoFeatures>::new(game, evaluation)
}

/// Wraps an evaluator, and sets whether it claims to be calibrated. A false claim makes the
/// selective search prune wrongly often, and its proofs have to survive that.
#[derive(Clone)]
struct Claiming<J>(J, bool);

impl<G: Game, J: Evaluator<G>> Evaluator<G> for Claiming<J> {
    fn leaf_value(&self, game: &G, position: &G::Position, leaf: Leaf) -> i32 {
        self.0.leaf_value(game, position, leaf)
    }

    fn estimate(&self, game: &G, position: &G::Position, root: Side) -> i32 {
        self.0.estimate(game, position, root)
    }

    fn is_calibrated(&self) -> bool {
        self.1
    }

    fn scores_endings(&self) -> bool {
        false
    }

    fn depends_on_root(&self) -> bool {
        false
    }

    fn progress(&self, _: &G, _: &G::Position) -> f64 {
        0.0
    }
}

fn by_textbook<G: DefaultEvaluation>(
    state: &GameState<G>,
    depth: u32,
    style: Style,
) -> (ScoredLine<G::Move>, Counters) {
    let evaluation = terms_only(state.game(), state.game().evaluation());
    let (mut lines, counters) =
        run(state, depth, 1, |task, listener| textbook::search(task, &evaluation, style, listener));
    (lines.remove(0), counters)
}

fn by_best<G: DefaultEvaluation>(
    searcher: &mut TunedSearch,
    state: &GameState<G>,
    depth: u32,
    lines: usize,
) -> Vec<ScoredLine<G::Move>> {
    by_tuned(searcher, state, depth, lines, false)
}

fn by_tuned<G: DefaultEvaluation>(
    searcher: &mut TunedSearch,
    state: &GameState<G>,
    depth: u32,
    lines: usize,
    is_selective: bool,
) -> Vec<ScoredLine<G::Move>> {
    let evaluation = Claiming(terms_only(state.game(), state.game().evaluation()), is_selective);
    run(state, depth, lines, |task, listener| searcher.search(task, &evaluation, None, listener)).0
}

/// The result of a game that is over, or in which a store holds more than half of the seeds.
fn certain_outcome<G: Game>(state: &GameState<G>, seeds: u32) -> Option<Outcome> {
    let has_majority =
        |&side: &Side| state.stores().is_some_and(|stores| stores.0[side] > seeds / 2);
    state.outcome().or_else(|| Side::BOTH.into_iter().find(has_majority).map(Outcome::Win))
}

/// Whether `side` can make sure of a win, or a draw, within `plies`, by the rules alone.
fn forces<G: Game>(
    state: &mut GameState<G>,
    side: Side,
    plies: u32,
    draw_will_do: bool,
    seeds: u32,
) -> bool {
    if let Some(outcome) = certain_outcome(state, seeds) {
        return outcome == Outcome::Win(side) || (draw_will_do && outcome == Outcome::Draw);
    }
    let (mover, mut moves) = (state.side_to_move(), state.moves().into_iter());
    let holds =
        |legal| state.after(legal, |next| forces(next, side, plies - 1, draw_will_do, seeds));
    plies > 0 && if mover == side { moves.any(holds) } else { moves.all(holds) }
}

/// What exhaustive search to `plies` proves for `side`.
fn exhaustive<G: Game>(state: &mut GameState<G>, side: Side, plies: u32) -> Option<Verdict> {
    let seeds = state.stores().map_or(0, |_| seeds_in(&state.fen()));
    let mut forces = |side, draw_will_do| forces(state, side, plies, draw_will_do, seeds);
    if forces(side, false) {
        Some(Verdict::Win)
    } else if forces(!side, false) {
        Some(Verdict::Loss)
    } else {
        (forces(side, true) && forces(!side, true)).then_some(Verdict::Draw)
    }
}

/// Checks a search result for `side` against exhaustive search, `played` plies after the search's
/// root. Returns what is decided within the search's depth.
fn check_claim<G: Game>(
    state: &mut GameState<G>,
    side: Side,
    claim: &ScoredLine<G::Move>,
    depth: u32,
    played: u32,
) -> Option<Verdict> {
    let (fen, plies) = (state.fen(), depth - played);
    let decided = exhaustive(state, side, plies);
    // The transposition table and static results can prove more than the depth alone would.
    let deeper = || {
        claim
            .verdict
            .and_then(|_| (plies..plies + 8).find_map(|plies| exhaustive(state, side, plies)))
    };
    assert_eq!(claim.verdict, decided.or_else(deeper), "{fen}");
    if let Score::Mate(distance) = claim.score {
        let (winner, distance) =
            (if distance > 0 { side } else { !side }, distance.unsigned_abs() - played);
        assert!(state.forces_win(winner, distance), "{fen}");
        assert!(distance == 0 || !state.forces_win(winner, plies.min(distance - 1)), "{fen}");
    } else {
        assert!(Side::BOTH.into_iter().all(|side| !state.forces_win(side, plies)), "{fen}");
    }
    decided
}

fn check_first_move<G: Game>(state: &mut GameState<G>, claim: &ScoredLine<G::Move>, depth: u32) {
    let side = state.side_to_move();
    state.after(claim.moves[0], |next| check_claim(next, side, claim, depth, 1));
}

fn check_proofs<G: DefaultEvaluation>(
    searcher: &mut TunedSearch,
    state: &mut GameState<G>,
    depth: u32,
) -> Option<Verdict> {
    searcher.forget();
    let best = by_best(searcher, state, depth, 1).remove(0);
    if best.verdict.is_some() {
        check_first_move(state, &best, depth);
    }
    check_claim(state, state.side_to_move(), &best, depth, 0)
}

#[test]
fn alphabeta_gives_the_move_and_value_of_minimax() {
    fn check<G: DefaultEvaluation>(game: G, deepest: u32) {
        let mut saved = 0;
        for (number, state) in (0..).zip(random_states(&game, 60, 30)) {
            let depth = 1 + number % deepest;
            let (full, all) = by_textbook(&state, depth, MINIMAX);
            let (pruned, some) = by_textbook(&state, depth, ALPHA_BETA);
            assert_eq!(
                (full.moves[0], full.score),
                (pruned.moves[0], pruned.score),
                "{}",
                state.fen()
            );
            assert_eq!(all.cutoffs, 0);
            let (ordered, _) = by_textbook(&state, depth, Style { orders: true, ..ALPHA_BETA });
            assert_eq!(ordered.score, full.score, "{}", state.fen());
            saved += all.nodes.checked_sub(some.nodes).unwrap();
        }
        assert!(saved > 0, "{}", game.spec());
    }
    for_every_game!(check);
}

#[test]
fn best_proves_all_that_is_decided_and_nothing_false() {
    fn check<G: DefaultEvaluation>(game: G, depth: u32) {
        let mut searcher = TunedSearch::new::<G>(1 << 20, 1, &Upkeep::default()).unwrap();
        let states = random_states(&game, 150, depth as usize + 3);
        let decided = states
            .into_iter()
            .filter_map(|mut state| check_proofs(&mut searcher, &mut state, depth));
        assert!(decided.count() >= 20, "{}", game.spec());
    }
    for_every_game!(check);
}

/// Runs the selective search move after move with one transposition table, and checks each result
/// against exhaustive search of `plies`. Returns the verdicts that this confirms.
fn check_selective<G: DefaultEvaluation>(
    searcher: &mut TunedSearch,
    mut state: GameState<G>,
    plies: u32,
) -> Vec<Verdict> {
    let mut confirmed = Vec::new();
    searcher.forget();
    for depth in [plies, 2 * plies, plies / 2, plies] {
        let (side, fen) = (state.side_to_move(), state.fen());
        let claim = by_tuned(searcher, &state, depth, 1, true).remove(0);
        let decided = exhaustive(&mut state, side, plies);
        if let Score::Mate(distance) = claim.score
            && distance.unsigned_abs() <= plies
        {
            let winner = if distance > 0 { side } else { !side };
            assert!(state.forces_win(winner, distance.unsigned_abs()), "{fen}");
        }
        state.make(claim.moves[0]);
        if let Some(claimed) = claim.verdict {
            let after = exhaustive(&mut state, side, plies);
            assert!(decided.into_iter().chain(after).all(|truth| truth == claimed), "{fen}");
            confirmed.extend(decided);
        }
        if state.outcome().is_some() {
            break;
        }
    }
    confirmed
}

#[test]
fn the_selective_search_proves_nothing_false() {
    fn check<G: DefaultEvaluation>(game: G, depth: u32) {
        let mut searcher = TunedSearch::new::<G>(1 << 20, 1, &Upkeep::default()).unwrap();
        let states = random_states(&game, 60, depth as usize + 3).into_iter();
        let confirmed = states.flat_map(|state| check_selective(&mut searcher, state, depth));
        assert!(confirmed.count() >= 20, "{}", game.spec());
    }
    for_every_game!(check);
}

#[test]
fn given_the_depth_the_selective_search_proves_the_known_small_boards() {
    for (width, verdict) in [(4, Verdict::Loss), (5, Verdict::Win)] {
        let state = GameState::at_start(Konane::<u64>::new(size(width, width)).unwrap());
        let mut searcher = TunedSearch::new::<Konane<u64>>(4 << 20, 1, &Upkeep::default()).unwrap();
        assert_eq!(by_tuned(&mut searcher, &state, 200, 1, true)[0].verdict, Some(verdict));
    }
    let mut searcher = TunedSearch::new::<Connect<u64>>(4 << 20, 1, &Upkeep::default()).unwrap();
    let state = GameState::at_start(Connect::<u64>::new(size(4, 4), 4).unwrap());
    assert_eq!(by_tuned(&mut searcher, &state, 200, 1, true)[0].verdict, Some(Verdict::Draw));
}

#[test]
fn every_line_of_multipv_is_proven_as_exhaustive_search_has_it() {
    fn check<G: DefaultEvaluation>(game: G, depth: u32) {
        let mut searcher = TunedSearch::new::<G>(1 << 20, 1, &Upkeep::default()).unwrap();
        for mut state in random_states(&game, 30, depth as usize + 3) {
            searcher.forget();
            let lines = by_best(&mut searcher, &state, depth, 500);
            assert_eq!(lines.len(), state.moves().len());
            lines.iter().for_each(|line| check_first_move(&mut state, line, depth));
        }
    }
    for_every_game!(check);
}

#[test]
fn mcts_proves_nothing_false_even_with_the_tree_of_the_last_move() {
    fn check<G: DefaultEvaluation>(game: G, depth: u32) {
        let (mut tree, mut proofs) = (MctsTree::new(1 << 22, Seed(1)), 0);
        for mut state in random_states(&game, 16, depth as usize) {
            for _ in 0..3 {
                let claim =
                    run(&state, 1, 1, |task, listener| tree.search(task, listener)).0.remove(0);
                let mover = state.side_to_move();
                let decided = exhaustive(&mut state, mover, depth);
                state.make(claim.moves[0]);
                if let (Some(claimed), Some(decided)) = (claim.verdict, decided) {
                    assert_eq!(claimed, decided, "{}", state.fen());
                    assert!(
                        exhaustive(&mut state, mover, depth).is_none_or(|after| after == decided)
                    );
                    proofs += 1;
                }
                if state.outcome().is_some() {
                    break;
                }
            }
        }
        assert!(proofs > 0, "{}", game.spec());
    }
    for_every_game!(check);
}

/// Graph history interaction: with few seeds the same position comes up by many paths, and
/// repetitions decide the game.
#[test]
fn proofs_hold_where_the_path_matters() {
    fn check<G: DefaultEvaluation>(game: G, half: usize) {
        let (mut searcher, mut random) =
            (TunedSearch::new::<G>(1 << 20, 1, &Upkeep::default()).unwrap(), Random::new(Seed(5)));
        let mut verdicts = Vec::new();
        for _ in 0..250 {
            let (mut counts, seeds) = ([0; 14], 3 + random.below(3));
            (0..seeds).for_each(|_| counts[random.below(12)] += 1);
            counts[12] = half - 1 - random.below(seeds - 1);
            counts[13] = 2 * half - seeds - counts[12];
            let fen: String = counts.iter().map(|count| format!("{count}-")).collect();
            let mut state =
                GameState::new(game.clone(), game.parse_position(&(fen + "S")).unwrap());
            for _ in 0..random.below(24) {
                let Some(&legal) = random.pick(&state.moves()) else { break };
                state.make(legal);
            }
            if state.outcome().is_none() {
                verdicts.extend(check_proofs(&mut searcher, &mut state, 22));
                check_selective(&mut searcher, state, 18);
            }
        }
        assert!(
            [Verdict::Win, Verdict::Loss, Verdict::Draw]
                .iter()
                .all(|verdict| verdicts.contains(verdict))
        );
    }
    check(Sowing(Oware), 24);
    check(Sowing(Awari), 24);
    check(Sowing(Bohnenspiel), 36);
}

#[test]
fn several_threads_prove_the_known_small_boards() {
    for (width, verdict) in [(4, Verdict::Loss), (5, Verdict::Win)] {
        let state = GameState::at_start(Konane::<u64>::new(size(width, width)).unwrap());
        let mut searcher = TunedSearch::new::<Konane<u64>>(4 << 20, 3, &Upkeep::default()).unwrap();
        assert_eq!(by_best(&mut searcher, &state, 40, 1)[0].verdict, Some(verdict));
    }
    let mut searcher = TunedSearch::new::<Connect<u64>>(4 << 20, 3, &Upkeep::default()).unwrap();
    let state = GameState::at_start(Connect::<u64>::new(size(4, 4), 3).unwrap());
    assert_eq!(by_best(&mut searcher, &state, 40, 1)[0].score, Score::Mate(9));
    searcher.forget();
    let state = GameState::at_start(Connect::<u64>::new(size(5, 4), 4).unwrap());
    assert_eq!(by_best(&mut searcher, &state, 40, 1)[0].verdict, Some(Verdict::Draw));
}

/// The transposition table cannot change the value here: Konane's transpositions all have the same
/// depth, except after multiple jumps, which cannot occur this early.
#[test]
fn best_finds_the_minimax_value() {
    let state = GameState::at_start(Konane::<u64>::new(size(8, 8)).unwrap());
    let mut searcher = TunedSearch::new::<Konane<u64>>(1 << 20, 1, &Upkeep::default()).unwrap();
    for depth in 1..=7 {
        let (Score::Cp(tuned), Score::Cp(plain)) = (
            by_best(&mut searcher, &state, depth, 1)[0].score,
            by_textbook(&state, depth, MINIMAX).0.score,
        ) else {
            panic!("nothing is decided this early");
        };
        assert!(
            tuned == plain || (plain, tuned.abs()) == (0, 1),
            "depth {depth}: {tuned} and {plain}"
        );
    }
}

/// When all leaves are equal, alpha-beta visits Knuth and Moore's minimal tree, whose counts for
/// 7 moves a node can be worked out on paper.
#[test]
fn the_counters_are_those_of_the_minimal_tree() {
    fn count(style: Style) -> [u64; 5] {
        let state = GameState::at_start(Connect::<u64>::new(size(7, 6), 4).unwrap());
        let evaluation = &terms_only(state.game(), Neutral);
        let Counters { nodes, evaluations, cutoffs, expanded, legal_moves, .. } =
            run(&state, 3, 1, |task, listener| textbook::search(task, evaluation, style, listener))
                .1;
        [nodes, evaluations, cutoffs, expanded, legal_moves]
    }
    assert_eq!(count(MINIMAX), [7 + 49 + 343, 343, 0, 57, 57 * 7]);
    assert_eq!(count(ALPHA_BETA), [7 + 13 + 55, 55, 6 + 6, 21, 21 * 7]);
}
