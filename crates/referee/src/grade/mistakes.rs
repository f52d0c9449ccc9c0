//! A bot's worst moves.

use sowstone_core::Limit;
use sowstone_core::game::{LineError, Outcome};
use sowstone_engine::{Board, Engine, ReviewedMove};

use super::assessment::own_side;
use super::{Bout, Mistake};
use crate::record::GameRecord;

const GAMES: usize = 4;
const SHOWN: usize = 3;
/// A limit of nodes finds the same mistakes on any machine.
const NODES: u64 = 30_000;

/// The worst move of each of a few games, which are lost ones on the lowest rungs if there are any.
pub(super) fn worst(bouts: &[Bout], rules: &Board) -> Vec<Mistake> {
    let mut games = Vec::from_iter(bouts.iter().flat_map(|bout| &bout.games));
    games.sort_by_key(|game| {
        (game.forfeited_by().is_some(), game.result == Outcome::Win(own_side(game)))
    });
    let mut engine = Engine::default();
    let mut worst = Vec::from_iter(
        games.into_iter().take(GAMES).filter_map(|game| worst_of(game, rules, &mut engine)),
    );
    worst.sort_by(|one, other| loss(other).total_cmp(&loss(one)));
    worst.dedup_by(|one, other| one.line == other.line);
    worst.truncate(SHOWN);
    worst
}

fn loss(Mistake { chances: [better, played], .. }: &Mistake) -> f64 {
    better - played
}

fn worst_of(game: &GameRecord, rules: &Board, engine: &mut Engine) -> Option<Mistake> {
    let (end, own) = (game.replay::<LineError>(rules, |_, _| Ok(())).ok()?, own_side(game));
    let mistake = |ReviewedMove { ply, played, better, analysis, .. }: ReviewedMove| {
        let chance =
            |text: &String| analysis.scores.iter().find(|it| it.text == *text).map(|it| it.chance);
        let (better, mut line) = (better?, end.line());
        line.moves = game.moves[..ply - 1].join(" ");
        let chances = [chance(&better)?, chance(&played)?];
        Some(Mistake {
            opponent: game.player(!own).into(),
            line: line.to_string(),
            played,
            better,
            chances,
        })
    };
    let review = engine.review(&end, Limit::nodes(NODES)).ok()?.into_iter();
    let mistakes =
        review.filter(|it| it.side == own && it.ply > game.opening_plies).filter_map(mistake);
    mistakes.min_by(|one, other| loss(other).total_cmp(&loss(one)))
}
