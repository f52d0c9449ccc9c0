//! Positions that a bot's author is likely to have overlooked, found by random play.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use sowstone_core::game::IllegalMove;
use sowstone_core::random::{Random, Seed};
use sowstone_engine::Board;

use super::kinds::{HARD_TO_PLAY, kinds};

const GAMES: usize = 200;
/// The budget of plies over all games, so large boards get fewer games.
const PLIES: usize = 20_000;
/// The positions of each kind in which a bot is asked for a move, and about which it is queried.
const ASKED: usize = 4;
const QUERIED: usize = 12;
/// The moves that a bot has to replay for the positions of whole games.
const REPLAYED: usize = 30_000;
/// How many of the first positions of a game are all queried.
const FIRST: usize = 150;

pub(super) struct Samples {
    /// A few positions of each rare kind, by a clause that describes it.
    pub rare: BTreeMap<String, Vec<Board>>,
    /// Many positions, the rare ones among them, by the length of their games.
    pub many: Vec<Board>,
}

/// Each position of the game that led to `board`, from the first.
pub(super) fn on_the_way(board: &Board) -> Vec<Board> {
    let earlier = |board: &Board| {
        let mut before = board.clone();
        before.pop().map(|_| before)
    };
    let mut boards = Vec::from_iter(std::iter::successors(Some(board.clone()), earlier));
    boards.reverse();
    boards
}

/// The ends of random games of at most so many plies.
pub(super) fn random_games(rules: &Board, plies: usize, seed: u64) -> impl Iterator<Item = Board> {
    let mut random = Random::new(Seed(seed));
    std::iter::repeat_with(move || {
        let mut board = rules.at_start();
        board.play_randomly(plies.try_into().unwrap_or(u32::MAX), &mut random);
        board
    })
}

pub(super) fn children(board: &Board) -> impl Iterator<Item = Board> {
    board.legal_moves().into_iter().filter_map(|text| {
        let mut child = board.clone();
        child.push(&text).ok().map(|_| child)
    })
}

impl Samples {
    pub(super) fn new(rules: &Board) -> Self {
        let (mut rare, mut by_move) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        let (mut many, mut plies, mut replayed) = (first_positions(rules), 0, 0);
        for end in random_games(rules, usize::MAX, 1).take(GAMES) {
            let (game, mut words, mut in_this_game) =
                (on_the_way(&end), BTreeSet::new(), BTreeSet::new());
            for (at, pair) in game.windows(2).enumerate() {
                let [board, after] = pair else { continue };
                let played = kinds(board, &end.moves()[at]);
                let mut found = Vec::from_iter(
                    kinds_of(board, &mut words).into_iter().map(|kind| (kind.to_owned(), board)),
                );
                if let Some(kind) = played
                    .last()
                    .filter(|kind| kind.starts_with("a jump") && board.legal_moves().len() == 1)
                {
                    found.push((format!("the only one is {kind}"), board));
                }
                if after.result().is_none() {
                    found.extend(
                        (after.turn() == board.turn())
                            .then(|| ("the same side moves again".into(), after)),
                    );
                    let hard = played.iter().filter(|kind| HARD_TO_PLAY.contains(kind));
                    found.extend(hard.map(|kind| (format!("the last move was {kind}"), after)));
                }
                for (kind, board) in
                    found.into_iter().filter(|(kind, _)| in_this_game.insert(kind.clone()))
                {
                    rare.entry(kind).or_default().push(board.clone());
                }
                for kind in played.into_iter().filter(|&kind| in_this_game.insert(kind.into())) {
                    by_move.entry(kind).or_default().push(after.clone());
                }
            }
            by_move.entry("the end").or_default().push(end.clone());
            plies += game.len();
            if replayed < REPLAYED {
                replayed += game.len() * game.len() / 2;
                many.extend(game);
            }
            if plies > PLIES {
                break;
            }
        }
        for boards in rare.values_mut().chain(by_move.values_mut()) {
            boards.sort_by_key(|board| board.moves().len());
            for board in boards.iter().take(QUERIED) {
                many.extend(on_the_way(board).into_iter().rev().take(2));
            }
            boards.truncate(ASKED);
        }
        let mut seen = HashSet::new();
        many.retain(|board| seen.insert(board.fen()));
        many.sort_by_key(|board| board.moves().len());
        Self { rare, many }
    }
}

/// The start, and the positions after it, breadth first.
fn first_positions(rules: &Board) -> Vec<Board> {
    let (mut boards, mut expanded) = (vec![rules.at_start()], 0);
    while expanded < boards.len() && boards.len() < FIRST {
        boards.extend(Vec::from_iter(children(&boards[expanded])));
        expanded += 1;
    }
    boards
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
