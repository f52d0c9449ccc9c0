//! What an engine says.

use std::fmt::Write;
use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{opt, value, verify};
use nom::multi::many0;
use nom::sequence::preceded;
use sowstone_core::syntax::{Parsed, count, end, integer, keyword, remainder, word, words_until};
use sowstone_core::{Info, Score};
use sowstone_engine::{OptionKind, OptionSpec};

use super::Flavor;

/// The `bestmove` of a position that has no move.
pub const NO_MOVE: &str = "0000";

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Reply {
    Id {
        field: String,
        text: String,
    },
    Option(OptionSpec),
    HandshakeOk(Flavor),
    ReadyOk,
    Info(Info),
    /// `info string …`
    Note(String),
    BestMove {
        chosen: String,
        ponder: Option<String>,
    },
    Response(String),
}

impl Reply {
    /// Parses a reply. Engines print all sorts of things, so any other line is `None`, not an
    /// error.
    pub fn parse(line: &str, flavor: Flavor) -> Option<Self> {
        let best_move =
            (opt(word), opt(preceded(keyword("ponder"), word))).map(|(chosen, ponder)| {
                Self::BestMove {
                    chosen: chosen.unwrap_or_default().into(),
                    ponder: ponder.map(Into::into),
                }
            });
        let id = (word, remainder).map(|(field, text)| Self::Id { field: field.into(), text });
        let mut reply = alt((
            preceded((keyword("info"), keyword("string")), remainder).map(Self::Note),
            preceded(keyword("info"), |fields| info(fields, flavor)).map(Self::Info),
            preceded(keyword("bestmove"), best_move),
            value(Self::ReadyOk, keyword("readyok")),
            value(Self::HandshakeOk(Flavor::Uci), keyword("uciok")),
            value(Self::HandshakeOk(Flavor::Ugi), keyword("ugiok")),
            preceded(keyword("response"), remainder).map(Self::Response),
            preceded(keyword("option"), option).map(Self::Option),
            preceded(keyword("id"), id),
        ));
        reply.parse(line).ok().map(|(_, reply)| reply)
    }

    pub fn line(&self, flavor: Flavor) -> String {
        match self {
            Self::Id { field, text } => format!("id {field} {text}"),
            Self::Option(option) => option_line(option),
            Self::HandshakeOk(flavor) => format!("{}ok", flavor.word()),
            Self::ReadyOk => "readyok".into(),
            Self::Info(info) => info_line(info, flavor),
            Self::Note(text) => format!("info string {text}"),
            Self::BestMove { chosen, ponder: Some(reply) } if flavor == Flavor::Uci => {
                format!("bestmove {chosen} ponder {reply}")
            }
            Self::BestMove { chosen, .. } => format!("bestmove {chosen}"),
            Self::Response(answer) => format!("response {answer}").trim_end().into(),
        }
    }
}

fn option_line(option: &OptionSpec) -> String {
    let (kind, range) = match &option.kind {
        OptionKind::Check => ("check", String::new()),
        OptionKind::Spin { min, max } => ("spin", format!(" min {min} max {max}")),
        OptionKind::Combo(choices) => {
            ("combo", choices.iter().map(|choice| format!(" var {choice}")).collect())
        }
        _ => ("string", String::new()),
    };
    let default = if option.default.is_empty() { OptionSpec::EMPTY } else { &option.default };
    format!("option name {} type {kind} default {default}{range}", option.name)
}

fn info_line(info: &Info, flavor: Flavor) -> String {
    let mut line = String::from("info");
    let add = |line: &mut String, name, number: Option<u64>| {
        let _ = number.map(|number| write!(line, " {name} {number}"));
    };
    add(&mut line, "depth", info.depth);
    add(&mut line, "seldepth", info.seldepth);
    add(&mut line, "multipv", info.multipv);
    let _ = match (info.score, flavor) {
        (None, _) => Ok(()),
        (Some(Score::Cp(cp)), _) => write!(line, " score cp {cp}"),
        (Some(Score::Mate(plies)), Flavor::Ugi) => write!(line, " score mate {plies}"),
        (Some(Score::Mate(plies)), Flavor::Uci) => {
            write!(line, " score mate {}", (plies + plies.signum()) / 2)
        }
    };
    if info.lower_bound {
        line.push_str(" lowerbound");
    }
    if info.upper_bound {
        line.push_str(" upperbound");
    }
    add(&mut line, "nodes", info.nodes);
    add(&mut line, "nps", info.nps);
    add(&mut line, "time", info.time.map(|time| time.as_millis() as u64));
    if !info.pv.is_empty() {
        let _ = write!(line, " pv {}", info.pv.join(" "));
    }
    line
}

