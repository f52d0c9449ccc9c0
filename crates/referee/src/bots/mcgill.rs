//! `proto=mcgill`: the Bohnenspiel client of McGill's course.

use sowstone_core::game::Outcome;
use sowstone_engine::Board;

use super::{COURSE, Dialogue, Interface, Prompt, Said, Step, pit_index, pit_move};
use crate::PlayerLimit;

const SKIP: &str = "skip";

pub(super) const INTERFACE: Interface = Interface {
    games: "bohnenspiel-mcgill",
    fits: |spec| spec == "bohnenspiel-mcgill",
    follows_moves: true,
    port: Some(8123),
    limit: PlayerLimit::movetime(700),
    first_move_ms: 30_000,
    answer: "a line PIT player pit, with the pit counted from 0, or SKIP player",
    dialogue: |_| Some(Box::new(McGill { has_begun: false })),
    ..COURSE
};

struct McGill {
    has_begun: bool,
}

/// The client makes even its own move only when the server repeats it.
fn moves(news: &[Step]) -> String {
    let line = |Step { player, text, .. }: &Step| match &**text {
        SKIP => format!("SKIP {}\n", *player as u8),
        pit => format!("PIT {} {}\n", *player as u8, pit_index(pit)),
    };
    news.iter().map(line).collect()
}

impl Dialogue for McGill {
    fn is_ready(&self, line: &str) -> bool {
        line.starts_with("START")
    }

    fn prompt(&mut self, Prompt { board, news, .. }: &Prompt) -> String {
        let own = format!("Player-{}", board.turn() as u8);
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        let start = if is_first { format!("START {own} bot\n") } else { String::new() };
        format!("{start}{}PLAY {own}\n", moves(news))
    }

    fn read(&mut self, line: &str, board: &Board) -> Said {
        match Vec::from_iter(line.split_whitespace())[..] {
            ["PIT", _, pit] => Said::Move(pit_move(board, pit, 0)),
            ["SKIP", _] => Said::Move(SKIP.into()),
            ["NOTHING", _] => Said::Move(line.into()),
            _ => Said::Noise,
        }
    }

    fn farewell(&mut self, news: &[Step], outcome: Outcome) -> String {
        match outcome {
            _ if !self.has_begun => String::new(),
            Outcome::Win(side) => format!("{}GAMEOVER WINNER {}\n", moves(news), side as u8),
            Outcome::Draw => format!("{}GAMEOVER DRAW\n", moves(news)),
        }
    }
}
