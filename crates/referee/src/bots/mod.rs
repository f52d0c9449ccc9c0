//! The interfaces through which bots are spoken to. UGI and UCI are the referee's own. Each of the
//! others is a [`Dialogue`], which only translates: the clocks and the judging stay with the game loop.

mod boardfile;
mod codingame;
mod kaggle;
mod kgp;
mod line;
mod mankalah;
mod mcgill;
mod swarthmore;

use std::path::Path;
use std::time::Duration;
use std::{fmt, io};

use serde::{Deserialize, Serialize};
use sowstone_core::game::{Outcome, Scene, Side};
use sowstone_engine::Board;
use sowstone_protocol::Flavor;

use crate::{Entrant, PlayerLimit};

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Ugi,
    Uci,
    Line,
    Swarthmore,
    Kaggle,
    Codingame,
    Mankalah,
    Kgp,
    Mcgill,
    Boardfile,
}

/// What the referee has to know of a protocol, apart from its words.
#[derive(Clone, Copy)]
pub(crate) struct Interface {
    /// The games that it is for, in words, and the test for them.
    pub games: &'static str,
    pub fits: fn(&str) -> bool,
    /// Whether a bot can play this game only from its start, as it cannot be told of an opening.
    pub needs_whole_game: fn(&str) -> bool,
    /// Whether a bot keeps the game itself, from the moves that it is told of.
    pub follows_moves: bool,
    /// Whether a process plays one game only.
    pub is_for_one_game: bool,
    /// Whether the program is started for its first move, and makes it unasked.
    pub moves_at_launch: bool,
    /// Whether the course's own referee relieves C programs of flushing.
    pub is_unbuffered: bool,
    /// Whether a bot learns how much time it has.
    pub tells_time: bool,
    /// The usual port, if the bot connects by TCP.
    pub port: Option<u16>,
    /// The ending of the files that need a script around them, the interpreter's flag for a script,
    /// and that script.
    pub adapter: Option<[&'static str; 3]>,
    /// The limit if the user gives none.
    pub limit: PlayerLimit,
    pub first_move_ms: u32,
    /// What a move looks like, for a hint.
    pub answer: &'static str,
    pub dialogue: fn(&Entrant) -> Option<Box<dyn Dialogue>>,
}

const UGI: Interface = Interface {
    games: "all games",
    fits: |_| true,
    needs_whole_game: |_| false,
    follows_moves: false,
    is_for_one_game: false,
    moves_at_launch: false,
    is_unbuffered: false,
    tells_time: true,
    port: None,
    adapter: None,
    limit: PlayerLimit::DEFAULT,
    first_move_ms: 0,
    answer: "a line that begins with bestmove",
    dialogue: |_| None,
};

/// What most courses have in common. Their bots are not told the time, so they get no clock.
const COURSE: Interface = Interface {
    is_for_one_game: true,
    tells_time: false,
    limit: PlayerLimit::NONE,
    first_move_ms: 2000,
    ..UGI
};

impl Protocol {
    /// Those that are a [`Dialogue`].
    pub const DIALOGUES: [Self; 8] = [
        Self::Line,
        Self::Swarthmore,
        Self::Kaggle,
        Self::Codingame,
        Self::Mankalah,
        Self::Kgp,
        Self::Mcgill,
        Self::Boardfile,
    ];

    pub(crate) fn interface(self) -> Interface {
        match self {
            Self::Ugi | Self::Uci => UGI,
            Self::Line => line::INTERFACE,
            Self::Swarthmore => swarthmore::INTERFACE,
            Self::Kaggle => kaggle::INTERFACE,
            Self::Codingame => codingame::INTERFACE,
            Self::Mankalah => mankalah::INTERFACE,
            Self::Kgp => kgp::INTERFACE,
            Self::Mcgill => mcgill::INTERFACE,
            Self::Boardfile => boardfile::INTERFACE,
        }
    }

    pub(crate) fn flavor(self) -> Option<Flavor> {
        match self {
            Self::Ugi => Some(Flavor::Ugi),
            Self::Uci => Some(Flavor::Uci),
            _ => None,
        }
    }

