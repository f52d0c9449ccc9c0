//! The opponents that the page may choose among. A request gives only an id, never a command or
//! options.

use serde::Serialize;
use sowstone_core::text::quote;
use sowstone_engine::{Board, Engine, LEAST_ELO, Options};

use super::{Api, Refusal};
use crate::DEFAULT_LEVEL;

const ELO_STEP_IN_MENU: usize = 100;

pub(super) enum Opponent {
    /// An engine in this process, with these options.
    Own(Vec<(&'static str, String)>),
    /// An engine that was given with `--engine`, by its place among those.
    Guest(usize),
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

pub(super) fn menu(api: &Api, game: &Board) -> Vec<Offer> {
    let guests = api.guests.iter().enumerate().filter(|_| game.spec() == api.first_game);
    let guests = guests.map(|(index, name)| Offer {
        id: format!("engine:{name}"),
        name: name.clone(),
        group: "Your engines",
        usual: true,
        opponent: Opponent::Guest(index),
    });
    let levels = (1..=Options::FULL_LEVEL).map(|level| Offer {
        id: format!("level{level}"),
        name: format!("Level {level}"),
        group: "Sowstone",
        usual: level == DEFAULT_LEVEL,
        // The book makes one game differ from the next.
        opponent: Opponent::Own(vec![("Level", level.to_string()), ("OwnBook", "true".into())]),
    });
    let ratings = (LEAST_ELO..game.entry().ladder().full_elo).step_by(ELO_STEP_IN_MENU);
    let ratings = ratings.map(|elo| Offer {
        id: format!("elo{elo}"),
        name: format!("Elo {elo}"),
        group: "Sowstone by rating",
        usual: false,
        opponent: Opponent::Own(vec![
            ("UCI_LimitStrength", "true".into()),
            ("UCI_Elo", elo.to_string()),
        ]),
    });
    let others =
        Engine::agents(game).into_iter().filter(|&name| name != "best").map(|name| Offer {
            id: name.into(),
            name: name.into(),
            group: "Other agents",
            usual: false,
            opponent: Opponent::Own(vec![("Agent", name.into())]),
        });
    guests.chain(levels).chain(others).chain(ratings).collect()
}

pub(super) fn find(api: &Api, game: &Board, id: &str) -> Result<Opponent, Refusal> {
    let menu = menu(api, game);
    let ids = Vec::from_iter(menu.iter().map(|offer| offer.id.as_str())).join(", ");
    let found = menu.into_iter().find(|offer| offer.id == id).map(|offer| offer.opponent);
    found.ok_or_else(|| {
        Refusal::bad(format!("there is no player {} in this game; there are {ids}", quote(id)))
    })
}
