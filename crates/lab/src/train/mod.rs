//! Trains a network in rounds, on stored games or by self-play. In self-play `best` plays each round
//! with the latest network, while the learner trains on the previous round's games.

mod adam;
pub(crate) mod backpropagation;
mod checkpoint;
mod dataset;
pub(crate) mod learner;
mod self_play;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sowstone_core::hash::checksum;
use sowstone_core::random::{Random, Seed};
use sowstone_core::text::quote_path;
use sowstone_engine::training::{Sample, SelfPlay};
use sowstone_engine::{Entry, EvalChoice, EvalKind};
use sowstone_games::sowing::tablebase::{Ranking, Tablebase};
use sowstone_search::eval::network::layers::{LayerShape, Layers};
use sowstone_search::eval::network::{Body, Family, MAGIC, Network};

use self::checkpoint::TrainingCheckpoint;
pub use self::dataset::Dataset;
use self::learner::Learner;
pub use self::self_play::{PARTS, Players};
use super::{LabError, beside, make_way, save};

/// Epochs over a round of self-play. Stored games come round again instead.
const EPOCHS: usize = 3;
/// The initial and final learning rates. The decay between them is linear.
const RATES: [f32; 2] = [3e-3, 1e-5];

pub struct Training {
    /// The games to train on, which all share the network of `family`.
    pub games: Vec<Entry>,
    pub family: &'static Family,
    pub rounds: u32,
    /// Training samples per round.
    pub examples: usize,
    /// The soft node limit per move in the last round. Earlier rounds get proportionally less.
    pub nodes: u64,
    /// Self-play in a sowing game uses endgame tables up to this many seeds.
    pub table_seeds: u32,
    pub seed: Seed,
    /// The games to learn from in place of self-play.
    pub data: Option<Dataset>,
    pub start: Start,
    /// The folder in which to save the games of self-play.
    pub keep: Option<PathBuf>,
}

/// The weights that training begins with.
pub enum Start {
    Random(LayerShape),
    Trained(Layers),
}

fn is_taken(path: &Path) -> LabError {
    format!("{} is there already: remove it, or name another --out", quote_path(path)).into()
}

impl Training {
    /// Trains, resuming from a checkpoint if there is one. After each round `report` gets the
    /// number of completed rounds and that round's mean squared error.
    pub fn run(&self, out: &Path, report: &dyn Fn(u32, f64)) -> Result<(), LabError> {
        let [path, tables] = ["checkpoint", "tables"].map(|ending| beside(out, ending));
        make_way(out, MAGIC, "trainer")?;
        let is_in_use =
            |path: &&Path| fs::metadata(path).is_ok_and(|it| it.is_dir() || it.len() > 0);
        if let Some(taken) = [out, &tables].into_iter().find(is_in_use).filter(|_| !path.exists()) {
            return Err(is_taken(taken));
        }
        let learner = match &self.start {
            Start::Trained(layers) => Learner::after(layers),
            Start::Random(shape) => Learner::new(*shape, &mut Random::new(self.seed)),
        };
        let (run, player) = (self.flags(), self.network(learner.layers()));
        let mut now = TrainingCheckpoint { done: 0, learner, player }.resumed(&path, &run)?;
        now.save(&path, &run)?;
        if self.data.is_none() {
            self.make_tables(&tables)?;
        }
        let mut examples = self.samples(now.done, &now.player, &tables)?;
        while now.done < self.rounds {
            let (round, player) = (now.done, self.network(now.learner.layers()));
            let (error, next) = rayon::join(
                || self.learn(round, &mut now.learner, &mut examples),
                || self.samples(round + 1, &player, &tables),
            );
            (examples, now.done, now.player) = (next?, round + 1, player);
            now.save(&path, &run)?;
            save(out, self.network(now.learner.layers()).to_bytes())?;
            report(now.done, error);
        }
        save(out, self.network(now.learner.layers()).to_bytes())?;
        self.clear_away(&path, &tables);
        Ok(())
    }

    fn network(&self, layers: Layers) -> Network {
        Network { family: self.family.name.into(), body: Body::Layers(layers) }
    }

