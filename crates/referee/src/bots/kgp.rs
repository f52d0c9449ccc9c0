//! `proto=kgp`: the Kalah Game Protocol of FAU's course, in its mode `freeplay`.

use sowstone_engine::Board;

use super::{COURSE, Dialogue, Interface, Prompt, Said, joined, pit_move, row_of};
use crate::PlayerLimit;

pub(super) const INTERFACE: Interface = Interface {
    games: "Kalah without +swap, as in kalah:8x8",
    fits: |spec| spec.starts_with("kalah:") && !spec.ends_with("+swap"),
    is_for_one_game: false,
    port: Some(2671),
    limit: PlayerLimit::DEFAULT,
    answer: "a line @ID move k, with the pit counted from 1",
    dialogue: |_| Some(Box::new(Kgp { state: 0, is_searching: false })),
    ..COURSE
};

struct Kgp {
    /// The id of the last `state`. A server's ids are even, and the next is that of its `stop`.
    state: u64,
    is_searching: bool,
}

/// A line's own id, the id that it refers to, and its words.
fn parse(line: &str) -> (&str, Option<&str>, Vec<&str>) {
    let mut words = line.split_whitespace().peekable();
    let is_id =
        |word: &&str| word.starts_with(|first: char| first == '@' || first.is_ascii_digit());
    let ids = words.next_if(is_id).unwrap_or_default();
    let (id, reference) = ids.split_once('@').map_or((ids, None), |(id, to)| (id, Some(to)));
    (id, reference, words.collect())
}

impl Dialogue for Kgp {
    fn greeting(&self) -> &'static str {
        "kgp 1 0 1\r\n"
    }

    fn is_ready(&self, line: &str) -> bool {
        // `simple` is the older name of the mode.
        matches!(parse(line).2[..], ["mode", mode] if ["freeplay", "simple"].contains(&mode.trim_matches('"')))
    }

    fn prompt(&mut self, Prompt { board, .. }: &Prompt) -> String {
        let [(own, own_store), (other, other_store)] =
            [board.turn(), !board.turn()].map(|side| row_of(board, side));
        let numbers = [vec![own.len() as u32, own_store, other_store], own, other].concat();
        (self.state, self.is_searching) = (self.state + 4, true);
        format!("{} state <{}>\r\n", self.state, joined(numbers, ","))
    }

    fn read(&mut self, line: &str, board: &Board) -> Said {
        let (id, reference, words) = parse(line);
        match words[..] {
            ["ping", ..] if id.is_empty() => Said::Question("pong\r\n".into()),
            ["ping", ..] => Said::Question(format!("@{id} pong\r\n")),
            _ if reference.is_some_and(|state| state.parse() != Ok(self.state)) => Said::Noise,
            ["move", pit] => Said::Provisional(pit_move(board, pit, 1)),
            ["yield"] => {
                self.is_searching = false;
                Said::Final
            }
            _ => Said::Noise,
        }
    }

    fn after_move(&mut self) -> String {
        match self.is_searching {
            true => format!("{}@{} stop\r\n", self.state + 2, self.state),
            false => String::new(),
        }
    }
}
