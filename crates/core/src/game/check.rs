//! The conformance test for a game: random playouts, checked against the contract of [`Game`].

use thiserror::Error;

use super::{DynBoard, Game, GameState};
use crate::random::{Random, Seed};

/// Far more than any random game should take.
const MOST_PLIES: usize = 10_000;
/// Keywords of commands and files. A move with one of these names would be read as the keyword.
const RESERVED: &str = "0000 startpos fen moves depth nodes movetime movestogo searchmoves trace \
                        infinite ponder perft wtime btime winc binc p1time p2time p1inc p2inc";

/// A requirement of [`Game`] that a game does not meet, and the moves that show it.
#[derive(Clone, PartialEq, Eq, Debug, Error)]
#[error("{requirement}, but that fails after: startpos moves {}", moves.join(" "))]
pub struct ContractViolation {
    requirement: &'static str,
    moves: Vec<String>,
}

/// Plays `games` random games with fixed seeds, and checks each position against the contract of
/// [`Game`]. Call it from a test.
pub fn check_rules(game: &impl Game, games: u32) -> Result<(), ContractViolation> {
    let rules: Box<dyn DynBoard> = GameState::at_start(game.clone()).into();
    (0..games).try_for_each(|seed| check_game(&*rules, Seed(seed.into())).map(drop))
}

/// Plays and checks one random game, and returns its moves.
pub fn check_game(rules: &dyn DynBoard, seed: Seed) -> Result<Vec<String>, ContractViolation> {
    let (mut board, mut random, mut moves) = (rules.at_start(), Random::new(seed), Vec::new());
    loop {
        let too_long = (moves.len() > MOST_PLIES).then_some("every game has to end");
        if let Some(requirement) = violated_requirement(&*board).or(too_long) {
            return Err(ContractViolation { requirement, moves });
        }
        if board.outcome().is_some() {
            return Ok(moves);
        }
        moves.extend(board.play_randomly(1, &mut random));
    }
}

fn violated_requirement(board: &dyn DynBoard) -> Option<&'static str> {
    let (fen, legal, is_over) = (board.fen(), board.legal_moves(), board.outcome().is_some());
    let count = board.perft(1, &|| false);
    let reloaded = board.at_fen(&Vec::from_iter(fen.split_whitespace()).join(" ")).ok();
    let is_same = |other: &dyn DynBoard| {
        (other.fen(), other.canonical_key()) == (fen.clone(), board.canonical_key())
            && (board.has_repeated() || other.legal_moves() == legal)
    };
    let is_word = |text: &String| {
        let is_odd = |letter: char| letter.is_whitespace() || ",:=#()".contains(letter);
        !text.is_empty()
            && !text.contains(is_odd)
            && !RESERVED.split_whitespace().any(|word| word.eq_ignore_ascii_case(text))
            && board.split_moves(text).len() == 1
    };
    let reads_back = |text: &String| board.duplicate().play(text).as_ref() == Ok(text);
    let by_points = board.stores().filter(|_| is_over).map(|stores| stores.outcome());
    [
        (is_over || !legal.is_empty(), "a position with no outcome has to have a move"),
        (count == Some(legal.len() as u64), "move_count has to count the moves"),
        (legal.iter().all(is_word), "a move has to be one plain word"),
        (legal.iter().all(reads_back), "parse_move has to read what format_move writes"),
        (
            (1..legal.len()).all(|at| !legal[..at].contains(&legal[at])),
            "moves have to differ in name",
        ),
        (board.duplicate().play("?").is_err(), "parse_move has to refuse what is no move"),
        (!fen.contains(['\n', '#']) && !fen.contains("moves"), "a fen has to fit in a command"),
        (
            reloaded.as_deref().is_some_and(is_same),
            "a fen has to give back its position and its key",
        ),
        (by_points.is_none() || by_points == board.outcome(), "the higher store has to win"),
    ]
    .into_iter()
    .find_map(|(is_kept, requirement)| (!is_kept).then_some(requirement))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{IllegalMove, Outcome, PositionError, Side};

    /// A game that counts down from 3, and violates the requirement whose text contains this word.
    #[derive(Clone)]
    struct Faulty(&'static str);

    impl Game for Faulty {
        type Position = u8;
        type Move = ();

        fn spec(&self) -> String {
            "faulty".into()
        }
        fn start(&self) -> u8 {
            3
        }
        fn side_to_move(&self, _: &u8) -> Side {
            Side::First
        }
        fn outcome(&self, &left: &u8) -> Option<Outcome> {
            (left == 0).then_some(Outcome::Draw)
        }
        fn moves(&self, &left: &u8) -> impl Iterator<Item = ()> {
            let count = match (self.0, left) {
                ("outcome", 1) => 0,
                ("differ", 1) => 2,
                _ => 1,
            };
            std::iter::repeat_n((), count)
        }
        fn play(&self, left: &u8, (): ()) -> u8 {
            left - u8::from(self.0 != "end")
        }
        fn key(&self, &left: &u8) -> u64 {
            left.into()
        }
        fn parse_position(&self, fen: &str) -> Result<u8, PositionError> {
            Ok(if self.0 == "give back" { 3 } else { fen.parse().unwrap() })
        }
        fn format_position(&self, left: &u8) -> String {
            left.to_string()
        }
        fn parse_move(&self, _: &u8, text: &str) -> Result<(), IllegalMove> {
            if text != "?" || self.0 == "refuse" { Ok(()) } else { Err(IllegalMove::OffBoard) }
        }
        fn format_move(&self, _: &u8, (): ()) -> String {
            if self.0 == "plain word" { "a,b" } else { "down" }.into()
        }
    }

    #[test]
    fn each_broken_promise_is_named() {
        assert_eq!(check_rules(&Faulty(""), 1), Ok(()));
        for word in ["outcome", "differ", "end", "give back", "refuse", "plain word"] {
            assert!(
                check_rules(&Faulty(word), 1).unwrap_err().requirement.contains(word),
                "{word}"
            );
        }
    }
}
