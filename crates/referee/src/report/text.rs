//! The summary for a terminal.

use std::fmt::{self, Write};

use sowstone_core::text::Printable;

use super::{Summary, wording};
use crate::record::EngineFailure;

pub fn text(summary: &Summary) -> String {
    let mut text = format!("{}\n\n{}\n", Printable(&summary.title()), summary.standings().text());
    if let Some(player) = summary.focus.filter(|_| summary.games > 0) {
        let _ = writeln!(text, "{}", summary.opponents(player).text());
    }
    if summary.is_knockout() {
        let _ = writeln!(text, "{}", super::rounds::text(&summary.rounds));
    }
    for left_out in &summary.absent {
        let _ = match summary.focus {
            Some(_) => writeln!(text, "Did not play: {}", left_out),
            None => writeln!(text, "Did not play: {}", Printable(&left_out.detail)),
        };
    }
    for remark in summary.remarks() {
        let _ = writeln!(text, "{}", Printable(&remark));
    }
    for game in
        summary.focus.iter().flat_map(|&player| summary.tally.players[player].evidence.values())
    {
        let ((heading, line), detail) =
            (wording::forfeit(game), game.detail.as_deref().unwrap_or_default());
        let (heading, detail, line) = (Printable(&heading), Printable(detail), Printable(&line));
        let _ = writeln!(
            text,
            "\n{heading}\n  {detail}\n  position {line}{}",
            stderr(game.stderr.as_deref())
        );
    }
    text
}

impl fmt::Display for EngineFailure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", Printable(&self.detail), stderr(self.stderr.as_deref()))
    }
}

/// Formats an engine's stderr, each line on a new line with the prefix `stderr|`.
pub(super) fn stderr(text: Option<&str>) -> String {
    let lines = text.unwrap_or_default().lines();
    lines.map(|line| format!("\n  stderr| {}", Printable(&line.replace('\t', "    ")))).collect()
}
