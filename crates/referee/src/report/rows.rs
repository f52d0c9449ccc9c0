//! Games and moves as rows of a table, for CSV and for data frames.

use serde_json::{Value, json};
use sowstone_core::game::{LineError, Side};
use sowstone_engine::Board;

use crate::record::{GameRecord, MoveStats};

/// What each row stands for.
#[derive(Clone, Copy, PartialEq, Eq, Debug, clap::ValueEnum)]
pub enum Rows {
    Game,
    Move,
}

const GAME_COLUMNS: &str = "id,pair,game,p1,p2,result,reason,plies,opening_plies,p1_store,p2_store,start,moves,detail,stderr";
const MOVE_COLUMNS: &str =
    "id,ply,player,side,move,opening,ms,depth,nodes,cp,mate,evals,cutoffs,branching,fen";

impl Rows {
    pub fn columns(self) -> impl Iterator<Item = &'static str> {
        if self == Self::Game { GAME_COLUMNS } else { MOVE_COLUMNS }.split(',')
    }

    /// The rows of one game. A cell that does not apply is null.
    pub fn of(self, game: &GameRecord, rules: &Board) -> Result<Vec<Vec<Value>>, LineError> {
        if self == Self::Game { Ok(vec![game_row(game)]) } else { move_rows(game, rules) }
    }
}

fn game_row(game: &GameRecord) -> Vec<Value> {
    let store = |side: Side| json!(game.stores.map(|stores| stores[side]));
    vec![
        json!(game.id),
        json!(game.pair),
        json!(game.game),
        json!(game.p1),
        json!(game.p2),
        json!(game.result.word()),
        json!(game.reason),
        json!(game.moves.len()),
        json!(game.opening_plies),
        store(Side::First),
        store(Side::Second),
        json!(game.start),
        json!(game.moves.join(" ")),
        json!(game.detail),
        json!(game.stderr),
    ]
}

fn move_rows(game: &GameRecord, rules: &Board) -> Result<Vec<Vec<Value>>, LineError> {
    let (mut rows, mut fen) = (Vec::new(), rules.at(&game.start().into())?.fen());
    game.replay::<LineError>(rules, |ply, after| {
        let MoveStats { depth, nodes, cp, mate, evals, cutoffs, branching, .. } =
            ply.stats.copied().unwrap_or_default();
        rows.push(vec![
            json!(game.id),
            json!(ply.number),
            json!(game.player(ply.side)),
            json!((["p1", "p2"][ply.side])),
            json!(ply.text),
            json!(ply.number <= game.opening_plies),
            json!(ply.stats.map(|stats| stats.ms)),
            json!(depth),
            json!(nodes),
            json!(cp),
            json!(mate),
            json!(evals),
            json!(cutoffs),
            json!(branching),
            std::mem::replace(&mut fen, after.fen()).into(),
        ]);
        Ok(())
    })?;
    Ok(rows)
}
