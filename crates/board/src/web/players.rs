//! The opponents that the page may choose among. A request gives only an id, never a command or
//! options.

use serde::Serialize;
use sowstone_core::text::quote;
use sowstone_engine::{Board, Engine, Options};

use super::Server;
use super::guard::HttpError;
use crate::{DEFAULT_LEVEL, EngineConfig};

pub(super) enum Opponent {
    /// An engine in this process, with these options.
    Own(Vec<(&'static str, String)>),
    /// An engine that was given with `--engine`.
    Guest(Box<EngineConfig>),
}

#[derive(Serialize)]
pub(super) struct Offer {
    id: String,
    name: String,
    group: &'static str,
    /// The first offer with this set is the default opponent in a new game.
    usual: bool,
    #[serde(skip)]
    opponent: Opponent,
}

pub(super) fn menu(server: &Server, game: &Board) -> Vec<Offer> {
    let guests = server.guests.iter().filter(|_| game.spec() == server.first_game);
    let guests = guests.map(|guest| Offer {
        id: format!("engine:{}", guest.entrant().name),
        name: guest.entrant().name.clone(),
        group: "Your engines",
        usual: true,
        opponent: Opponent::Guest(Box::new(guest.clone())),
    });
    let levels = (1..=Options::FULL_LEVEL).map(|level| Offer {
        id: format!("level{level}"),
        name: format!("Level {level}"),
        group: "Sowstone",
        usual: level == DEFAULT_LEVEL,
        // The book makes one game differ from the next.
        opponent: Opponent::Own(vec![("Level", level.to_string()), ("OwnBook", "true".into())]),
    });
    let others =
        Engine::agents(game).into_iter().filter(|&name| name != "best").map(|name| Offer {
            id: name.into(),
            name: name.into(),
            group: "Other agents",
            usual: false,
            opponent: Opponent::Own(vec![("Agent", name.into())]),
        });
    guests.chain(levels).chain(others).collect()
}

pub(super) fn find(server: &Server, game: &Board, id: &str) -> Result<Opponent, HttpError> {
    let menu = menu(server, game);
    let ids = Vec::from_iter(menu.iter().map(|offer| offer.id.as_str())).join(", ");
    let found = menu.into_iter().find(|offer| offer.id == id).map(|offer| offer.opponent);
    found.ok_or_else(|| {
        HttpError::bad(format!("there is no player {} in this game; there are {ids}", quote(id)))
    })
}
