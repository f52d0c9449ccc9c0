//! A yardstick as text: a heading, and then lines as `solve --weak --all-moves` prints them.

use std::fmt::Write;
use std::path::Path;

use sowstone_core::game::PositionLine;
use sowstone_core::text::{content, quote, quote_path, words_after};
use sowstone_engine::{Board, Catalog, ExactValue};
use sowstone_system::files::read_text;

use super::{Trial, Yardstick};
use crate::LabError;

const HEADING: &str = "sowstone yardstick 1";

impl Yardstick {
    pub fn save(&self, path: &Path) -> Result<(), LabError> {
        let mut text = format!("{HEADING} {}\n", self.rules.spec());
        for trial in &self.trials {
            let moves = trial.moves.iter().map(|(text, result)| format!(" {text}:{result}"));
            let _ = writeln!(
                text,
                "{} {}{}",
                trial.board.line(),
                trial.result(),
                String::from_iter(moves)
            );
        }
        crate::save(path, text)
    }

    pub fn open(path: &Path, catalog: &Catalog) -> Result<Self, LabError> {
        let (text, name) = (read_text(path)?, quote_path(path));
        let mut lines = (1..).zip(text.lines().map(content)).filter(|(_, line)| !line.is_empty());
        let rules = match words_after(HEADING, lines.next().unwrap_or_default().1).as_deref() {
            Some([spec]) => catalog.open(spec)?,
            _ => return Err(format!("{name} does not begin with the line {HEADING} GAME").into()),
        };
        let read = |(number, line)| {
            trial(&rules, line).map_err(|cause| format!("{name}, line {number}: {cause}"))
        };
        match lines.map(read).collect::<Result<Vec<_>, _>>()? {
            trials if trials.is_empty() => Err(format!("{name} has no position").into()),
            trials => Ok(Self { rules, trials }),
        }
    }
}

fn trial(rules: &Board, line: &str) -> Result<Trial, String> {
    let verdict = |word| match ExactValue::parse(word) {
        Some(ExactValue::Verdict(verdict)) => Ok(verdict),
        _ => Err(format!(
            "{} is not win, draw or loss, as solve --weak --all-moves writes",
            quote(word)
        )),
    };
    let (mut words, mut results) = (Vec::from_iter(line.split_whitespace()), Vec::new());
    while let Some(result) = words.last().and_then(|word| word.split_once(':')) {
        results.push(result);
        words.pop();
    }
    let claimed = verdict(words.pop().unwrap_or_default())?;
    let position = words.join(" ").parse::<PositionLine>().map_err(|error| error.to_string())?;
    let board = rules.at(&position).map_err(|error| error.to_string())?;
    let result = |legal: String| match results.iter().find(|it| it.0.eq_ignore_ascii_case(&legal)) {
        Some((_, word)) => Ok((legal, verdict(word)?)),
        None => Err(format!("the move {legal} has no result")),
    };
    let moves = board.legal_moves().into_iter().map(result).collect::<Result<Vec<_>, _>>()?;
    let trial = Trial { board, moves };
    match trial {
        trial if trial.moves.is_empty() => Err("the game is over".into()),
        trial if trial.moves.len() < results.len() => Err("it has more results than moves".into()),
        trial if trial.result() != claimed => {
            Err(format!("its moves give a {}, not a {claimed}", trial.result()))
        }
        trial => Ok(trial),
    }
}
