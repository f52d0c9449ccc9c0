//! `sowstone prove --results`: reads what `solve` has printed, as JSON or as plain lines.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;
use sowstone_core::game::PositionLine;
use sowstone_core::text::{content, number, quote, quote_path};
use sowstone_engine::proof::{Intake, LeafResult, Proof};
use sowstone_protocol::LONGEST_LINE;
use sowstone_system::files::{open_input, unreadable};
use sowstone_system::lines::read_lines;

use crate::cli::positions::split_goal;
use crate::cli::{Failure, tell};
use crate::{Board, Catalog, ExactValue};

const FORM: &str = "it is no line that `solve` prints";

/// A result as it is written: the position, the value, and the nodes and microseconds if it has them.
type Fields = (String, ExactValue, [u64; 2]);

/// Takes in the files' results, all or none, and says what became of them.
pub(super) fn take_in(
    catalog: &Catalog,
    proof: &mut Proof,
    paths: &[PathBuf],
) -> Result<String, Failure> {
    let mut reader = Reader {
        catalog,
        rules: proof.root(),
        results: Vec::new(),
        refusals: Vec::new(),
        plain: 0,
    };
    paths.iter().try_for_each(|path| reader.read_file(path))?;
    let Reader { results, mut refusals, plain, .. } = reader;
    if plain > 0 {
        let spec = proof.root().spec();
        tell(format_args!(
            "warning: plain lines do not name their game, so it cannot be checked that they are for {spec}; `solve --json` names it"
        ));
    }
    match proof.take_in(&results) {
        Ok(Intake { solved, split, unneeded }) if refusals.is_empty() => {
            return Ok(format!(
                "results: {solved} solved, {split} given up and now split, {unneeded} not needed"
            ));
        }
        taken => refusals.extend(taken.err().unwrap_or_default()),
    }
    refusals.iter().for_each(|refusal| tell(format_args!("error: {refusal}")));
    Err(Failure::failed("no result was taken in, and the proof is as it was"))
}

struct Reader<'a> {
    catalog: &'a Catalog,
    rules: &'a Board,
    results: Vec<LeafResult>,
    refusals: Vec<String>,
    /// The number of lines that were not JSON.
    plain: usize,
}

impl Reader<'_> {
    fn read_file(&mut self, path: &Path) -> Result<(), Failure> {
        let refuse = |error| Failure::failed(unreadable(path, error));
        for (number, line) in
            (1u64..).zip(read_lines(open_input(path).map_err(refuse)?, LONGEST_LINE))
        {
            let (line, source) =
                (line.map_err(refuse)?, format!("{} line {number}", quote_path(path)));
            let read = line
                .flaw()
                .map_or_else(|| self.read_line(&line.text, &source), |flaw| Err(flaw.into()));
            self.refusals.extend(read.err().map(|cause| format!("{source}: {cause}")));
        }
        Ok(())
    }

    fn read_line(&mut self, text: &str, source: &str) -> Result<(), String> {
        let (position, value, [nodes, micros]) = match content(text) {
            "" => return Ok(()),
            plain if !plain.starts_with('{') => {
                self.plain += 1;
                plain_fields(plain)?
            }
            object => match serde_json::from_str(object) {
                Err(error) if error.is_eof() => {
                    tell(format_args!("warning: {source} is cut short, so its job stays open"));
                    return Ok(());
                }
                parsed => self.json_fields(&parsed.map_err(|_| FORM)?)?,
            },
        };
        let line = position.parse::<PositionLine>().map_err(|error| error.to_string())?;
        let board = self.rules.at(&line).map_err(|error| error.to_string())?;
        let (source, time) = (source.into(), Duration::from_micros(micros));
        self.results.push(LeafResult { source, board, value, nodes, time });
        Ok(())
    }

    fn json_fields(&self, object: &Value) -> Result<Fields, String> {
        let (game, wanted) =
            (object["game"].as_str().ok_or("it names no game")?, self.rules.spec());
        if game != wanted && !self.catalog.open(game).is_ok_and(|it| it.spec() == wanted) {
            return Err(format!("it is a result for {}, not for {wanted}", quote(game)));
        }
        let word =
            object["value"].as_str().map_or_else(|| object["value"].to_string(), String::from);
        let value = ExactValue::parse(&word).ok_or(FORM)?;
        if object["weak"] == true
            && object["goal"].is_null()
            && matches!(value, ExactValue::Score(_))
        {
            return Err("it is marked as weak, but has a score".into());
        }
        let stats = ["nodes", "microseconds"].map(|key| object[key].as_u64().unwrap_or(0));
        Ok((object["position"].as_str().ok_or(FORM)?.into(), value, stats))
    }
}

fn plain_fields(text: &str) -> Result<Fields, String> {
    let (mut position, goal, mut rest) = split_goal(text)?;
    if goal.is_none() {
        // Only a value in words can be told from the numbers of moves and of `--stats`.
        rest = text.split_whitespace().collect();
        let is_verdict = |word: &&str| {
            matches!(ExactValue::parse(word), Some(ExactValue::Verdict(_) | ExactValue::Unknown))
        };
        let at = rest.iter().position(is_verdict).unwrap_or(rest.len() - 1);
        position = Vec::from_iter(rest.drain(..at)).join(" ");
    }
    rest.retain(|word| !word.contains(':'));
    let (value, stats) = match rest[..] {
        [value] => (value, [0; 2]),
        [value, nodes, micros] => {
            (value, [number(nodes).ok_or(FORM)?, number(micros).ok_or(FORM)?])
        }
        _ => return Err(FORM.into()),
    };
    Ok((position, ExactValue::parse(value).ok_or(FORM)?, stats))
}