    /// Removes the checkpoint and the tables. Errors are ignored, since leftovers do no harm.
    fn clear_away(&self, checkpoint: &Path, folder: &Path) {
        for tables in self.games.iter().filter_map(Entry::tablebase_rules).map(Tablebase::new) {
            for seeds in 0..=self.table_seeds {
                let _ = fs::remove_file(tables.label(seeds).path(folder));
            }
        }
        let _ = (fs::remove_dir(folder), fs::remove_file(checkpoint));
    }

    /// The flags that determine the result, by which a checkpoint identifies its run.
    fn flags(&self) -> String {
        let Self { rounds, examples, nodes, table_seeds, seed, .. } = self;
        let specs = Vec::from_iter(self.games.iter().map(|game| game.board().spec())).join(" ");
        let start = match &self.start {
            Start::Random(shape) if *shape == self.family.shape => None,
            Start::Random(shape) => Some(format!(" --width {}", shape.width)),
            Start::Trained(layers) => {
                Some(format!(" --from #{:x}", checksum(&self.network(layers.clone()).to_bytes())))
            }
        };
        let data = self.data.iter().map(|data| format!(" --data #{:x}", data.fingerprint()));
        let files = String::from_iter(start.into_iter().chain(data));
        format!(
            "--game {specs} --rounds {rounds} --positions {examples} --nodes {nodes} --table-seeds {table_seeds} --seed {seed}{files}"
        )
    }

    /// Builds the run's own endgame tables. The user's cache differs between machines, so using it
    /// would make the run irreproducible.
    fn make_tables(&self, folder: &Path) -> Result<(), LabError> {
        let failed = |error| format!("cannot make tables in {}: {error}", quote_path(folder));
        for rules in self.games.iter().filter_map(Entry::tablebase_rules) {
            let tables = Tablebase::new(rules);
            // With more than six pits, so many seeds would take far more memory.
            let seeds =
                tables.ranking().seeds_within(Ranking::new(6).positions_up_to(self.table_seeds));
            let seeds = seeds.min(self.table_seeds);
            // A damaged table is made again.
            let _ = tables.load_checked(folder, seeds);
            while tables.count() <= seeds {
                tables.grow(Some(folder), &|_| true).flatten().map_err(failed)?;
            }
        }
        Ok(())
    }

    /// A round's samples. There are none if `round` is past the last.
    fn samples(
        &self,
        round: u32,
        player: &Network,
        tables: &Path,
    ) -> Result<Vec<Sample>, LabError> {
        if round >= self.rounds {
            return Ok(Vec::new());
        }
        if let Some(data) = &self.data {
            return Ok(data.samples(round, self.examples));
        }
        let eval = EvalChoice::named("", EvalKind::Network(Some(Arc::new(player.clone()))));
        // A poor network gains more from many games than from deep searches.
        let grown = if matches!(self.start, Start::Trained(_)) { self.rounds } else { round + 1 };
        let nodes = self.nodes * u64::from(grown) / u64::from(self.rounds);
        let plan =
            SelfPlay { positions: self.examples, nodes, seed: self.seed.derive(round.into()) };
        let parts = Players { games: &self.games, eval, tables: Some(tables) }.play(plan)?;
        self.keep.iter().try_for_each(|folder| self_play::keep(folder, round, &parts))?;
        let played = Dataset::of(&parts)?;
        Ok(played.samples(0, played.positions()))
    }

    /// Trains on one round's samples. Returns the mean squared error of the first epoch.
    fn learn(&self, round: u32, learner: &mut Learner, examples: &mut [Sample]) -> f64 {
        let rate = RATES[0] + (RATES[1] - RATES[0]) * (round as f32 / self.rounds as f32);
        let mut random = Random::new(self.seed.derive(round.into()));
        let epochs = (0..if self.data.is_some() { 1 } else { EPOCHS }).map(|_| {
            random.shuffle(examples);
            learner.fit(examples, rate)
        });
        Vec::from_iter(epochs)[0] / examples.len().max(1) as f64
    }
}
