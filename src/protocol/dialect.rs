//! Other programs' ways of writing moves and positions. A dialect changes notation only.

use serde::{Deserialize, Serialize};

use crate::base::text::number;
use crate::game::{Board, PositionLine, Start};

const CFOUR_STONES_EACH: usize = 21;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Dialect {
    #[default]
    Standard,
    /// Aualé's Oware: the moves of a list are run together.
    Auale,
    /// Cute Chess's Connect Four: a move is a drop on the cell where the stone lands, `P@d1`.
    Cfour,
    /// Columns are letters from `a`.
    Letters,
}

impl Dialect {
    /// The games that the dialect is for, unless the one with this full spec is among them.
    pub(crate) fn misfit(self, spec: &str) -> Option<&'static str> {
        match self {
            Self::Auale if spec != "oware" => Some("oware"),
            Self::Cfour if spec != "connect4:7x6" => Some("connect4:7x6"),
            Self::Letters if !spec.starts_with("connect") => Some("Connect N"),
            _ => None,
        }
    }

    /// `line` must have its moves spelled singly, with spaces between.
    pub(crate) fn write_line(self, line: &PositionLine) -> PositionLine {
        let (start, fen) = match &line.start {
            Start::Initial => (Start::Initial, ""),
            Start::Fen(fen) => (Start::Fen(self.write_fen(fen)), fen.as_str()),
        };
        let moves = match self {
            Self::Standard => line.moves.clone(),
            Self::Auale => line.moves.replace(' ', ""),
            Self::Cfour | Self::Letters => {
                let mut heights = column_heights(fen);
                let moves = line
                    .moves
                    .split_whitespace()
                    .map(|column| self.drop_stone(&mut heights, column));
                moves.collect::<Vec<_>>().join(" ")
            }
        };
        PositionLine { start, moves }
    }

    pub(crate) fn write_fen(self, fen: &str) -> String {
        let (Self::Cfour, Some((rows, mover))) = (self, fen.split_once(' ')) else {
            return fen.into();
        };
        let played = |stone| rows.matches(stone).count();
        let in_hand =
            |stone, letter: &str| letter.repeat(CFOUR_STONES_EACH.saturating_sub(played(stone)));
        let (board, side) =
            (rows.replace('x', "P").replace('o', "p"), if mover == "x" { 'w' } else { 'b' });
        format!(
            "{board}[{}{}] {side} - - 0 {}",
            in_hand('x', "P"),
            in_hand('o', "p"),
            played('o') + 1
        )
    }

    /// Writes a legal move of the position `fen`.
    pub(crate) fn write_move(self, fen: &str, legal: &str) -> String {
        match self {
            Self::Standard | Self::Auale => legal.into(),
            Self::Cfour | Self::Letters => self.drop_stone(&mut column_heights(fen), legal),
        }
    }

    /// The standard spelling of `text` if it is a legal move in this dialect, or else `text`.
    pub(crate) fn read_move(self, board: &dyn Board, text: String) -> String {
        if matches!(self, Self::Standard | Self::Auale) {
            return text;
        }
        let fen = board.fen();
        let mut moves = board.legal_moves().into_iter();
        moves.find(|legal| self.write_move(&fen, legal).eq_ignore_ascii_case(&text)).unwrap_or(text)
    }

    fn drop_stone(self, heights: &mut [u8; 16], column: &str) -> String {
        let column = number::<u8>(column).map_or(0, |column| column.wrapping_sub(1) % 16);
        let (letter, height) = (char::from(b'a' + column), &mut heights[usize::from(column)]);
        *height = height.saturating_add(1);
        if self == Self::Cfour { format!("P@{letter}{height}") } else { letter.into() }
    }
}

/// The stones in each column of a board of up to nine columns, which is all that `cfour` needs.
fn column_heights(fen: &str) -> [u8; 16] {
    let mut heights = [0; 16];
    for row in fen.split(' ').take(1).flat_map(|rows| rows.split('/')) {
        let mut column = 0;
        for cell in row.chars() {
            heights[column % 16] += u8::from(cell.is_alphabetic());
            column += cell.to_digit(10).unwrap_or(1) as usize;
        }
    }
    heights
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::tests::board;
    use crate::protocol::parse_position_line;

    #[test]
    fn lines_are_written_in_each_dialect() {
        let hand = format!("[{}{}]", "P".repeat(19), "p".repeat(20));
        for (dialect, standard, written) in [
            (Dialect::Auale, "B f D", "startpos moves BfD".into()),
            (Dialect::Letters, "1 12 4", "startpos moves a l d".into()),
            (Dialect::Cfour, "4 4 7", "startpos moves P@d1 P@d2 P@g1".into()),
            (
                Dialect::Cfour,
                "fen 7/7/7/7/3o3/x2x3 o moves 4 1",
                format!("fen 7/7/7/7/3p3/P2P3{hand} b - - 0 2 moves P@d3 P@a2"),
            ),
        ] {
            assert_eq!(
                dialect.write_line(&parse_position_line(standard).unwrap()).to_string(),
                written
            );
        }
    }

    #[test]
    fn a_drop_has_to_name_the_cell_where_it_lands() {
        let read = |text: &str| Dialect::Cfour.read_move(&*board("connect4", "44"), text.into());
        assert_eq!([read("p@d3"), read("P@d1")], ["4", "P@d1"]);
    }
}
