//! What a GUI or a referee says to an engine.

use std::fmt::Write;
use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{map_opt, opt, value, verify};
use nom::sequence::preceded;
use sowstone_core::Limit;
use sowstone_core::game::{PositionLine, Side, position_line};
use sowstone_core::syntax::{
    Parsed, SyntaxError, count, end, integer, keyword, parse_line, remainder, require, word,
    words_until,
};

use super::Flavor;

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Command {
    Handshake(Flavor),
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    Position(PositionLine),
    /// Extends the current position.
    Moves(String),
    Go(Go),
    Perft(u64),
    Stop,
    PonderHit,
    Quit,
    Debug(bool),
    Query(Query),
    Info,
    Diagram,
    Eval,
    Help,
}

#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Go {
    pub mode: Mode,
    pub limits: Limit,
    /// The moves to choose among, as typed. Empty means all.
    pub search_moves: String,
    pub trace: bool,
    /// The words that mean nothing here, which UCI says to skip.
    pub skipped: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Mode {
    #[default]
    Finite,
    Infinite,
    Ponder,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Query {
    FirstToMove,
    GameOver,
    Result,
    Moves,
    Fen,
}

const QUERIES: [(&str, Query); 5] = [
    ("p1turn", Query::FirstToMove),
    ("gameover", Query::GameOver),
    ("result", Query::Result),
    ("moves", Query::Moves),
    ("fen", Query::Fen),
];

#[derive(Clone, Copy, PartialEq)]
enum GoWord {
    Depth,
    Mate,
    Nodes,
    MoveTime,
    Time(Side),
    Increment(Side),
    MovesToGo,
    SearchMoves,
    Trace,
    Mode(Mode),
}

const GO_WORDS: [(&str, GoWord); 17] = [
    ("depth", GoWord::Depth),
    ("mate", GoWord::Mate),
    ("nodes", GoWord::Nodes),
    ("movetime", GoWord::MoveTime),
    ("wtime", GoWord::Time(Side::First)),
    ("btime", GoWord::Time(Side::Second)),
    ("winc", GoWord::Increment(Side::First)),
    ("binc", GoWord::Increment(Side::Second)),
    ("p1time", GoWord::Time(Side::First)),
    ("p2time", GoWord::Time(Side::Second)),
    ("p1inc", GoWord::Increment(Side::First)),
    ("p2inc", GoWord::Increment(Side::Second)),
    ("movestogo", GoWord::MovesToGo),
    ("searchmoves", GoWord::SearchMoves),
    ("trace", GoWord::Trace),
    ("infinite", GoWord::Mode(Mode::Infinite)),
    ("ponder", GoWord::Mode(Mode::Ponder)),
];

impl Command {
    pub fn parse(line: &str) -> Result<Self, SyntaxError> {
        parse_line(require("a command (help lists them)", alt((with_arguments, bare))), line)
    }

    pub fn line(&self, flavor: Flavor) -> String {
        match self {
            Self::Handshake(flavor) => flavor.word().into(),
            Self::IsReady => "isready".into(),
            Self::SetOption { name, value } => {
                format!("setoption name {name} value {value}").trim_end().into()
            }
            Self::NewGame => format!("{}newgame", flavor.word()),
            Self::Position(line) => format!("position {line}"),
            Self::Moves(moves) => format!("moves {moves}"),
            Self::Go(go) => go.line(flavor),
            Self::Perft(depth) => format!("go perft {depth}"),
            Self::Stop => "stop".into(),
            Self::PonderHit => "ponderhit".into(),
            Self::Quit => "quit".into(),
            Self::Debug(on) => format!("debug {}", if *on { "on" } else { "off" }),
            Self::Query(query) => {
                let names = QUERIES.iter().filter(|(_, listed)| listed == query);
                names.map(|(name, _)| format!("query {name}")).collect()
            }
            Self::Info => "info".into(),
            Self::Diagram => "d".into(),
            Self::Eval => "eval".into(),
            Self::Help => "help".into(),
        }
    }
}

impl Go {
    fn line(&self, flavor: Flavor) -> String {
        let mut line = String::from(match self.mode {
            Mode::Finite => "go",
            Mode::Infinite => "go infinite",
            Mode::Ponder => "go ponder",
        });
        let Limit { depth, nodes, movetime, time, increment, moves_to_go, .. } = self.limits;
        let millis = |span: Option<Duration>| span.map(|span| span.as_millis() as u64);
        let [first, second] = if flavor == Flavor::Uci { ["w", "b"] } else { ["p1", "p2"] };
        for (side, name, number) in [
            (first, "time", millis(time[0])),
            (second, "time", millis(time[1])),
            (first, "inc", millis(increment[0])),
            (second, "inc", millis(increment[1])),
            ("", "movestogo", moves_to_go),
            ("", "depth", depth),
            ("", "nodes", nodes),
            ("", "movetime", millis(movetime)),
        ] {
            if let Some(number) = number {
                let _ = write!(line, " {side}{name} {number}");
            }
        }
        if self.trace {
            line.push_str(" trace");
        }
        if !self.search_moves.is_empty() {
            let _ = write!(line, " searchmoves {}", self.search_moves);
        }
        line
    }
}

fn bare(input: &str) -> Parsed<'_, Command> {
    let command = |name: &str| {
        Some(match name.to_ascii_lowercase().as_str() {
            "uci" => Command::Handshake(Flavor::Uci),
            "ugi" => Command::Handshake(Flavor::Ugi),
            "isready" => Command::IsReady,
            "ucinewgame" | "uginewgame" => Command::NewGame,
            "stop" => Command::Stop,
            "ponderhit" => Command::PonderHit,
            "quit" => Command::Quit,
            "info" => Command::Info,
            "d" => Command::Diagram,
            "eval" => Command::Eval,
            "help" => Command::Help,
            _ => return None,
        })
    };
    map_opt(word, command).parse(input)
}

