//! Moves as people type them at the terminal, where one move stands alone.

use sowstone_core::game::IllegalMove;
use sowstone_engine::Board;

/// The legal move that `typed` means, in the game's standard notation.
pub fn understand(board: &Board, typed: &str) -> Result<String, IllegalMove> {
    let attempt = |text: &str| board.clone().push(text);
    let (typed, lower) = (typed.trim(), typed.trim().to_ascii_lowercase());
    match (board.scene().is_some_and(|it| it.seeds().is_some()), lower.as_bytes()) {
        // Only one row can be meant, so the case does not matter.
        (true, &[pit @ (b'a'..=b'h' | b'1'..=b'8')]) => {
            let index = pit - if pit.is_ascii_digit() { b'1' } else { b'a' };
            let first = b"Aa"[board.colour_of(board.turn())];
            attempt(&char::from(first + index).to_string())
        }
        (true, b"pass") => attempt("skip"),
        _ => attempt(typed),
    }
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
        let played = board.push_all("54, e5 (34 54) g5-e5");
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
