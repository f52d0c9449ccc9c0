//! Positions that a bot's author is likely to have overlooked, found by random play.

use std::collections::{BTreeMap, BTreeSet};

use sowstone_core::game::{IllegalMove, PositionLine};
use sowstone_core::random::{Random, Seed};
use sowstone_engine::Board;

const GAMES: u32 = 200;
/// The budget of plies over all games, so large boards get fewer games.
const PLIES: usize = 20_000;
const EXAMPLES: usize = 4;

/// A few position lines for each kind of rare position that the game has.
pub(super) fn rare(rules: &Board) -> BTreeMap<&'static str, Vec<PositionLine>> {
    let (mut random, mut found) = (Random::new(Seed(1)), BTreeMap::<_, Vec<_>>::new());
    let mut plies = 0;
    for _ in 0..GAMES {
        let mut board = rules.at_start();
        let (mut words, mut in_this_game, mut last_mover) =
            (BTreeSet::new(), BTreeSet::new(), None);
        while board.result().is_none() && plies < PLIES {
            let moves_again = last_mover.replace(board.turn()) == Some(board.turn());
            let kinds = kinds_of(&board, &mut words)
                .into_iter()
                .chain(moves_again.then_some("the same side moves again"));
            for kind in kinds.filter(|&kind| in_this_game.insert(kind)) {
                let examples = found.entry(kind).or_default();
                examples.extend((examples.len() < EXAMPLES).then(|| board.line()));
            }
            board.play_randomly(1, &mut random);
            plies += 1;
        }
    }
    found
}

/// The rare kinds that this position is of. `words` collects moves that were legal earlier in the
/// game, which are retried to see which rule now forbids them.
fn kinds_of(board: &Board, words: &mut BTreeSet<String>) -> Vec<&'static str> {
    const MOST_WORDS: usize = 16;
    let legal = board.legal_moves();
    words.extend(legal.iter().take(MOST_WORDS.saturating_sub(words.len())).cloned());
    let mut kinds = Vec::new();
    kinds.extend((legal.len() == 1 && words.len() > 6).then_some("only one move is legal"));
    kinds.extend(board.may_swap().then_some("the swap is open"));
    kinds.extend(board.has_swapped().then_some("the players have changed sides"));
    for word in words.iter().chain(&legal) {
        let mut next = board.clone();
        kinds.extend(match next.push(word) {
            Err(IllegalMove::ColumnFull) => Some("a column is full"),
            Err(IllegalMove::Starves) => Some("the other side has to be left seeds"),
            Err(IllegalMove::NoSkipLeft | IllegalMove::SkipAfterSkip) => {
                Some("a skip is not allowed")
            }
            Ok(_) if next.result().is_some() => match next.at_fen(&next.fen()) {
                Ok(without_history) if without_history.result().is_none() => {
                    Some("a move repeats a position")
                }
                _ => Some("a move ends the game"),
            },
            _ => None,
        });
    }
    kinds
}