fn with_arguments(input: &str) -> Parsed<'_, Command> {
    let switch = alt((value(false, keyword("off")), value(true, keyword("on")), value(true, end)));
    let query = require("p1turn, gameover, result, moves or fen", one_of(&QUERIES));
    let perft = (keyword("go"), keyword("perft"));
    alt((
        preceded(keyword("position"), position_line).map(Command::Position),
        preceded(perft, require("a depth", count)).map(Command::Perft),
        preceded(keyword("go"), go).map(Command::Go),
        preceded(keyword("moves"), remainder).map(Command::Moves),
        preceded(keyword("setoption"), set_option),
        preceded(keyword("query"), query).map(Command::Query),
        preceded(keyword("debug"), require("on or off", switch)).map(Command::Debug),
    ))
    .parse(input)
}

fn one_of<'a, T: Copy>(table: &'static [(&str, T)]) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    move |input| {
        let entry = |found: &str| table.iter().find(|(name, _)| found.eq_ignore_ascii_case(name));
        map_opt(word, entry).map(|&(_, meaning)| meaning).parse(input)
    }
}

fn set_option(input: &str) -> Parsed<'_, Command> {
    let name = verify(words_until(keyword("value")), |name: &str| !name.is_empty());
    let value = opt(preceded(keyword("value"), remainder)).map(Option::unwrap_or_default);
    (require("name", keyword("name")), require("an option's name", name), value)
        .map(|(_, name, value)| Command::SetOption { name, value })
        .parse(input)
}

fn go(mut input: &str) -> Parsed<'_, Go> {
    let mut go = Go::default();
    let (limits, mut mate) = (&mut go.limits, None);
    while end(input).is_err() {
        let Ok((rest, name)) = one_of(&GO_WORDS).parse(input) else {
            let unknown;
            (input, unknown) = word(input)?;
            go.skipped.push(unknown.into());
            continue;
        };
        input = rest;
        match name {
            GoWord::Depth => (input, limits.depth) = amount(input)?,
            GoWord::Mate => (input, mate) = amount(input)?,
            GoWord::Nodes => (input, limits.nodes) = amount(input)?,
            GoWord::MovesToGo => (input, limits.moves_to_go) = amount(input)?,
            GoWord::MoveTime => (input, limits.movetime) = span(input)?,
            GoWord::Time(side) => (input, limits.time[side]) = span(input)?,
            GoWord::Increment(side) => (input, limits.increment[side]) = span(input)?,
            GoWord::Trace => go.trace = true,
            GoWord::Mode(mode) => go.mode = mode,
            GoWord::SearchMoves => {
                let moves = verify(words_until(one_of(&GO_WORDS)), |list: &str| !list.is_empty());
                (input, go.search_moves) = require("a move", moves).parse(input)?;
            }
        }
    }
    // A mate in so many moves is at most twice as many plies away.
    limits.depth = limits.depth.into_iter().chain(mate.map(|moves| moves.saturating_mul(2))).min();
    Ok((input, go))
}

fn amount(input: &str) -> Parsed<'_, Option<u64>> {
    require("a whole number from 0", count).map(Some).parse(input)
}

/// GUIs send a negative clock once the flag has fallen. It counts as no time.
fn span(input: &str) -> Parsed<'_, Option<Duration>> {
    let span = |millis: i64| Some(Duration::from_millis(millis.max(0) as u64));
    require("a whole number of milliseconds", integer).map(span).parse(input)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_survive_parsing_and_printing() {
        for (flavor, line) in [
            (Flavor::Uci, "go ponder wtime 1 btime 2 winc 3 binc 4 movestogo 5 depth 6"),
            (Flavor::Ugi, "go p1time 1 p2time 2 p1inc 3 p2inc 4 nodes 7 searchmoves d5 e4"),
            (Flavor::Ugi, "go infinite"),
            (Flavor::Ugi, "go depth 2 trace"),
            (Flavor::Ugi, "go perft 3"),
            (Flavor::Ugi, "position fen 7/7/7/7/7/7 x moves 4 4"),
            (Flavor::Ugi, "position startpos"),
            (Flavor::Ugi, "setoption name Move Overhead value 20"),
            (Flavor::Ugi, "setoption name Seed value"),
            (Flavor::Ugi, "uginewgame"),
            (Flavor::Ugi, "query gameover"),
            (Flavor::Uci, "debug off"),
        ] {
            assert_eq!(Command::parse(line).map(|command| command.line(flavor)), Ok(line.into()));
        }
    }

    #[test]
    fn spacing_case_and_order_are_free() {
        let tidy = Command::parse("go depth 3 searchmoves A B");
        assert_eq!(Command::parse("GO\tsearchmoves  A   B Depth 3 "), tidy);
    }

    #[test]
    fn errors_say_what_was_expected() {
        for (line, message) in [
            ("go depth deep", "expected a whole number from 0, found 'deep'"),
            ("go movetime", "expected a whole number of milliseconds, found the end of the line"),
            ("position startpos d5", "expected moves, found 'd5'"),
            ("isready now", "expected the end of the line, found 'now'"),
            ("dance", "expected a command (help lists them), found 'dance'"),
        ] {
            assert_eq!(
                Command::parse(line).map_err(|error| error.to_string()),
                Err(message.into())
            );
        }
    }
}
