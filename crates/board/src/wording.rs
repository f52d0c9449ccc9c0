//! What the boards call the sides, and how they say that a game has ended.

use sowstone_core::game::{Outcome, Scene, Side, Stores};
use sowstone_engine::Board;

/// What the colours are called, beginning with the one that moves first.
pub(super) fn colour_names(board: &Board) -> [&'static str; 2] {
    match board.scene() {
        Some(Scene::Squares { .. }) => ["Black", "White"],
        Some(Scene::Columns { .. }) => ["Red", "Yellow"],
        Some(Scene::Pits { .. } | Scene::Rows { .. }) => ["South", "North"],
        _ => ["First", "Second"],
    }
}

/// What the first and the second player are called on this board, after the colours that they have.
pub fn side_names(board: &Board) -> [&'static str; 2] {
    Side::BOTH.map(|player| colour_names(board)[board.colour_of(player)])
}

/// Who has won and why, if the game is over.
pub(super) fn ending(board: &Board) -> Option<String> {
    let (outcome, names) = (board.result()?, side_names(board));
    let result = match outcome {
        Outcome::Win(side) => format!("{} wins", names[side]),
        Outcome::Draw => "The game is drawn".into(),
    };
    let count = board
        .stores()
        .map(|Stores([first, second])| format!(", {} to {}", first.max(second), first.min(second)));
    let cause = match (board.scene(), outcome) {
        _ if board.has_repeated() => ": the position has come up twice".into(),
        (Some(Scene::Squares { .. }), Outcome::Win(side)) => {
            format!(": {} cannot move", names[!side])
        }
        (Some(Scene::Columns { .. }), Outcome::Draw) => ": the board is full".into(),
        _ => String::new(),
    };
    Some(format!("{result}{}{cause}.", count.unwrap_or_default()))
}
