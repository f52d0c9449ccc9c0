//! Conducts a [`Dialogue`](crate::bots::Dialogue): a protocol that has no `isready`.

use std::time::{Duration, Instant};

use sowstone_core::game::{Outcome, Start};
use sowstone_engine::Board;

use super::{Link, with_last_words};
use crate::bots::{Prompt, Protocol, Step};
use crate::entrant::Restart;
use crate::player::{Fault, Turn};
use crate::process::Heard;
use crate::record::Reason;

/// The move time suggested to a bot is its clock divided by this, plus its increment.
const CLOCK_SHARE: u32 = 20;
/// The move time suggested under a depth or node limit, which most bots cannot be sent.
const UNTIMED_ADVICE: Duration = Duration::from_secs(1);

impl Link<'_> {
    /// Exchanges the first lines with a bot that has connected by TCP.
    pub(super) fn greet(&mut self) -> Result<(), Fault> {
        let Some(dialogue) = self.dialogue.as_ref().filter(|_| self.process.is_connected()) else {
            return Ok(());
        };
        self.process.send(dialogue.greeting());
        let (until, mut last_words) = (Instant::now() + self.timeout, None);
        loop {
            match self.process.listen(until) {
                Heard::Line(line) if dialogue.is_ready(&line.text) => return Ok(()),
                Heard::Line(line) => last_words = Some(line.text),
                Heard::Gone => return Err(self.crash("before it had asked to play")),
                Heard::Silence => {
                    return Err(with_last_words(self.stall("did not ask to play"), last_words));
                }
            }
        }
    }

    /// Whether this process can go on to `board`. One that follows the moves cannot take any back.
    pub(crate) fn can_follow(&self, board: &Board) -> bool {
        self.known.as_ref().is_none_or(|known| {
            let news = board.moves().strip_prefix(known.moves());
            known.line().start == board.line().start && news.is_some_and(|news| !news.is_empty())
        })
    }

    /// The moves up to `board` of which the bot has not been told, if its protocol follows them.
    fn news(&mut self, board: &Board) -> Vec<Step> {
        if !self.entrant.proto.interface().follows_moves {
            return Vec::new();
        }
        let told = self.known.replace(board.clone()).map_or(0, |known| known.moves().len());
        let (mut before, mut news) = (board.clone(), Vec::new());
        while before.moves().len() > told {
            let after = before.clone();
            news.extend(before.pop().map(|text| Step { player: before.turn(), text, after }));
        }
        news.reverse();
        news
    }

    pub(super) fn prompt(&mut self, turn: &Turn) -> Result<(), Fault> {
        let (board, proto, news) = (turn.board, self.entrant.proto, self.news(turn.board));
        let needs_start = self.entrant.needs_whole_game(&board.spec());
        let has_missed_a_turn = !self.awake && news.iter().any(|step| step.player == board.turn());
        let is_set_up = board.line().start != Start::Initial;
        if (needs_start && has_missed_a_turn)
            || (is_set_up && (needs_start || proto == Protocol::Mcgill))
        {
            let deed =
                format!("cannot join this game: proto={proto} has no way to set up a position");
            return Err(Fault::new(Reason::Other, deed));
        }
        self.advised = self.advice(turn);
        let prompt = Prompt { board, news: &news, time: self.advised, depth: turn.limits.depth };
        let lines = self.dialogue.as_mut().map(|it| it.prompt(&prompt)).unwrap_or_default();
        self.process.send(&lines);
        let sent = Instant::now();
        if !self.awake && !lines.is_empty() && !self.process.is_connected() {
            if !self.process.wait_until_awake(lines.len(), sent + self.timeout) {
                return Err(
                    self.failure_to_start("before it read its input", "did not read its input")
                );
            }
            self.unread_since = (self.process.unread_input() >= lines.len()).then_some(sent);
        }
        // A program that is run once a move may well read to the end of its input.
        if self.entrant.restart == Restart::Move {
            self.process.close_input();
        }
        Ok(())
    }

    /// Waits for a program that moves unasked to show that it runs. It may think for longer.
    pub(crate) fn await_sign_of_life(&mut self) -> Result<(), Fault> {
        let until = Instant::now() + self.entrant.first_move();
        match self.process.wait_until_awake(0, until) || !self.process.has_gone() {
            true => Ok(()),
            false => Err(self.crash("without a move")),
        }
    }

    fn failure_to_start(&mut self, crash: &str, stall: &str) -> Fault {
        match self.process.listen(Instant::now()) {
            Heard::Gone => self.crash(crash),
            _ => self.stall(stall),
        }
    }

    fn advice(&self, Turn { board, limits, .. }: &Turn) -> Duration {
        let side = board.turn();
        let moves = limits
            .moves_to_go
            .map_or(CLOCK_SHARE, |moves| moves.clamp(1, CLOCK_SHARE.into()) as u32);
        let share = |clock: Duration| {
            (clock / moves + limits.increment[side].unwrap_or_default()).min(clock / 2)
        };
        let times = limits.movetime.into_iter().chain(limits.time[side].map(share));
        times.min().unwrap_or(UNTIMED_ADVICE.min(self.timeout / 2))
    }

    pub(crate) fn tell_result(&mut self, board: &Board, outcome: Outcome) {
        let news = self.news(board);
        let lines = self.dialogue.as_mut().map(|it| it.farewell(&news, outcome));
        if let Some(lines) = lines.filter(|lines| !lines.is_empty()) {
            self.process.send(&lines);
        }
    }
}
