//! The file or pipe of position lines that `solve` and `analyse` work through.

use std::io::{self, BufRead};
use std::path::{Path, PathBuf};

use sowstone_core::text::content;
use sowstone_engine::{Board, ExactValue};
use sowstone_system::files::{open_input, unreadable};
use sowstone_system::lines::{Line, read_lines};

use super::{Failure, tell};
use sowstone_protocol::{LONGEST_LINE, PositionFile};

const GOAL_FORM: &str = "a goal is a whole number at the end of the line, as in goal 1";

pub(super) struct Input {
    pub(super) path: PathBuf,
    pub(super) bytes: Box<dyn BufRead>,
}

pub(super) struct InputPosition {
    /// The line as it is printed back.
    pub(super) text: String,
    pub(super) board: Board,
    pub(super) goal: Option<i32>,
}

/// Whether a line may end in `goal N`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goals {
    Taken,
    #[cfg(feature = "referee")]
    Refused,
}

/// Parts a line into its position, its goal, and the words after that.
pub(super) fn split_goal(text: &str) -> Result<(String, Option<i32>, Vec<&str>), String> {
    let words = Vec::from_iter(text.split_whitespace());
    let Some(at) = words.iter().position(|word| word.eq_ignore_ascii_case("goal")) else {
        return Ok((text.into(), None, Vec::new()));
    };
    let goal = words.get(at + 1).and_then(|word| word.parse().ok()).ok_or(GOAL_FORM)?;
    Ok((words[..at].join(" "), Some(goal), words[at + 2..].to_vec()))
}

impl Input {
    /// No file, or `-`, is the standard input.
    pub(super) fn open(file: Option<&Path>) -> Result<Self, Failure> {
        let path = file.unwrap_or(Path::new("-"));
        Ok(Self {
            bytes: open_input(path).map_err(|error| failure(path, error))?,
            path: path.into(),
        })
    }

    /// Calls `work` on each position, which returns its value if it finds that. A bad line is reported
    /// and skipped, and fails the command at the end.
    pub(super) fn each_position(
        self,
        rules: &Board,
        goals: Goals,
        mut work: impl FnMut(InputPosition) -> Result<Option<ExactValue>, Failure>,
    ) -> Result<(), Failure> {
        let (mut positions, mut all_good) = (PositionFile::new(rules), true);
        for (number, line) in (1u64..).zip(read_lines(self.bytes, LONGEST_LINE)) {
            let line = line.map_err(|error| failure(&self.path, error))?;
            match read_position(&line, &mut positions, rules, goals) {
                Ok(None) => {}
                Ok(Some(position)) => {
                    let value = work(position)?.map(|value| value.to_string());
                    if let Some(warning) = positions.warning(value.as_deref()) {
                        tell(format_args!("warning: line {number}: {warning}"));
                    }
                }
                Err(cause) => {
                    tell(format_args!("error: line {number}: {cause}"));
                    all_good = false;
                }
            }
        }
        if all_good { Ok(()) } else { Err(Failure::Reported) }
    }
}

fn failure(path: &Path, error: io::Error) -> Failure {
    Failure::Failed(match path == Path::new("-") {
        true => format!("cannot read the input: {error}"),
        false => unreadable(path, error).to_string(),
    })
}

/// Parses one line of input. A blank line gives `None`.
fn read_position(
    line: &Line,
    positions: &mut PositionFile,
    rules: &Board,
    goals: Goals,
) -> Result<Option<InputPosition>, String> {
    let text = content(&line.text);
    if let Some(flaw) = line.flaw() {
        return Err(flaw.into());
    }
    if text.is_empty() {
        return Ok(None);
    }
    let (text, goal, rest) =
        if goals == Goals::Taken { split_goal(text)? } else { (text.into(), None, Vec::new()) };
    if !rest.is_empty() {
        return Err(GOAL_FORM.into());
    }
    let line = positions.read(&text).map_err(|error| error.to_string())?;
    let board = rules.at(&line).map_err(|error| error.to_string())?;
    let mut words: Vec<_> = text.split_whitespace().collect();
    words.truncate(words.len() - usize::from(positions.had_score()));
    Ok(Some(InputPosition { text: words.join(" "), board, goal }))
}