    /// The moves that `lines` would be taken for at `board`, if the protocol is for its game.
    pub fn moves_in(self, lines: &str, board: &Board) -> Vec<String> {
        let interface = self.interface();
        let dialogue = (interface.dialogue)(&Entrant::default());
        let Some(mut dialogue) = dialogue.filter(|_| (interface.fits)(&board.spec())) else {
            return Vec::new();
        };
        drop(dialogue.prompt(&Prompt { board, news: &[], time: Duration::ZERO, depth: None }));
        let read = |line| match dialogue.read(line, board) {
            Said::Move(text) | Said::Provisional(text) => Some(text),
            _ => None,
        };
        lines.lines().filter_map(read).collect()
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

/// The words of one protocol, for one process.
pub(crate) trait Dialogue: Send {
    /// Makes a file that the program needs for a game at `board`, and gives the arguments that the
    /// program gets after that file's name.
    fn launch_file(&mut self, _board: &Board) -> io::Result<Option<(&Path, Vec<String>)>> {
        Ok(None)
    }

    /// What a bot is sent when it has connected by TCP.
    fn greeting(&self) -> &'static str {
        ""
    }

    /// Whether a bot that has connected shows by this line that it is ready.
    fn is_ready(&self, _line: &str) -> bool {
        true
    }

    fn new_game(&mut self) {}

    /// The lines that make the bot move.
    fn prompt(&mut self, prompt: &Prompt) -> String;

    /// What a line of the bot's means while it is to move on `board`.
    fn read(&mut self, line: &str, board: &Board) -> Said;

    /// What the bot is sent once its move has been taken.
    fn after_move(&mut self) -> String {
        String::new()
    }

    /// What the bot is sent at the end of a game, after the last moves.
    fn farewell(&mut self, _news: &[Step], _outcome: Outcome) -> String {
        String::new()
    }
}

pub(crate) struct Prompt<'a> {
    pub board: &'a Board,
    /// If the protocol follows the moves: those since the last prompt, the bot's own included.
    pub news: &'a [Step],
    /// The time that the bot should take.
    pub time: Duration,
    pub depth: Option<u64>,
}

/// One move of the game, with the position after it.
pub(crate) struct Step {
    pub player: Side,
    pub text: String,
    pub after: Board,
}

pub(crate) enum Said {
    /// A move in Sowstone's notation, or what the bot wrote if that cannot be translated.
    Move(String),
    /// A move that counts unless another comes in time.
    Provisional(String),
    /// The last provisional move stands.
    Final,
    /// A question, with its answer.
    Question(String),
    Noise,
}

/// The rows from the top, with `symbols` for an empty cell and for the two colours.
fn rows(board: &Board, symbols: [char; 3]) -> Vec<String> {
    let Some(Scene::Squares { size, stones } | Scene::Columns { size, stones, .. }) = board.scene()
    else {
        return Vec::new();
    };
    let symbol = |stone: &Option<Side>| symbols[stone.map_or(0, |side| 1 + side as usize)];
    stones.chunks(size.width as usize).map(|row| row.iter().map(symbol).collect()).collect()
}

/// The pits of one colour, and its store.
fn row_of(board: &Board, colour: Side) -> (Vec<u32>, u32) {
    let scene = board.scene();
    let seeds = scene.as_ref().and_then(Scene::seeds).unwrap_or_default();
    let Some((pits, stores)) = seeds.split_last_chunk::<2>() else { return Default::default() };
    let (south, north) = pits.split_at(pits.len() / 2);
    ([south, north][colour].to_vec(), stores[colour])
}

/// The move that sows the mover's pit `number`, where the first pit has the number `first`.
fn pit_move(board: &Board, number: &str, first: usize) -> String {
    let colour = board.colour_of(board.turn());
    let index = number.parse::<usize>().ok().and_then(|number| number.checked_sub(first));
    let mut letters = (['A', 'a'][colour]..).take(row_of(board, colour).0.len());
    index.and_then(|index| letters.nth(index)).map_or(number.into(), String::from)
}

/// The place in its row, from 0, of the pit that a move sows.
fn pit_index(text: &str) -> u8 {
    text.bytes().next().map_or(0, |letter| letter.to_ascii_lowercase().saturating_sub(b'a'))
}

fn joined(numbers: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    Vec::from_iter(numbers.into_iter().map(|number| number.to_string())).join(separator)
}

/// The move that a line holds alone, unless it is blank.
fn whole_line(line: &str) -> Said {
    match line.trim_start_matches('\u{feff}').trim() {
        "" => Said::Noise,
        text => Said::Move(text.into()),
    }
}
