//! Other programs' ways of writing moves and positions. A dialect changes notation only.

use serde::{Deserialize, Serialize};
use sowstone_core::game::{LineError, PositionLine, SWAP, Start};
use sowstone_core::text::number;
use sowstone_core::{Info, Score};
use sowstone_engine::Board;

const CFOUR_STONES_EACH: usize = 21;
/// The score of a win in cp. Aualé shows scores as seeds, and a win is worth all 48.
const AUALE_WIN: i32 = 4800;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    /// Sowstone's own notation
    #[default]
    Standard,
    /// Aualé's Oware: the moves of a list are run together, and every score is in cp
    Auale,
    /// Cute Chess's Connect Four: a move is a drop on the cell where the stone lands, P@d1
    Cfour,
    /// Connect N with columns as letters from a
    Letters,
}

impl Dialect {
    /// The `UCI_Variant` by which Cute Chess asks for its dialect.
    pub const CFOUR_VARIANT: &str = "cfour";

    /// The game that the dialect implies if none is named.
    pub fn usual_game(self) -> Option<&'static str> {
        match self {
            Self::Standard => None,
            Self::Auale => Some("oware"),
            Self::Cfour | Self::Letters => Some("connect4"),
        }
    }

    /// `None` if the dialect fits the game with this full spec. Otherwise the games that it is for.
    pub fn misfit(self, spec: &str) -> Option<&'static str> {
        let goal =
            spec.strip_prefix("connect").and_then(|rest| number::<u32>(rest.split(':').next()?));
        match self {
            Self::Auale if spec != "oware" => Some("oware"),
            Self::Cfour if spec != "connect4:7x6" => Some("connect4:7x6"),
            Self::Letters if goal.is_none() => Some("Connect N"),
            _ => None,
        }
    }

    /// Writes `line` in this dialect. Its moves must be separated by spaces.
    pub fn write_line(self, line: &PositionLine) -> PositionLine {
        let (start, fen) = match &line.start {
            Start::Initial => (Start::Initial, ""),
            Start::Fen(fen) => (Start::Fen(self.write_fen(fen)), fen.as_str()),
        };
        let moves = self.write_sequence(fen, &Vec::from_iter(line.moves.split_whitespace()));
        PositionLine { start, moves: moves.join(if self == Self::Auale { "" } else { " " }) }
    }

    /// Writes moves that follow each other from the position `fen`.
    pub fn write_sequence(self, fen: &str, moves: &[impl AsRef<str>]) -> Vec<String> {
        let mut heights = column_heights(fen);
        let write = |legal: &str| match self {
            Self::Standard | Self::Auale => legal.into(),
            _ if legal == SWAP => legal.into(),
            Self::Cfour | Self::Letters => self.drop_stone(&mut heights, legal),
        };
        moves.iter().map(AsRef::as_ref).map(write).collect()
    }

    /// Rewrites what a search of the position `fen` reports.
    pub fn write_info(self, fen: &str, mut info: Info) -> Info {
        info.pv = self.write_sequence(fen, &info.pv);
        if self == Self::Auale {
            info.pv = Vec::from_iter((!info.pv.is_empty()).then(|| info.pv.concat()));
            info.score = info.score.map(|score| match score {
                Score::Cp(cp) => Score::Cp(cp.clamp(1 - AUALE_WIN, AUALE_WIN - 1)),
                Score::Mate(plies) => Score::Cp(plies.signum() * AUALE_WIN),
            });
        }
        info
    }

    pub fn write_fen(self, fen: &str) -> String {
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
    pub fn write_move(self, fen: &str, legal: &str) -> String {
        self.write_sequence(fen, &[legal]).concat()
    }

    /// The standard spelling of `text` if it is a legal move in this dialect, or else `text`.
    pub fn read_move(self, board: &Board, text: String) -> String {
        if matches!(self, Self::Standard | Self::Auale) {
            return text;
        }
        let fen = board.fen();
        let mut moves = board.legal_moves().into_iter();
        moves.find(|legal| self.write_move(&fen, legal).eq_ignore_ascii_case(&text)).unwrap_or(text)
    }

    /// The standard spelling of a start. Whatever is not in this dialect is left as it is.
    pub fn read_start(self, start: Start) -> Start {
        let (Self::Cfour, Start::Fen(fen)) = (self, &start) else { return start };
        let mut words = fen.split_whitespace();
        let rows = words.next().and_then(|board| board.split('[').next()).unwrap_or_default();
        let mover = match words.next() {
            Some("w") => 'x',
            Some("b") => 'o',
            _ => return start,
        };
        Start::Fen(format!("{} {mover}", rows.replace('P', "x").replace('p', "o")))
    }

    /// Plays a list of moves in this dialect or the standard one.
    pub fn push_all(self, board: &mut Board, list: &str) -> Result<(), LineError> {
        let moves = self.split_moves(board, list);
        let played = board.push_each(&moves, |board, text| Ok(self.read_move(board, text.into())));
        played.map_err(|error| match error {
            LineError::Move { text, place, cause, .. } => {
                LineError::Move { text, place, cause, legal: self.legal_moves(board) }
            }
            other => other,
        })
    }

    /// The standard spelling of a list of moves that could each be played next.
    pub fn read_choices(self, board: &Board, list: &str) -> String {
        let moves = self.split_moves(board, list).into_iter();
        Vec::from_iter(moves.map(|text| self.read_move(board, text.into()))).join(" ")
    }

    pub fn legal_moves(self, board: &Board) -> Vec<String> {
        let fen = board.fen();
        board.legal_moves().iter().map(|legal| self.write_move(&fen, legal)).collect()
    }

    fn split_moves<'a>(self, board: &Board, list: &'a str) -> Vec<&'a str> {
        let split = |word: &'a str| {
            let is_run = self == Self::Letters
                && !word.eq_ignore_ascii_case(SWAP)
                && word.bytes().all(|it| it.is_ascii_alphabetic());
            word.split_inclusive(move |_| is_run)
        };
        board.split_moves(list).into_iter().flat_map(split).collect()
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
                dialect.write_line(&standard.parse::<PositionLine>().unwrap()).to_string(),
                written
            );
        }
    }

    #[test]
    fn a_drop_has_to_name_the_cell_where_it_lands() {
        let read = |text: &str| {
            Dialect::Cfour.read_move(
                &Board::new("connect4").unwrap().at(&"44".parse().unwrap()).unwrap(),
                text.into(),
            )
        };
        assert_eq!([read("p@d3"), read("P@d1")], ["4", "P@d1"]);
    }
}
