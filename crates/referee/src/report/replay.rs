//! One recorded game, move by move, for a terminal.

use std::fmt::Write;

use sowstone_core::game::{LineError, Outcome};
use sowstone_core::text::{Printable, counted};
use sowstone_engine::Board;

use super::text::stderr;
use crate::record::{GameRecord, MoveStats};

pub fn replay(game: &GameRecord, rules: &Board) -> Result<String, LineError> {
    let (first, second, start) =
        (Printable(&game.p1), Printable(&game.p2), rules.at(&game.start().into())?);
    let mut text =
        format!("Game {} of {}: {first} against {second}\n\n{start}\n", game.id, rules.spec());
    game.replay::<LineError>(rules, |ply, board| {
        let opening = (ply.number <= game.opening_plies).then(|| "opening".into());
        let note = ply.stats.map(describe).or(opening).map(|note| format!(" ({note})"));
        let (player, note) = (Printable(game.player(ply.side)), note.unwrap_or_default());
        let _ = writeln!(text, "\n{}. {player} plays {}{note}\n{}", ply.number, ply.text, board);
        Ok(())
    })?;
    let _ = match game.result {
        Outcome::Win(side) => write!(text, "\n{} wins", Printable(game.player(side))),
        Outcome::Draw => write!(text, "\nDrawn"),
    };
    let _ = match (&game.detail, game.stores) {
        (Some(detail), _) => writeln!(
            text,
            " ({}): {}{}",
            game.reason,
            Printable(detail),
            stderr(game.stderr.as_deref())
        ),
        (None, Some([first, second])) => writeln!(text, ", {first}-{second}."),
        (None, None) => writeln!(text, "."),
    };
    Ok(text)
}

fn describe(stats: &MoveStats) -> String {
    let parts = [
        Some(format!("{} ms", stats.ms)),
        stats.depth.map(|depth| format!("depth {depth}")),
        stats.nodes.map(|nodes| counted(nodes, "node")),
        stats.cp.map(|cp| format!("{cp:+} cp")),
        stats.mate.map(|plies| {
            format!("{} in {}", if plies > 0 { "win" } else { "loss" }, plies.unsigned_abs())
        }),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
