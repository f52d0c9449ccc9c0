//! Rejected input lines, and the state that each leaves invalid.

use super::options;

#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    pub(super) subject: Subject,
    pub(crate) message: String,
}

/// What a refused line meant to set. After a refused game or position, the engine's board is not
/// the one that the user wants.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Subject {
    Game,
    Position,
    Other,
}

impl Subject {
    pub(super) fn of(line: &str) -> Self {
        let mut words = line.split_whitespace();
        match words.next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "position" | "moves" => Self::Position,
            "setoption" if words.take(2).any(options::sets_game) => Self::Game,
            _ => Self::Other,
        }
    }

    pub(super) fn refuse(self, message: impl ToString) -> Refusal {
        Refusal { subject: self, message: message.to_string() }
    }
}
