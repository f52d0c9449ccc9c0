//! The answers to the page's requests. The server and the site's worker are two carriers of them.
//!
//! No game is stored: each request carries its own, so tabs cannot disturb each other. `boards`
//! answers from the rules, and `searches` from the engines.

mod boards;
mod players;
pub(crate) mod pool;
mod searches;

use serde::de::DeserializeOwned;
use serde_json::Value;
use sowstone_core::text::quote;
use sowstone_engine::Catalog;
use thiserror::Error;

pub use self::searches::{GuestTurn, Search};

const QUESTION_BYTES: usize = 64 << 10;
const FILE_BYTES: usize = 8 << 20;

/// The routes that take a body. Only `games` takes none.
pub const ROUTES: [&str; 8] =
    ["position", "move", "setup", "open", "record", "play", "analyse", "review"];

pub struct Api {
    catalog: Catalog,
    /// The full spec of the game that the page opens with, and that the guests play.
    first_game: String,
    /// The names of the engines that the carrier runs as processes.
    guests: Vec<String>,
    engines: searches::Engines,
}

pub enum Answer {
    Json(Value),
    /// A file to save.
    Text(String),
    /// The carrier runs this, and passes on each line that it sends.
    Search(Box<Search>),
    /// The carrier asks one of its guests for a move.
    Guest(GuestTurn),
}

/// Why a request is not answered.
#[derive(Debug, Error)]
pub enum Refusal {
    #[error("{0}")]
    Bad(String),
    #[error("too large: this request may have {} KiB at most", .0 >> 10)]
    TooLarge(usize),
}

impl Refusal {
    pub(crate) fn bad(cause: impl ToString) -> Self {
        Self::Bad(cause.to_string())
    }
}

impl Api {
    pub fn new(catalog: Catalog, first_game: String, guests: Vec<String>) -> Self {
        Self { catalog, first_game, guests, engines: Default::default() }
    }

    /// The most bytes that the body of a request may have.
    pub fn body_limit(route: &str) -> usize {
        if route == "open" { FILE_BYTES } else { QUESTION_BYTES }
    }

    pub fn answer(&self, route: &str, body: &[u8]) -> Result<Answer, Refusal> {
        if body.len() > Self::body_limit(route) {
            return Err(Refusal::TooLarge(Self::body_limit(route)));
        }
        match route {
            "games" => Ok(Answer::Json(boards::games(self))),
            "position" => boards::position(self, parse(body)?).map(Answer::Json),
            "move" => boards::try_move(self, parse(body)?).map(Answer::Json),
            "setup" => boards::set_up(self, parse(body)?).map(Answer::Json),
            "open" => boards::open(body).map(Answer::Json),
            "record" => boards::record(self, parse(body)?).map(Answer::Text),
            "play" => searches::play(self, parse(body)?),
            "analyse" => searches::analyse(self, parse(body)?),
            "review" => searches::review(self, parse(body)?),
            _ => Err(Refusal::Bad(format!("there is no route {}", quote(route)))),
        }
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T, Refusal> {
    serde_json::from_slice(body).map_err(|error| {
        Refusal::Bad(format!("the body is not the JSON that is expected: {error}"))
    })
}
