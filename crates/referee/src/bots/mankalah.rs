//! `proto=mankalah`: the Kalah protocol of Manchester's course.

use sowstone_core::game::{Outcome, SWAP, Side};
use sowstone_engine::Board;

use super::{COURSE, Dialogue, Interface, Prompt, Said, Step, joined, pit_index, pit_move, row_of};

pub(super) const INTERFACE: Interface = Interface {
    games: "Kalah with the pie rule, as in kalah:7x7+swap",
    fits: |spec| spec.starts_with("kalah:") && spec.ends_with("+swap"),
    needs_whole_game: |_| true,
    follows_moves: true,
    answer: "a line MOVE;n, with the pit counted from 1, or SWAP",
    dialogue: |_| Some(Box::new(ManKalah { own: None })),
    ..COURSE
};

struct ManKalah {
    /// The player that the bot is, once it has been told.
    own: Option<Side>,
}

impl ManKalah {
    fn changes(&self, news: &[Step]) -> String {
        let change = |Step { player, text, after }: &Step| {
            let played = match &**text {
                SWAP if Some(*player) == self.own => return None,
                SWAP => "SWAP".into(),
                pit => (pit_index(pit) + 1).to_string(),
            };
            let rows = [Side::Second, Side::First].map(|colour| row_of(after, colour));
            let state = rows.into_iter().flat_map(|(pits, store)| pits.into_iter().chain([store]));
            let turn = match after.result() {
                Some(_) => "END",
                None if Some(after.turn()) == self.own => "YOU",
                None => "OPP",
            };
            Some(format!("CHANGE;{played};{};{turn}\n", joined(state, ",")))
        };
        news.iter().filter_map(change).collect()
    }
}

impl Dialogue for ManKalah {
    fn prompt(&mut self, Prompt { board, news, .. }: &Prompt) -> String {
        let start = match self.own.replace(board.turn()) {
            None => ["START;South\n", "START;North\n"][board.turn()],
            Some(_) => "",
        };
        format!("{start}{}", self.changes(news))
    }

    fn read(&mut self, line: &str, board: &Board) -> Said {
        match line.trim().strip_prefix("MOVE;") {
            Some(pit) => Said::Move(pit_move(board, pit.trim(), 1)),
            None if line.trim() == "SWAP" => Said::Move(SWAP.into()),
            None => Said::Noise,
        }
    }

    fn farewell(&mut self, news: &[Step], _: Outcome) -> String {
        self.own.map(|_| self.changes(news)).unwrap_or_default() + "END\n"
    }
}
