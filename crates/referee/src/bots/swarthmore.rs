//! `proto=swarthmore`: a Python class with `initialize(side)` and `getMove(board)`, for Konane.

use serde_json::json;
use sowstone_engine::Board;

use super::{COURSE, Dialogue, Interface, Prompt, Said, rows, whole_line};

/// The class's `depthLimit` if no depth is given. The course's code is too slow for much more.
const DEFAULT_DEPTH: u64 = 2;
const ADAPTER: &str =
    concat!(include_str!("adapters/pipes.py"), include_str!("adapters/swarthmore.py"));

pub(super) const INTERFACE: Interface = Interface {
    games: "Konane on a square board, without +swap",
    fits: |spec| {
        let size = spec.strip_prefix("konane:").map(|it| it.trim_end_matches("+any-opening"));
        size.and_then(|size| size.split_once('x')).is_some_and(|(width, height)| width == height)
    },
    is_for_one_game: false,
    adapter: Some([".py", "-c", ADAPTER]),
    answer: "a list [r1, c1, r2, c2], counted from 0",
    dialogue: |_| Some(Box::new(Swarthmore { game: 0 })),
    ..COURSE
};

struct Swarthmore {
    game: u64,
}

impl Dialogue for Swarthmore {
    fn new_game(&mut self) {
        self.game += 1;
    }

    fn prompt(&mut self, Prompt { board, depth, .. }: &Prompt) -> String {
        let (rows, side) = (rows(board, ['0', '1', '2']), board.turn() as usize);
        let depth = depth.unwrap_or(DEFAULT_DEPTH);
        format!("{}\n", json!({ "game": self.game, "rows": rows, "side": side, "depth": depth }))
    }

    fn read(&mut self, line: &str, board: &Board) -> Said {
        let size = rows(board, ['0'; 3]).len();
        let square = |row: f64, column: f64| {
            let index = |number: f64| (0..size).find(|&index| index as f64 == number.floor());
            Some(format!("{}{}", ('a'..).nth(index(column)?)?, size - index(row)?))
        };
        let translate = |[r1, c1, r2, c2]: [f64; 4]| {
            let (from, to) = (square(r1, c1)?, square(r2, c2)?);
            Some(if from == to { from } else { from + &to })
        };
        serde_json::from_str(line)
            .ok()
            .and_then(translate)
            .map_or_else(|| whole_line(line), Said::Move)
    }
}
