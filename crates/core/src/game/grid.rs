//! The notation of any game that is played with stones on a grid.

use std::fmt::Write;

use super::{IllegalMove, Place, PositionError, Scene, Side, Size};

const MALFORMED: PositionError = PositionError::Notation {
    expected: "rows of x, o and counts of empty cells, joined by /, then x or o to move",
};

/// A board cell by cell, which reads and writes positions as Konane and Connect N do.
///
/// ```
/// # use sowstone_core as sowstone;
/// use sowstone::game::{Grid, Place, Side, Size};
///
/// let size = Size { width: 3, height: 2 };
/// let grid = Grid::parse("x2/1oo o", size)?;
/// assert_eq!((grid.stone(Place(0)), grid.mover()), (Some(Side::First), Side::Second));
/// assert_eq!(Grid::new(size, Side::First, |place| grid.stone(place)).fen(), "x2/1oo x");
/// # Ok::<(), sowstone_core::game::PositionError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Grid {
    pub(super) size: Size,
    /// In reading order from the top left.
    pub(super) cells: Vec<Option<Side>>,
    pub(super) mover: Side,
}

impl Grid {
    /// Builds a grid by calling `stone` for the owner of each place.
    pub fn new(size: Size, mover: Side, stone: impl Fn(Place) -> Option<Side>) -> Self {
        Self { size, mover, cells: (0..size.cells()).map(Place).map(stone).collect() }
    }

    /// Reads a `fen`, which has to be of this size.
    pub fn parse(fen: &str, size: Size) -> Result<Self, PositionError> {
        let mut words = fen.split_whitespace();
        let (Some(rows), Some(&[mover]), None) =
            (words.next(), words.next().map(str::as_bytes), words.next())
        else {
            return Err(MALFORMED);
        };
        let mover = side_of(mover).ok_or(MALFORMED)?;
        let found = rows.split('/').count();
        if found != size.height as usize {
            return Err(PositionError::RowCount { found, size });
        }
        let mut cells = Vec::new();
        for (row, text) in (1..).zip(rows.split('/')) {
            let runs = parse_row(text)?;
            let found = runs.iter().map(|&(_, length)| usize::from(length)).sum();
            if found != size.width as usize {
                return Err(PositionError::RowLength { row, found, size });
            }
            for (cell, length) in runs {
                cells.extend(std::iter::repeat_n(cell, length.into()));
            }
        }
        Ok(Self { size, cells, mover })
    }

    /// The owner of the stone on this place, if there is one.
    pub fn stone(&self, Place(index): Place) -> Option<Side> {
        *self.cells.get(index as usize)?
    }

    /// The places of `side`'s stones.
    pub fn stones(&self, side: Side) -> impl Iterator<Item = Place> {
        (0..self.size.cells()).map(Place).filter(move |&place| self.stone(place) == Some(side))
    }

    /// Whose stone is on each place, in reading order from the top left.
    pub fn into_cells(self) -> Vec<Option<Side>> {
        self.cells
    }

    /// Whose turn it is.
    pub fn mover(&self) -> Side {
        self.mover
    }

    /// Writes the `fen`.
    pub fn fen(&self) -> String {
        let rows: Vec<String> = self.rows().map(format_row).collect();
        format!("{} {}", rows.join("/"), symbol(Some(self.mover)))
    }

    /// The board for a terminal, with letters under its columns.
    pub fn diagram(&self) -> String {
        self.diagram_with(|column| column_letter(column).into())
    }

    /// The board for the browser.
    pub fn scene(self) -> Scene {
        Scene::Squares { size: self.size, stones: self.cells }
    }

    /// The board for a terminal, with these names under its columns, which count from 0.
    pub fn diagram_with(&self, column_name: impl Fn(u32) -> String) -> String {
        let mut text = String::new();
        for (row, cells) in (1..=self.size.height).rev().zip(self.rows()) {
            let _ = write!(text, "{row:>2}");
            text.extend(cells.iter().flat_map(|&cell| [' ', ' ', symbol(cell)]));
            text.push('\n');
        }
        text.push_str("  ");
        text.extend((0..self.size.width).map(|column| format!("{:>3}", column_name(column))));
        text
    }

