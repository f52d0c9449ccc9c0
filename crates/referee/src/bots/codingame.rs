//! `proto=codingame`: CodinGame's contests in Oware and in Connect Four.

use sowstone_core::game::{SWAP, Side};
use sowstone_engine::Board;

use super::{COURSE, Dialogue, Interface, Prompt, Said, joined, pit_move, row_of, rows};
use crate::PlayerLimit;

const CONNECT_FOUR: &str = "connect4:9x7+swap";
const STEAL: i32 = -2;
const NO_ACTION: i32 = -1;

pub(super) const INTERFACE: Interface = Interface {
    games: "oware and connect4:9x7+swap",
    fits: |spec| ["oware", CONNECT_FOUR].contains(&spec),
    // Many bots ignore the rows, and keep their own board from the opponent's actions.
    needs_whole_game: |spec| spec == CONNECT_FOUR,
    follows_moves: true,
    is_unbuffered: true,
    adapter: Some([".js", "-e", include_str!("adapters/codingame.js")]),
    limit: PlayerLimit::movetime(100),
    answer: "a line that begins with a pit or a column, counted from 0",
    dialogue: |_| Some(Box::new(CodinGame { has_begun: false })),
    ..COURSE
};

struct CodinGame {
    has_begun: bool,
}

fn action(text: &str) -> i32 {
    text.parse().map_or(STEAL, |column: i32| column - 1)
}

impl Dialogue for CodinGame {
    fn prompt(&mut self, Prompt { board, .. }: &Prompt) -> String {
        let own = board.turn();
        if board.stores().is_some() {
            return joined([own, !own].into_iter().flat_map(|side| row_of(board, side).0), " ")
                + "\n";
        }
        let mut lines = Vec::new();
        if !std::mem::replace(&mut self.has_begun, true) {
            lines.push(format!("{} {}", own as u8, (!own) as u8));
        }
        // A stone shows its owner, so one that is stolen changes its digit.
        let [first, second] = Side::BOTH.map(|colour| ['0', '1'][board.colour_of(colour)]);
        let legal = board.legal_moves();
        lines.push(board.moves().len().to_string());
        lines.extend(rows(board, ['.', first, second]));
        lines.push(legal.len().to_string());
        lines.extend(legal.iter().map(|text| action(text).to_string()));
        lines.push(board.moves().last().map_or(NO_ACTION, |text| action(text)).to_string());
        lines.join("\n") + "\n"
    }

    fn read(&mut self, line: &str, board: &Board) -> Said {
        let word = line.split_whitespace().next().unwrap_or_default();
        match word.parse::<i16>().map(i32::from) {
            Ok(_) if board.stores().is_some() => Said::Move(pit_move(board, word, 0)),
            Ok(STEAL) => Said::Move(SWAP.into()),
            Ok(column) => Said::Move((column + 1).to_string()),
            Err(_) if word == "STEAL" => Said::Move(SWAP.into()),
            Err(_) => Said::Noise,
        }
    }
}
