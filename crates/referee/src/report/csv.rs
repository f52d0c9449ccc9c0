//! Games or moves as tidy CSV.

use std::io::{self, Write};

use serde_json::Value;
use sowstone_core::text::Printable;
use sowstone_engine::Board;

use super::Rows;
use crate::record::GameRecord;

pub struct CsvWriter<W: Write> {
    rows: Rows,
    out: csv::Writer<W>,
}

impl<W: Write> CsvWriter<W> {
    pub fn new(rows: Rows, out: W) -> io::Result<Self> {
        let mut writer = Self { rows, out: csv::Writer::from_writer(out) };
        writer.row(rows.columns())?;
        Ok(writer)
    }

    pub fn add(&mut self, game: &GameRecord, rules: &Board) -> io::Result<()> {
        let rows = self.rows.of(game, rules);
        let rows = rows.map_err(|error| io::Error::other(format!("game {}: {error}", game.id)))?;
        rows.iter().try_for_each(|row| self.row(row.iter().map(cell)))
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Writes a row. An I/O error keeps its kind, so that the caller can recognise a broken pipe.
    fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> io::Result<()> {
        self.out.write_record(cells).map_err(|error| match error.kind() {
            csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
            _ => error.into(),
        })
    }
}

fn cell(value: &Value) -> String {
    match (value, value.as_f64()) {
        (Value::Null, _) => String::new(),
        (Value::String(cell), _) => text(cell),
        // A whole number has no decimals, whatever its type.
        (_, Some(number)) if value.is_f64() => number.to_string(),
        _ => value.to_string(),
    }
}

/// Escapes a cell to one line, and against formula injection, even in a spreadsheet that splits
/// cells at semicolons.
pub(super) fn text(cell: &str) -> String {
    let defuse = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    Printable(cell).to_string().split_inclusive(';').map(defuse).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_is_never_a_formula_or_two_lines() {
        let cells = ["=1+1", " @x", "a;-b", "a-b", "\t=1\n2"].map(super::text);
        assert_eq!(cells, ["'=1+1", "' @x", "a;'-b", "a-b", "\\t=1\\n2"]);
    }
}
