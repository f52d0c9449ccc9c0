//! The `fen` and the diagram of any game played with stones on a grid.

use std::fmt::Write;

use super::{PositionError, Side, Size};

const MALFORMED: PositionError = PositionError::Notation {
    expected: "rows of x, o and counts of empty cells, joined by /, then x or o to move",
};

/// A board cell by cell, in reading order from the top left.
pub(super) struct Grid {
    size: Size,
    pub(super) cells: Vec<Option<Side>>,
    pub(super) mover: Side,
}

impl Grid {
    /// `stone` is asked for each column and row, with rows counted from the top.
    pub(super) fn new(size: Size, mover: Side, stone: impl Fn(u32, u32) -> Option<Side>) -> Self {
        Self { size, mover, cells: places(size).map(|(column, row)| stone(column, row)).collect() }
    }

    pub(super) fn of_cells(size: Size, cells: Vec<Option<Side>>, mover: Side) -> Self {
        Self { size, cells, mover }
    }

    pub(super) fn parse(fen: &str, size: Size) -> Result<Self, PositionError> {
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

    /// The column and row of each of `side`'s stones.
    pub(super) fn stones(&self, side: Side) -> impl Iterator<Item = (u32, u32)> {
        let cells = places(self.size).zip(&self.cells);
        cells.filter(move |&(_, &cell)| cell == Some(side)).map(|(place, _)| place)
    }

    pub(super) fn fen(&self) -> String {
        let rows: Vec<String> = self.rows().map(format_row).collect();
        format!("{} {}", rows.join("/"), symbol(Some(self.mover)))
    }

    pub(super) fn diagram(&self, column_name: impl Fn(u32) -> String) -> String {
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

/// Every column and row, in reading order.
pub(super) fn places(size: Size) -> impl Iterator<Item = (u32, u32)> {
    (0..size.height).flat_map(move |row| (0..size.width).map(move |column| (column, row)))
}

fn parse_row(mut text: &str) -> Result<Vec<(Option<Side>, u8)>, PositionError> {
    let mut runs = Vec::new();
    while let Some(first) = text.bytes().next() {
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        runs.push(match digits {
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
