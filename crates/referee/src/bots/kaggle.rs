//! `proto=kaggle`: a Python function `agent(observation, configuration)`, as in Kaggle's ConnectX.

use serde_json::json;
use sowstone_engine::Board;

use super::{COURSE, Dialogue, Interface, Prompt, Said, rows, whole_line};
use crate::PlayerLimit;

const ADAPTER: &str =
    concat!(include_str!("adapters/pipes.py"), include_str!("adapters/kaggle.py"));

pub(super) const INTERFACE: Interface = Interface {
    games: "Connect N, without +swap",
    fits: |spec| spec.starts_with("connect") && !spec.contains('+'),
    tells_time: true,
    adapter: Some([".py", "-c", ADAPTER]),
    limit: PlayerLimit::movetime(2000),
    first_move_ms: 10_000,
    answer: "a column, counted from 0",
    dialogue: |_| Some(Box::new(Kaggle)),
    ..COURSE
};

struct Kaggle;

impl Dialogue for Kaggle {
    fn prompt(&mut self, Prompt { board, time, .. }: &Prompt) -> String {
        let (rows, spec) = (rows(board, ['0', '1', '2']), board.spec());
        let cells = Vec::from_iter(rows.concat().bytes().map(|cell| cell - b'0'));
        let goal = spec.trim_start_matches("connect").split(':').next();
        let observation = json!({
            "board": cells,
            "mark": 1 + board.turn() as u8,
            "step": cells.iter().filter(|&&cell| cell > 0).count(),
            "remainingOverageTime": 0,
        });
        let configuration = json!({
            "rows": rows.len(),
            "columns": rows.first().map(String::len),
            "inarow": goal.and_then(|goal| goal.parse::<u32>().ok()),
            "actTimeout": time.as_secs_f64(),
            "timeout": time.as_secs_f64(),
            "episodeSteps": cells.len() + 1,
        });
        format!("{}\n", json!([observation, configuration]))
    }

    fn read(&mut self, line: &str, _: &Board) -> Said {
        match line.parse::<u8>() {
            Ok(column) => Said::Move((u32::from(column) + 1).to_string()),
            Err(_) => whole_line(line),
        }
    }
}
