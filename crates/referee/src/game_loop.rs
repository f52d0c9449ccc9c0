//! One game. This is the only place where moves are judged and results decided.

use std::time::Duration;

use sowstone_core::Score;
use sowstone_core::game::{LineError, Outcome, PositionLine, Side};
use sowstone_core::text::quote;
use sowstone_engine::Board;

use super::clock::Clocks;
use super::player::{Choice, Fault, Player, Turn};
use super::record::{GameRecord, MoveStats, Reason};
use super::schedule::Fixture;
use super::{Entrant, Plan, PlayerLimit};

/// Plays one game. An engine's fault is a forfeit; only an illegal opening is an error.
pub fn play(
    plan: &Plan,
    fixture: Fixture,
    rules: &Board,
    opening: &PositionLine,
    mut players: [&mut dyn Player; 2],
) -> Result<GameRecord, LineError> {
    let entrants = fixture.engines.map(|engine| &plan.engines[engine]);
    let mut game = GameInProgress::new(
        rules.at(opening)?,
        entrants.map(|entrant| entrant.limit),
        plan.margin(),
    )
    .with_first_moves(entrants.map(Entrant::first_move));
    let begin = |side: Side| {
        players[side].begin_game(plan.seed_for(fixture.id, side)).map_err(|fault| (side, fault))
    };
    let ending =
        Side::BOTH.into_iter().try_for_each(begin).and_then(|()| game.play_out(&mut players));
    let cpu_ms = players.each_mut().map(|player| Some(player.cpu_time()?.as_millis() as u64));
    let (result, reason, detail, stderr) = match ending {
        Ok(outcome) => {
            for player in &mut players {
                player.see_result(&game.board, outcome);
                player.end_game();
            }
            (outcome, Reason::Rules, None, None)
        }
        Err((side, Fault { reason, deed })) => {
            let stderr = players[side].forfeit();
            players[!side].see_result(&game.board, Outcome::Win(!side));
            players[!side].end_game();
            (Outcome::Win(!side), reason, Some(format!("{} {deed}", entrants[side].name)), stderr)
        }
    };
    let [p1, p2] = entrants.map(|entrant| entrant.name.clone());
    Ok(GameRecord {
        id: fixture.id,
        pair: fixture.id.pair(),
        game: plan.game.clone(),
        p1,
        p2,
        start: opening.start.to_string(),
        opening_plies: game.board.moves().len() - game.stats.len(),
        stores: game.board.stores().map(|stores| stores.0),
        moves: game.board.moves().to_vec(),
        stats: game.stats,
        cpu_ms,
        result,
        reason,
        detail,
        stderr,
    })
}

/// A game under way.
pub struct GameInProgress {
    board: Board,
    clocks: Clocks,
    margin: Duration,
    stats: Vec<MoveStats>,
}

impl GameInProgress {
    pub fn new(board: Board, limits: [PlayerLimit; 2], margin: Duration) -> Self {
        Self { board, clocks: Clocks::new(limits), margin, stats: Vec::new() }
    }

    /// Lets each side's next move take so long, whatever its limit.
    pub(crate) fn with_first_moves(self, times: [Duration; 2]) -> Self {
        Self { clocks: self.clocks.with_first_moves(times), ..self }
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    fn play_out(&mut self, players: &mut [&mut dyn Player; 2]) -> Result<Outcome, (Side, Fault)> {
        loop {
            if let Some(outcome) = self.board.result() {
                return Ok(outcome);
            }
            let side = self.board.turn();
            self.take_turn(|turn| players[side].choose(turn)).map_err(|fault| (side, fault))?;
        }
    }

    /// Gets a move from `choose`, checks its time and legality, and plays it. Returns it in the
    /// game's standard notation.
    pub fn take_turn(
        &mut self,
        choose: impl FnOnce(&Turn) -> Result<Choice, Fault>,
    ) -> Result<Choice, Fault> {
        let side = self.board.turn();
        let (allowance, margin) =
            (self.clocks.allowance(side), self.clocks.margin(side, self.margin));
        let patience = allowance.map(|allowance| allowance + margin);
        let turn = Turn { board: &self.board, limits: self.clocks.limits(side), patience };
        let choice = choose(&turn)?;
        if let Some(late) = allowance.and_then(|allowance| choice.spent.checked_sub(allowance))
            && late > margin
        {
            return Err(Fault::new(
                Reason::Time,
                format!("was {} ms late", late.as_micros().div_ceil(1000)),
            ));
        }
        let played = self.board.push(&choice.text).map_err(|cause| {
            let (fen, legal) = (self.board.fen(), self.board.legal_moves().join(" "));
            let text = match &choice.as_written {
                Some(line) => {
                    format!("{}, which it wrote as {},", quote(&choice.text), quote(line))
                }
                None => quote(&choice.text),
            };
            Fault::new(
                Reason::IllegalMove,
                format!("played {text} in {fen}: {cause}; legal moves: {legal}"),
            )
        })?;
        self.clocks.charge(side, choice.spent);

        self.stats.push(move_stats(&choice));
        Ok(Choice { text: played, ..choice })
    }
}

fn move_stats(Choice { spent, info, stats, .. }: &Choice) -> MoveStats {
    let (cp, mate) = match info.score {
        Some(Score::Cp(cp)) => (Some(cp), None),
        Some(Score::Mate(plies)) => (None, Some(plies)),
        None => (None, None),
    };
    MoveStats {
        ms: ((spent.as_nanos() + 500) / 1000) as f64 / 1000.0,
        depth: info.depth,
        nodes: info.nodes,
        cp,
        mate,
        evals: stats.map(|stats| stats.evals),
        cutoffs: stats.map(|stats| stats.cutoffs),
        branching: stats.map(|stats| stats.branching),
    }
}
