//! The engines that the page may choose among. It names one, and never describes one.

use serde::Serialize;
use sowstone_core::text::quote;

use super::Server;
use super::guard::HttpError;
use crate::agent::{AgentKind, Level};
use crate::catalog::Entry;
use crate::referee::Entrant;
use crate::ui::{EngineConfig, USUAL_LEVEL};

#[derive(Serialize)]
pub(super) struct Offer {
    id: String,
    name: String,
    group: &'static str,
    /// The first such offer is the opponent in a new game.
    usual: bool,
    #[serde(skip)]
    entrant: Entrant,
}

pub(super) fn menu(server: &Server, game: &Entry) -> Vec<Offer> {
    let guests = server.guests.iter().filter(|_| game.board().spec() == server.first_game);
    let guests = guests.map(|guest| guest.entrant().clone()).map(|entrant| Offer {
        id: format!("engine:{}", entrant.name),
        name: entrant.name.clone(),
        group: "Your engines",
        usual: true,
        entrant,
    });
    let built_in = |id, name: String, group, options: &[(&str, &str)]| {
        let options = options.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        let entrant = Entrant { name: name.clone(), options, ..Entrant::default() };
        Offer { id, name, group, usual: false, entrant }
    };
    let levels = (1..=Level::FULL.0).map(|level| {
        // The book makes one game differ from the next.
        let options = [("Level", &*level.to_string()), ("OwnBook", "true")];
        let offer =
            built_in(format!("level{level}"), format!("Level {level}"), "Sowstone", &options);
        Offer { usual: level == USUAL_LEVEL, ..offer }
    });
    let others = game.agents().into_iter().filter(|&agent| agent != AgentKind::Best);
    let others = others
        .map(AgentKind::name)
        .map(|name| built_in(name.into(), name.into(), "Other agents", &[("Agent", name)]));
    guests.chain(levels).chain(others).collect()
}

pub(super) fn config(server: &Server, game: &Entry, id: &str) -> Result<EngineConfig, HttpError> {
    let menu = menu(server, game);
    let offer = menu.iter().find(|offer| offer.id == id).ok_or_else(|| {
        let ids = Vec::from_iter(menu.iter().map(|offer| offer.id.as_str())).join(", ");
        HttpError::bad(format!("there is no player {} in this game; there are {ids}", quote(id)))
    })?;
    EngineConfig::new(offer.entrant.clone(), &*game.board()).map_err(HttpError::bad)
}