    fn rows(&self) -> impl Iterator<Item = &[Option<Side>]> {
        self.cells.chunks(self.size.width.max(1) as usize)
    }
}

impl Size {
    /// A square's name: a letter for its column and a number for its row, from `a1` at the bottom
    /// left.
    ///
    /// ```
    /// # use sowstone_core::game::{Place, Size};
    /// assert_eq!(Size { width: 8, height: 8 }.square_name(Place(1)), "b8");
    /// ```
    pub fn square_name(self, Place(index): Place) -> String {
        let width = self.width.max(1);
        format!("{}{}", column_letter(index % width), self.height.saturating_sub(index / width))
    }

    /// Reads a move that is the names of `N` squares, in any case. `expected` ends the sentence
    /// "a move here is …".
    ///
    /// ```
    /// # use sowstone_core::game::{IllegalMove, Place, Size};
    /// let size = Size { width: 8, height: 8 };
    /// assert_eq!(size.read_squares("B8b7", "two squares"), Ok([Place(1), Place(9)]));
    /// assert_eq!(size.read_squares::<1>("a9", "a square"), Err(IllegalMove::OffBoard));
    /// ```
    pub fn read_squares<const N: usize>(
        self,
        mut text: &str,
        expected: &'static str,
    ) -> Result<[Place; N], IllegalMove> {
        let (mut places, mut on_board) = ([Place(0); N], true);
        for place in &mut places {
            let (column, rank);
            (column, rank, text) = split_square(text).ok_or(IllegalMove::Notation { expected })?;
            on_board &= column < self.width && (1..=self.height).contains(&rank);
            *place = Place(self.height.saturating_sub(rank) * self.width + column);
        }
        match (text.is_empty(), on_board) {
            (false, _) => Err(IllegalMove::Notation { expected }),
            (_, false) => Err(IllegalMove::OffBoard),
            _ => Ok(places),
        }
    }
}

fn column_letter(column: u32) -> char {
    ('a'..='z').nth(column as usize).unwrap_or('?')
}

/// Splits a leading square such as `d12` into its column from 0, its rank from 1, and the rest.
pub fn split_square(text: &str) -> Option<(u32, u32, &str)> {
    let letter = text.bytes().next().filter(u8::is_ascii_alphabetic)?;
    let digits = text[1..].bytes().take_while(u8::is_ascii_digit).count();
    let (rank, rest) = text[1..].split_at(digits);
    Some(((letter.to_ascii_lowercase() - b'a').into(), rank.parse().ok()?, rest))
}

/// The `(column, row)` of every cell, in reading order.
pub fn places(size: Size) -> impl Iterator<Item = (u32, u32)> {
    (0..size.height).flat_map(move |row| (0..size.width).map(move |column| (column, row)))
}

fn parse_row(mut text: &str) -> Result<Vec<(Option<Side>, u8)>, PositionError> {
    let mut runs = Vec::new();
    while let Some(first) = text.bytes().next() {
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        runs.push(match digits {
            0 if first == b'.' => (None, 1),
            0 => (Some(side_of(first).ok_or(MALFORMED)?), 1),
            _ if first == b'0' => return Err(MALFORMED),
            _ => (None, text[..digits].parse().map_err(|_| MALFORMED)?),
        });
        text = &text[digits.max(1)..];
    }
    Ok(runs)
}

fn format_row(cells: &[Option<Side>]) -> String {
    let runs = cells.chunk_by(|left, right| left.is_none() && right.is_none());
    runs.map(|run| run[0].map_or(run.len().to_string(), |side| symbol(Some(side)).into())).collect()
}

fn side_of(letter: u8) -> Option<Side> {
    match letter.to_ascii_lowercase() {
        b'x' => Some(Side::First),
        b'o' => Some(Side::Second),
        _ => None,
    }
}

fn symbol(cell: Option<Side>) -> char {
    match cell {
        Some(Side::First) => 'x',
        Some(Side::Second) => 'o',
        None => '.',
    }
}
