//! A file of training data: a heading that names the game, and then a labelled game on each line.

use std::io;
use std::path::{Path, PathBuf};

use sowstone_core::text::{content, quote, quote_path, words_after};
use sowstone_system::files::{FileError, open_input, unreadable};
use sowstone_system::lines::{Line, read_lines};
use thiserror::Error;

use super::LabelledGame;
use crate::{Board, Catalog};

const HEADING: &str = "sowstone training data";
const FORMAT: &str = "1";
const LONGEST_LINE: usize = 1 << 20;

#[derive(Clone, PartialEq, Eq, Debug, Error)]
pub enum DataError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{}, line {line}: {cause}", quote_path(path))]
    Line { path: PathBuf, line: usize, cause: String },
}

/// The first line of a file for the game of `rules`.
pub fn heading(rules: &Board) -> String {
    format!("{HEADING} {FORMAT} {}\n", rules.spec())
}

/// A line that is still to be parsed, which threads can do side by side.
pub struct NumberedLine(usize, String);

pub struct DataFile {
    path: PathBuf,
    rules: Board,
}

impl DataFile {
    /// Reads the heading, and returns the lines after it, without comments. Files of one game may have
    /// been joined, so the heading may come again.
    pub fn open(
        path: &Path,
        catalog: &Catalog,
    ) -> Result<(Self, impl Iterator<Item = Result<NumberedLine, DataError>>), DataError> {
        let input = open_input(path).map_err(|cause| unreadable(path, cause))?;
        let numbered = move |(number, line): (usize, io::Result<Line>)| {
            let line = line.map_err(|cause| unreadable(path, cause))?;
            match line.flaw() {
                Some(flaw) => Err(refusal(path, number, flaw)),
                None => Ok(NumberedLine(number, content(&line.text).into())),
            }
        };
        let lines = (1..).zip(read_lines(input, LONGEST_LINE)).map(numbered);
        let mut lines = lines.filter(|line| !line.as_ref().is_ok_and(|line| line.1.is_empty()));
        let NumberedLine(number, first) = lines.next().unwrap_or(Ok(NumberedLine(1, "".into())))?;
        let rules = game_of(&first, catalog).map_err(|cause| refusal(path, number, cause))?;
        let spec = rules.spec();
        let lines = lines.filter_map(move |line| match line {
            Ok(NumberedLine(number, text)) if words_after(HEADING, &text).is_some() => {
                let cause = match game_of(&text, catalog) {
                    Ok(rules) if rules.spec() == spec => return None,
                    Ok(rules) => format!("a file holds one game, not {spec} and {}", rules.spec()),
                    Err(cause) => cause,
                };
                Some(Err(refusal(path, number, cause)))
            }
            line => Some(line),
        });
        Ok((Self { path: path.into(), rules }, lines))
    }

    /// The file's game, at its start.
    pub fn rules(&self) -> &Board {
        &self.rules
    }

    pub fn parse(
        &self,
        NumberedLine(number, text): &NumberedLine,
    ) -> Result<LabelledGame, DataError> {
        LabelledGame::parse(&self.rules, text).map_err(|cause| refusal(&self.path, *number, cause))
    }
}

fn refusal(path: &Path, line: usize, cause: impl Into<String>) -> DataError {
    DataError::Line { path: path.into(), line, cause: cause.into() }
}

fn game_of(heading: &str, catalog: &Catalog) -> Result<Board, String> {
    match words_after(HEADING, heading).as_deref() {
        Some([FORMAT, spec]) => match catalog.open(spec).map_err(|error| error.to_string())? {
            rules if rules.is_swap_open() => Err("a network knows nothing of +swap".into()),
            rules => Ok(rules),
        },
        Some([format, _, ..]) if *format != FORMAT => {
            Err(format!("it has format {}, and this version reads {FORMAT}", quote(format)))
        }
        _ => Err(format!("training data begins with the line {HEADING} {FORMAT} GAME")),
    }
}
