//! The tests of how an engine behaves between its moves.

use std::time::{Duration, Instant};

use sowstone_core::text::quote;
use sowstone_engine::Board;
use sowstone_protocol::{Command, Go, Mode, Reply};

use crate::EnginePlayer;
use crate::player::Fault;
use crate::process::Heard;
use crate::record::Reason;

/// How long to watch for unexpected output, and to let a search run before `stop`.
const HUSH: Duration = Duration::from_millis(100);
/// How long an engine may take to obey `stop` or `quit`.
const PROMPTLY: Duration = Duration::from_secs(2);

pub(super) fn expect_silence(player: &mut EnginePlayer, board: &Board) -> Result<(), Fault> {
    let (link, until) = (player.running(None)?, Instant::now() + HUSH);
    while let Heard::Line(line) = link.process.listen(until) {
        if link.is_answer(&line.text, board) {
            return Err(Fault::new(Reason::Other, format!("went on to say {}", quote(&line.text))));
        }
    }
    Ok(())
}

pub(super) fn stop(player: &mut EnginePlayer, start: &Board) -> Result<(), Fault> {
    let link = player.running(None)?;
    link.send_search(start, Go { mode: Mode::Infinite, ..Go::default() });
    std::thread::sleep(HUSH);
    link.send(&[Command::Stop]);
    link.await_move(start, Some(PROMPTLY), None)?;
    link.send(&[Command::IsReady]);
    let mut answers = 1;
    link.expect(&Reply::ReadyOk, |reply| {
        answers += u32::from(matches!(reply, Reply::BestMove { .. }))
    })?;
    if answers == 1 {
        Ok(())
    } else {
        Err(Fault::new(Reason::Other, format!("said bestmove {answers} times")))
    }
}

/// Tests `quit`. Stdin stays open, or an engine that exits only at end of file would pass.
pub(super) fn quit(player: &mut EnginePlayer) -> Result<(), Fault> {
    let (link, until) = (player.running(None)?, Instant::now() + PROMPTLY);
    link.send(&[Command::Quit]);
    loop {
        match link.process.listen(until) {
            Heard::Line(_) => {}
            Heard::Gone => return Ok(()),
            Heard::Silence => return Err(Fault::new(Reason::Other, "went on running")),
        }
    }
}
