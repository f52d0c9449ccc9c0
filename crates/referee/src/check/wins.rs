//! For an engine that cannot be asked for its rules: positions in which one move wins at once, and
//! no other is known to win. A weak engine misses wins of every kind, so it fails only if it takes
//! nearly every win of some kinds, and misses most of another.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use sowstone_core::game::{Outcome, Scene};
use sowstone_core::{Limit, Verdict};
use sowstone_engine::{Board, Engine};

use super::kinds::{Kind, kinds};
use super::positions::{children, random_games};
use super::{Examinee, Finding, Problem};
use crate::PlayerLimit;

const EXAMPLES: usize = 12;
/// The wins of a kind that an engine has to miss, and the others that it has to take, to fail.
const LEAST_MISSED: usize = 8;
const LEAST_TAKEN: usize = 20;
/// The wins of other kinds that it may miss. Without a rule, it may take a losing move for a win too.
const STRAYS: usize = 2;
/// The budget of plies over all random games.
const PLIES: usize = 400_000;
/// Only the last positions of a game are looked at.
const LAST: usize = 4;
const PROOF_NODES: u64 = 20_000;

pub(super) struct OnlyWin {
    board: Board,
    text: String,
    kinds: Vec<Kind>,
}

/// A few positions for each kind of winning move. The kinds take turns.
pub(super) fn find(rules: &Board) -> Vec<OnlyWin> {
    let (mut by_kind, mut seen, mut plies) = (BTreeMap::<_, Vec<_>>::new(), HashSet::new(), 0);
    let mut engine = Engine::default();
    for end in random_games(rules, usize::MAX, 2).take_while(|_| rules.stores().is_none()) {
        plies += end.moves().len() + LAST;
        if plies > PLIES {
            break;
        }
        let mut board = end;
        for _ in 0..LAST.min(board.moves().len()) {
            board.pop();
            let wins = Vec::from_iter(
                children(&board).filter(|it| it.result() == Some(Outcome::Win(board.turn()))),
            );
            let Some(text) =
                wins.first().and_then(|it| it.moves().last()).filter(|_| wins.len() == 1)
            else {
                continue;
            };
            let kinds = kinds(&board, text);
            let Some(examples) = kinds.first().map(|&kind| by_kind.entry(kind).or_default()) else {
                continue;
            };
            let is_wanted = examples.len() < EXAMPLES
                && board.legal_moves().len() > 2
                && seen.insert(board.fen())
                && (!matches!(board.scene(), Some(Scene::Columns { .. })) || must_block(&board));
            let mut is_alone = || {
                let scores = engine.analyse(&board, Limit::nodes(PROOF_NODES)).map(|it| it.scores);
                scores.is_ok_and(|scores| {
                    scores.iter().filter(|it| it.proven == Some(Verdict::Win)).count() == 1
                })
            };
            if is_wanted && is_alone() {
                examples.push(OnlyWin { board: board.clone(), text: text.clone(), kinds });
            }
        }
    }
    let mut all =
        Vec::from_iter(by_kind.into_values().flat_map(|examples| examples.into_iter().enumerate()));
    all.sort_by_key(|&(turn, _)| turn);
    all.into_iter().map(|(_, win)| win).collect()
}

/// Whether a bot that does not see the win has one other move that it must play. It would otherwise
/// often drop a stone into the right column by luck.
fn must_block(board: &Board) -> bool {
    let lost = Some(Outcome::Win(!board.turn()));
    let is_safe =
        |child: &Board| child.result().is_none() && children(child).all(|it| it.result() != lost);
    children(board).filter(is_safe).count() == 1
}

/// Whether at most two kinds are behind the `missed` wins, as two diagonals may be.
fn have_few_kinds(missed: &[(&OnlyWin, String)]) -> bool {
    let kinds = BTreeSet::from_iter(missed.iter().flat_map(|(win, _)| &win.kinds));
    let cover = |one, other| {
        missed
            .iter()
            .filter(|(win, _)| !win.kinds.contains(one) && !win.kinds.contains(other))
            .count()
            <= STRAYS
    };
    missed.is_empty() || kinds.iter().any(|one| kinds.iter().any(|other| cover(one, other)))
}

pub(super) fn compare(
    examinee: &mut Examinee,
    wins: &[OnlyWin],
    limit: PlayerLimit,
) -> Result<(), Finding> {
    let undecided = || {
        let found = "it passes over some such wins, so its play does not show which moves it knows";
        let problem = Problem::new("a move that wins at once is played", found);
        Finding::Note(problem.hinting(
            "a UGI engine that answers query moves and query fen has its rules compared in full",
        ))
    };
    let mut missed = Vec::new();
    for win in wins {
        let played = examinee.ask(&win.board, limit)?.text;
        missed.extend((played != win.text).then_some((win, played)));
        if !have_few_kinds(&missed) {
            return Err(undecided());
        }
    }
    if missed.is_empty() {
        return if wins.is_empty() { Err(Finding::Inapplicable) } else { Ok(()) };
    }
    // A bot may play a win that it does not see, by luck, so most of a kind is enough.
    let misses_of = |kind: Kind| missed.iter().filter(|(win, _)| win.kinds.contains(&kind)).count();
    let count_of = |kind: Kind| wins.iter().filter(|win| win.kinds.contains(&kind)).count();
    let is_unknown =
        |&kind: &Kind| misses_of(kind) >= LEAST_MISSED && 2 * misses_of(kind) >= count_of(kind);
    let is_known = |win: &&OnlyWin| !win.kinds.iter().any(is_unknown);
    let strays = missed.iter().filter(|(win, _)| is_known(win)).count();
    let taken = wins.iter().filter(is_known).count() - strays;
    if taken < LEAST_TAKEN || strays > STRAYS || strays == missed.len() {
        return Err(undecided());
    }
    let unknown = BTreeSet::from_iter(
        missed.iter().flat_map(|(win, _)| win.kinds.clone()).filter(is_unknown),
    );
    let (win, played) = missed
        .iter()
        .filter(|(win, _)| !is_known(win))
        .min_by_key(|(win, _)| win.board.moves().len())
        .ok_or_else(undecided)?;
    let found = format!(
        "it played {played}. It missed {} such wins, and took {taken} of other kinds",
        missed.len() - strays
    );
    let problem = Problem::new(format!("{}, which wins at once", win.text), found);
    let problem = problem
        .hinting(format!("its rules seem to lack {}", Vec::from_iter(unknown).join(", and ")));
    Err(Finding::Problem(
        problem.showing(format!("the board after {}:", win.board.line()), &win.board.to_string()),
    ))
}
