//! Moves as people type them.

use sowstone_core::game::{IllegalMove, LineError, Scene, Side, split_square};
use sowstone_engine::Board;

/// A column from 0 and a rank from 1.
type Square = (u32, u32);

/// The legal move that `typed` means, in the game's standard notation.
pub fn understand(board: &Board, typed: &str) -> Result<String, IllegalMove> {
    let attempt = |text: &str| board.clone().push(text);
    let (typed, lower) = (typed.trim(), typed.trim().to_ascii_lowercase());
    match (board.scene(), lower.as_bytes()) {
        (Some(Scene::Squares { .. }), _) => match squares(&lower).as_deref() {
            Some([only]) => attempt(&name(only)),
            Some(path @ [_, _, ..]) => jump(path, attempt),
            _ => attempt(typed),
        },
        (Some(Scene::Columns { .. }), &[letter @ b'a'..=b'z']) => {
            attempt(&(letter - b'a' + 1).to_string())
        }
        // Only one row can be meant, so the case does not matter.
        (Some(Scene::Pits { .. }), &[pit @ (b'a'..=b'f' | b'1'..=b'6')]) => {
            let index = pit - if pit.is_ascii_digit() { b'1' } else { b'a' };
            let first = if board.turn() == Side::First { b'A' } else { b'a' };
            attempt(&char::from(first + index).to_string())
        }
        (Some(Scene::Pits { .. }), b"pass") => attempt("skip"),
        _ => attempt(typed),
    }
}

/// Plays a list of moves, in which jumps may be written as `d2-d6` or `(24 44 64)`.
pub fn play_typed(board: &mut Board, list: &str) -> Result<(), LineError> {
    if !matches!(board.scene(), Some(Scene::Squares { .. })) {
        return board.push_all(list);
    }
    let mut moves = Vec::new();
    for (part, is_bracketed) in list.split(['(', ')']).zip([false, true].into_iter().cycle()) {
        moves.extend(if is_bracketed { vec![part] } else { board.split_moves(part) });
    }
    board.push_each(&moves, understand)
}

/// The squares of `d2d6`, `d2-d4-d6`, `d2 x d6`, `d2 to d6` or Bryn Mawr's `(24 44 64)`, which has
/// the row and then the column.
fn squares(text: &str) -> Option<Vec<Square>> {
    let text = text.replace("to", " ");
    let words = text.split(|gap: char| !gap.is_ascii_alphanumeric() || gap == 'x');
    let mut found = Vec::new();
    for mut word in words.filter(|word| !word.is_empty()) {
        if let &[row @ b'0'..=b'9', column @ b'1'..=b'9'] = word.as_bytes() {
            found.push(((column - b'1').into(), (row - b'0').into()));
            continue;
        }
        while !word.is_empty() {
            let (column, rank, rest) = split_square(word)?;
            found.push((column, rank));
            word = rest;
        }
    }
    Some(found)
}

fn name(&(column, rank): &Square) -> String {
    format!("{}{rank}", char::from(b'a' + column as u8))
}

/// The Konane move along `path`. Each square after the first must be a legal landing square,
/// further along one straight line.
fn jump(
    path: &[Square],
    attempt: impl Fn(&str) -> Result<String, IllegalMove>,
) -> Result<String, IllegalMove> {
    let heading = |hop: &[Square]| (hop[1].0.cmp(&hop[0].0), hop[1].1.cmp(&hop[0].1));
    if path.windows(2).any(|hop| heading(hop) != heading(path)) {
        return Err(IllegalMove::NotStraight);
    }
    let to = |landing| attempt(&(name(&path[0]) + &name(landing)));
    path[1..].iter().try_fold(String::new(), |_, landing| to(landing))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_write_a_move_means_that_move() {
        let before_the_double_jump = "d5 e5 d3d5 g5e5 b3d3 c5c3 f7f5 d6f6 h7f7";
        for (spec, line, meant, spellings) in [
            ("konane", "startpos", "d5", "D5|54|(54)| d5 "),
            (
                "konane",
                before_the_double_jump,
                "d2d6",
                "d2d6|D2-D6|d2 d6|d2xd4xd6|d2 to d6|d2d4d6|d2->d6|(24 44 64)|24,64",
            ),
            ("connect4", "startpos", "4", "4|d|D"),
            ("oware", "startpos", "B", "B|b|2"),
            ("oware", "A", "b", "B|b|2"),
            ("bohnenspiel-mcgill", "startpos", "skip", "SKIP|pass"),
        ] {
            for typed in spellings.split('|') {
                assert_eq!(
                    understand(
                        &Board::new(spec).unwrap().at(&line.parse().unwrap()).unwrap(),
                        typed
                    )
                    .as_deref(),
                    Ok(meant),
                    "{typed}"
                );
            }
        }
    }

    #[test]
    fn a_list_may_mix_the_ways() {
        let mut board = Board::new("konane").unwrap();
        let played = play_typed(&mut board, "54, e5 (34 54) g5-e5");
        assert_eq!(played, Ok(()));
        assert_eq!(board.moves(), ["d5", "e5", "d3d5", "g5e5"]);
    }

    #[test]
    fn the_squares_in_between_count() {
        let board = Board::new("konane")
            .unwrap()
            .at(&"d5 e5 d3d5 g5e5 b3d3 c5c3 f7f5 d6f6 h7f7".parse().unwrap())
            .unwrap();
        for (typed, cause) in [
            ("(24 44 46)", IllegalMove::NotStraight),
            ("d2 d6 d4", IllegalMove::NotStraight),
            ("d2 d3 d6", IllegalMove::NothingToJump),
            ("d2 d99", IllegalMove::OffBoard),
        ] {
            assert_eq!(understand(&board, typed), Err(cause), "{typed}");
        }
        for typed in ["", "é", "d", "5", "543", "x", "d2d99999999999"] {
            assert!(
                matches!(understand(&board, typed), Err(IllegalMove::Notation { .. })),
                "{typed}"
            );
        }
    }
}
