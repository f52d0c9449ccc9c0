//! What the boards call the sides, and how they say that a game has ended and what decided it.

use sowstone_core::game::{Outcome, Scene, Side, Stores};
use sowstone_engine::{Board, ReviewedMove, Verdict};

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

/// One sentence on the move that decided a game: the last that changed its result.
pub fn decision(game: &Board, review: &[ReviewedMove]) -> Option<String> {
    let (first, names) = (review.first()?, side_names(game));
    let is_proven = |it: &ReviewedMove| it.before.is_some() && it.after.is_some();
    // A move that gives up an estimated lead has not decided the game for the one who won it anyway.
    let winner = Side::BOTH.into_iter().find(|&side| game.result() == Some(Outcome::Win(side)));
    let last = review.iter().rfind(|it| it.grade.is_some() && Some(it.side) != winner);
    let Some(ReviewedMove { ply, side, played, better, before, after, .. }) = last else {
        let start = first.before.filter(|_| review.iter().all(is_proven));
        return Some(match start {
            Some(Verdict::Win) => {
                format!("The game was lost for {} from the start.", names[!first.side])
            }
            Some(Verdict::Loss) => {
                format!("The game was lost for {} from the start.", names[first.side])
            }
            Some(Verdict::Draw) => {
                "The game was a draw from the start, and no move changed that.".into()
            }
            None => "No single move was found that decided the game.".into(),
        });
    };
    let (name, better) = (names[*side], better.as_deref().unwrap_or_default());
    let is_certain = review[ply - first.ply..].iter().all(is_proven);
    Some(match before.zip(*after).filter(|_| is_certain) {
        Some((before, after)) => format!(
            "Move {ply} decided the game: {name} played {played}, which turned a {before} into a {after}. {better} keeps the {before}."
        ),
        None => format!(
            "Move {ply} seems to have decided the game: {name} played {played}, where {better} was better."
        ),
    })
}
