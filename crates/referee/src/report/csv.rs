//! Games or moves as tidy CSV.

use std::io::{self, Write};

use sowstone_core::game::{LineError, Side};
use sowstone_core::text::Printable;
use sowstone_engine::Board;

use crate::record::GameRecord;

/// What each row stands for.
#[derive(Clone, Copy, PartialEq, Eq, Debug, clap::ValueEnum)]
pub enum Rows {
    Game,
    Move,
}

const GAME_COLUMNS: &str = "id,pair,game,p1,p2,result,reason,plies,opening_plies,p1_store,p2_store,start,moves,detail,stderr";
const MOVE_COLUMNS: &str =
    "id,ply,player,side,move,opening,ms,depth,nodes,cp,mate,evals,cutoffs,branching";

pub struct CsvWriter<W: Write> {
    rows: Rows,
    out: csv::Writer<W>,
}

impl<W: Write> CsvWriter<W> {
    pub fn new(rows: Rows, out: W) -> io::Result<Self> {
        let mut writer = Self { rows, out: csv::Writer::from_writer(out) };
        writer.row(if rows == Rows::Game { GAME_COLUMNS } else { MOVE_COLUMNS }.split(','))?;
        Ok(writer)
    }

    pub fn add(&mut self, game: &GameRecord, rules: &Board) -> io::Result<()> {
        match self.rows {
            Rows::Game => self.row(game_row(game)),
            Rows::Move => {
                let rows = move_rows(game, rules)
                    .map_err(|error| io::Error::other(format!("game {}: {error}", game.id)))?;
                rows.into_iter().try_for_each(|row| self.row(row))
            }
        }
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

fn game_row(game: &GameRecord) -> [String; 15] {
    let store = |side: Side| number(game.stores.map(|stores| stores[side]));
    let optional = |cell: &Option<String>| text(cell.as_deref().unwrap_or_default());
    [
        game.id.to_string(),
        game.pair.to_string(),
        text(&game.game),
        text(&game.p1),
        text(&game.p2),
        game.result.word().into(),
        game.reason.to_string(),
        game.moves.len().to_string(),
        game.opening_plies.to_string(),
        store(Side::First),
        store(Side::Second),
        text(&game.start),
        text(&game.moves.join(" ")),
        optional(&game.detail),
        optional(&game.stderr),
    ]
}

fn move_rows(game: &GameRecord, rules: &Board) -> Result<Vec<[String; 14]>, LineError> {
    let mut rows = Vec::new();
    game.replay::<LineError>(rules, |ply, _| {
        rows.push([
            game.id.to_string(),
            ply.number.to_string(),
            text(game.player(ply.side)),
            ["p1", "p2"][ply.side].into(),
            text(ply.text),
            (ply.number <= game.opening_plies).to_string(),
            number(ply.stats.map(|stats| stats.ms)),
            number(ply.stats.and_then(|stats| stats.depth)),
            number(ply.stats.and_then(|stats| stats.nodes)),
            number(ply.stats.and_then(|stats| stats.cp)),
            number(ply.stats.and_then(|stats| stats.mate)),
            number(ply.stats.and_then(|stats| stats.evals)),
            number(ply.stats.and_then(|stats| stats.cutoffs)),
            number(ply.stats.and_then(|stats| stats.branching)),
        ]);
        Ok(())
    })?;
    Ok(rows)
}

fn number(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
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
