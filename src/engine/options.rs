//! The options that name the game. All others are the agent's.

use crate::protocol::{OptionKind, OptionSpec};

const GAME: &str = "Game";
const VARIANTS: [&str; 2] = ["UCI_Variant", "UGI_Variant"];

pub(super) fn sets_game(name: &str) -> bool {
    VARIANTS.iter().chain([&GAME]).any(|known| known.eq_ignore_ascii_case(name))
}

/// Each with the present `game` as its default.
pub(super) fn of_game(game: &str, games: &[&str]) -> impl Iterator<Item = OptionSpec> + use<> {
    // A combo has to list its own default.
    let variants = games.iter().copied().chain((!games.contains(&game)).then_some(game));
    let combo = OptionKind::Combo(variants.map(String::from).collect());
    let options = [(GAME, OptionKind::Text), (VARIANTS[0], combo.clone()), (VARIANTS[1], combo)];
    options
        .map(|(name, kind)| OptionSpec { name: name.into(), default: game.into(), kind })
        .into_iter()
}
