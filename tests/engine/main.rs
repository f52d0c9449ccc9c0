//! The `sowstone` binary, through its protocol and its flags.

mod agents;
mod analysing;
mod books;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod dialects;
mod evaluations;
mod field_reports;
mod limits;
mod mangled;
mod notation;
mod pipes;
mod playing;
mod programs;
mod proving;
mod ranking;
mod refusals;
mod serving;
mod solving;
mod tables;
mod transcript;

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use common::Run;

const GAMES: [&str; 7] =
    ["konane", "connect4", "oware", "awari", "bohnenspiel", "bohnenspiel-mcgill", "kalah"];
const SEARCHERS: [&str; 3] = ["best", "alphabeta", "minimax"];

/// Only there so that a hang fails the test. No test measures time.
const PATIENCE: Duration = Duration::from_secs(60);

fn sowstone() -> Command {
    common::command(env!("CARGO_BIN_EXE_sowstone"))
}

/// Pipes `script` into the engine.
fn pipe(game: &str, script: &str) -> Run {
    common::run(sowstone().args(["--game", game]), script.as_bytes())
}

impl Run {
    /// The rest of each line that starts with `prefix`.
    fn all(&self, prefix: &str) -> Vec<&str> {
        self.stdout.lines().filter_map(|line| line.strip_prefix(prefix)).map(str::trim).collect()
    }

    fn last(&self, prefix: &str) -> &str {
        self.all(prefix).pop().unwrap_or_else(|| panic!("no '{prefix}' in:\n{}", self.stdout))
    }

    /// Whether the last `bestmove` is among the moves of the last `response`.
    fn moved_legally(&self) -> bool {
        self.last("response").split(' ').any(|legal| legal == self.last("bestmove"))
    }
}

/// An engine that is talked to line by line, as a GUI would.
struct Live {
    child: Child,
    input: ChildStdin,
    output: Receiver<String>,
}

impl Live {
    fn new(game: &str) -> Self {
        Self::of(sowstone().args(["--game", game]))
    }

    fn of(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, stdout) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, input, output }
    }

    fn hear(&self) -> String {
        self.output.recv_timeout(PATIENCE).expect("the engine went silent")
    }

    /// Sends `lines` in one write, and returns all it hears up to a line that starts with `until`.
    fn ask(&mut self, lines: &str, until: &str) -> Vec<String> {
        self.input.write_all(format!("{lines}\n").as_bytes()).unwrap();
        let mut heard = Vec::new();
        while heard.last().is_none_or(|line: &String| !line.starts_with(until)) && !until.is_empty()
        {
            heard.push(self.hear());
        }
        heard
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn count(lines: &[String], prefix: &str) -> usize {
    lines.iter().filter(|line| line.starts_with(prefix)).count()
}
