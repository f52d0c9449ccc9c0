//! What to tell the author of an engine that has crashed, played an illegal move, or said nothing.

use std::time::{Duration, Instant};

use sowstone_engine::Board;

use super::kinds::last_hard_move;
use super::{Examinee, Problem};
use crate::bots::Protocol;
use crate::entrant::Restart;
use crate::link::Link;
use crate::player::{Fault, Player};
use crate::process::Heard;
use crate::record::Reason;

/// How long a silent engine is watched after its time is up, and again after its input is closed.
const WATCH: Duration = Duration::from_millis(400);

const TOO_SLOW: &str = "look at the clock more often, and stop a little before the limit";
const FLUSH: &str =
    "flush the output after each line: fflush(stdout), std::endl, System.out.flush()";

/// What a silent engine turns out to be doing.
enum Silence {
    /// Its answer came after all.
    Late,
    /// Its answer came only when its input was closed, so it had been in a buffer.
    Unflushed,
    Computing,
    Waiting,
}

pub(super) fn explain(
    examinee: &mut Examinee,
    rules: &Board,
    fault: &Fault,
    expected: &str,
) -> Problem {
    if let Some(link) = examinee.player.link() {
        link.process.write_log();
    }
    let mut exchange = examinee.exchange.take();
    let is_silent =
        matches!(fault.reason, Reason::Time | Reason::Stall) && !fault.deed.ends_with("late");
    let silence = examinee.player.link().filter(|_| is_silent).map(|link| watch(link, rules));
    let output = examinee.player.forfeit();
    match is_silent {
        true => drop(examinee.exchange.take()),
        false => exchange.extend(examinee.exchange.take()),
    }
    let problem = Problem {
        hint: hint(examinee, fault, silence, &exchange),
        ..Problem::new(expected, format!("it {}", fault.deed))
    };
    match (exchange.is_empty(), output) {
        (false, _) => problem.showing(
            "lines exchanged (< to the engine, > from it, ! its stderr):",
            &exchange.join("\n"),
        ),
        (true, Some(output)) => problem.showing("its output:", &output),
        (true, None) => problem,
    }
}

fn watch(link: &mut Link, rules: &Board) -> Silence {
    let answers = |link: &mut Link| {
        let until = Instant::now() + WATCH;
        while let Heard::Line(line) = link.process.listen(until) {
            if link.is_answer(&line.text, rules) || line.text.trim().ends_with("ok") {
                return true;
            }
        }
        false
    };
    let cpu_before = link.process.cpu_time();
    if answers(link) {
        return Silence::Late;
    }
    if link.process.cpu_time() > cpu_before.map(|time| time + WATCH / 8) {
        return Silence::Computing;
    }
    link.process.close_input();
    if answers(link) { Silence::Unflushed } else { Silence::Waiting }
}

fn hint(
    examinee: &Examinee,
    fault: &Fault,
    silence: Option<Silence>,
    exchange: &[String],
) -> Option<String> {
    let (entrant, deed) = (examinee.entrant, fault.deed.as_str());
    let (interface, is_ugi) = (entrant.proto.interface(), entrant.proto.flavor().is_some());
    let since_asked = exchange.iter().rev().take_while(|line| !line.starts_with('<'));
    let said = Vec::from_iter(since_asked.filter_map(|line| line.strip_prefix("> ")));
    let misplaced = ["bestmove", "ugiok", "uciok", "readyok"].into_iter().find(|word| {
        said.iter().any(|line| {
            line.to_lowercase().contains(word) && line.split_whitespace().next() != Some(word)
        })
    });
    let is_handshake = deed.starts_with("did not say u");
    Some(match (fault.reason, silence) {
        (_, Some(_)) if is_ugi && misplaced.is_some() => format!(
            "{} must be the first word of its line, in lower case: end all other output with a line break, or print it to stderr",
            misplaced?
        ),
        (_, Some(Silence::Unflushed)) => format!("its answer came only when it exited, so {FLUSH}"),
        (_, Some(Silence::Computing)) if interface.tells_time && fault.reason == Reason::Time => {
            format!("it was still computing: {TOO_SLOW}, or look for an endless loop")
        }
        (_, Some(Silence::Computing)) => {
            "it was still computing: search less deeply, or look for an endless loop".into()
        }
        (_, Some(Silence::Waiting)) if is_handshake => {
            format!("if it did print, {FLUSH}. A bot that knows no protocol needs proto=line")
        }
        (_, Some(Silence::Waiting)) if !deed.starts_with("gave no move") => {
            "it is idle: it sleeps, or does not know this command".into()
        }
        (_, Some(Silence::Waiting)) if said.iter().any(|line| !line.starts_with("info")) => {
            format!("nothing that it printed is a move, which is {}", interface.answer)
        }
        (_, Some(Silence::Waiting)) => {
            "it is idle: it sleeps, or waits for more input instead of answering".into()
        }
        (Reason::Time | Reason::Stall, _) if interface.tells_time => TOO_SLOW.into(),
        (Reason::Time | Reason::Stall, _) => "search less deeply".into(),
        (Reason::IllegalMove, _) if deed.contains("a move here is") => match entrant.proto {
            Protocol::Line => "print only the move to stdout, and all else to stderr".into(),
            _ if is_ugi => "write the move as the legal moves above are written".into(),
            _ => format!("a move is {}", interface.answer),
        },
        (Reason::IllegalMove, _)
            if deed.contains("off the board") && (is_ugi || entrant.proto == Protocol::Line) =>
        {
            "columns and rows are counted from 1".into()
        }
        (Reason::IllegalMove, _) => {
            let hard = examinee
                .asked
                .as_ref()
                .and_then(last_hard_move)
                .filter(|_| is_ugi || interface.follows_moves);
            let suspect = hard.map(|(text, kind)| format!(", perhaps {text}, which was {kind}"));
            format!(
                "it lacks this rule, or has played an earlier move wrongly{}",
                suspect.unwrap_or_default()
            )
        }
        (Reason::Other, _) if entrant.proto == Protocol::Line => {
            "print only the move to stdout, and all else to stderr".into()
        }
        (Reason::Crash, _) if exchange.iter().any(|line| line.starts_with('!')) => {
            "the last lines of its stderr below may name the cause".into()
        }
        (Reason::Crash, _)
            if entrant.proto == Protocol::Line
                && entrant.restart != Restart::Move
                && deed.contains("status: 0") =>
        {
            "a program that makes one move and exits needs restart=move".into()
        }
        _ => return None,
    })
}