fn option(input: &str) -> Parsed<'_, OptionSpec> {
    let field = || words_until(alt((keyword("min"), keyword("max"), keyword("var"))));
    let bound = |name| opt(preceded(keyword(name), integer));
    let (input, (_, name, kind, default, min, max, choices)) = (
        keyword("name"),
        words_until(keyword("type")),
        opt(preceded(keyword("type"), word)),
        opt(preceded(keyword("default"), field())),
        bound("min"),
        bound("max"),
        many0(preceded(keyword("var"), field())),
    )
        .parse(input)?;
    let kind = match kind {
        Some("check") => OptionKind::Check,
        Some("spin") => {
            OptionKind::Spin { min: min.unwrap_or(i64::MIN), max: max.unwrap_or(i64::MAX) }
        }
        Some("combo") => OptionKind::Combo(choices),
        _ => OptionKind::Text,
    };
    let default = default.filter(|text| text != OptionSpec::EMPTY).unwrap_or_default();
    Ok((input, OptionSpec { name, default, kind }))
}

/// The words that begin a field of an `info` line, and so end a `pv`.
const INFO_WORDS: [&str; 19] = [
    "depth",
    "seldepth",
    "time",
    "nodes",
    "pv",
    "multipv",
    "score",
    "currmove",
    "currmovenumber",
    "hashfull",
    "nps",
    "tbhits",
    "sbhits",
    "cpuload",
    "string",
    "refutation",
    "currline",
    "wdl",
    "ebf",
];

/// Parses the fields of an `info` line, and skips those that are unknown or malformed.
fn info(mut input: &str, flavor: Flavor) -> Parsed<'_, Info> {
    const FARTHEST: i64 = 1_000_000_000;
    let signed = || opt(integer.map(|number| number.clamp(-FARTHEST, FARTHEST) as i32));
    let in_plies = |mate: i32| match flavor {
        Flavor::Ugi => Score::Mate(mate),
        Flavor::Uci => Score::Mate(2 * mate - i32::from(mate > 0)),
    };
    let a_move = |input| verify(word, |it: &str| !INFO_WORDS.contains(&it)).parse(input);
    let (mut info, mut is_under_way) = (Info::default(), false);
    while end(input).is_err() {
        let name;
        (input, name) = word(input)?;
        match name {
            "depth" => (input, info.depth) = opt(count).parse(input)?,
            "seldepth" => (input, info.seldepth) = opt(count).parse(input)?,
            "multipv" => (input, info.multipv) = opt(count).parse(input)?,
            "nodes" => (input, info.nodes) = opt(count).parse(input)?,
            "nps" => (input, info.nps) = opt(count).parse(input)?,
            "time" => (input, info.time) = opt(count.map(Duration::from_millis)).parse(input)?,
            "cp" => (input, info.score) = signed().map(|cp| cp.map(Score::Cp)).parse(input)?,
            "mate" => (input, info.score) = signed().map(|mate| mate.map(in_plies)).parse(input)?,
            "lowerbound" => info.lower_bound = true,
            "upperbound" => info.upper_bound = true,
            "pv" => (input, info.pv) = many0(a_move.map(String::from)).parse(input)?,
            "currmove" | "currmovenumber" | "currline" => is_under_way = true,
            "string" => break,
            _ => {}
        }
    }
    // Such a line names the depth that is being searched, not one that is finished.
    info.depth = info.depth.filter(|_| !is_under_way || info.score.is_some());
    Ok((input, info))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replies_survive_parsing_and_printing() {
        for line in [
            "id name Sowstone 1.0",
            "option name Move Overhead type spin default 10 min 0 max 5000",
            "option name Agent type combo default best var best var random",
            "option name Seed type string default <empty>",
            "option name Ponder type check default false",
            "info depth 3 seldepth 4 multipv 2 score cp -5 lowerbound nodes 6 nps 7 time 8 pv a b",
            "info depth 9 score mate 3",
            "info depth 9 score mate -3",
            "info string proven win d5",
            "bestmove A ponder b",
            "response p1win",
            "uciok",
        ] {
            let reply = Reply::parse(line, Flavor::Uci);
            assert_eq!(reply.map(|reply| reply.line(Flavor::Uci)).as_deref(), Some(line));
        }
    }

    #[test]
    fn mate_is_in_plies_under_ugi_and_in_moves_under_uci() {
        for (plies, moves) in [(1, 1), (2, 1), (5, 3), (-1, -1), (-2, -1), (-6, -3)] {
            let mut info = Info::default();
            info.score = Some(Score::Mate(plies));
            assert_eq!(info_line(&info, Flavor::Ugi), format!("info score mate {plies}"));
            assert_eq!(info_line(&info, Flavor::Uci), format!("info score mate {moves}"));
        }
    }

    #[test]
    fn unknown_fields_are_passed_over() {
        let reply = Reply::parse("info hashfull 3 depth x nodes 12 string depth 4", Flavor::Ugi);
        let mut expected = Info::default();
        expected.nodes = Some(12);
        assert_eq!(reply, Some(Reply::Info(expected)));
        assert_eq!(Reply::parse("thinking...", Flavor::Ugi), None);
    }
}
