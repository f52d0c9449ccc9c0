//! The options that name the game. All others are the agent's.

use crate::{Error, OptionError, OptionKind, OptionSpec};
use sowstone_protocol::Dialect;

const GAME: &str = "Game";
const VARIANTS: [&str; 2] = ["UCI_Variant", "UGI_Variant"];

pub(super) fn sets_game(name: &str) -> bool {
    VARIANTS.iter().chain([&GAME]).any(|known| known.eq_ignore_ascii_case(name))
}

/// The spec that a value of these options stands for, and the dialect that it asks for, if any.
pub(super) fn read_game(value: &str) -> (&str, Option<Dialect>) {
    match value.trim().eq_ignore_ascii_case(Dialect::CFOUR_VARIANT) {
        true => (Dialect::Cfour.usual_game().unwrap_or(value), Some(Dialect::Cfour)),
        false => (value, None),
    }
}

/// The options that name the game, each with the present `game` as its default.
pub(super) fn of_game(game: &str, games: &[&str]) -> impl Iterator<Item = OptionSpec> + use<> {
    let mut variants = games.to_vec();
    let has_cfour = Dialect::Cfour.usual_game().is_some_and(|game| games.contains(&game));
    variants.extend(has_cfour.then_some(Dialect::CFOUR_VARIANT));
    // A combo has to list its own default.
    variants.extend((!variants.contains(&game)).then_some(game));
    let combo = OptionKind::Combo(variants.into_iter().map(String::from).collect());
    let options = [(GAME, OptionKind::Text), (VARIANTS[0], combo.clone()), (VARIANTS[1], combo)];
    options
        .map(|(name, kind)| OptionSpec { name: name.into(), default: game.into(), kind })
        .into_iter()
}

/// Adds `Game` to the options that an unknown-option error lists, since the engine does not know
/// that option.
pub(super) fn with_game_listed(mut error: Error) -> Error {
    if let Error::Option(OptionError::Unknown { known, .. }) = &mut error {
        known.insert(0, GAME.into());
    }
    error
}
