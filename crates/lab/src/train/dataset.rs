//! Training data in memory, from which the rounds take their samples in turn.

use std::path::PathBuf;

use rayon::prelude::*;
use sowstone_core::random::{Random, Seed};
use sowstone_core::text::quote_path;
use sowstone_engine::training::{DataFile, LabelledGame, PackedGame, Sample};
use sowstone_engine::{Catalog, Entry};
use sowstone_search::eval::network::Family;
use sowstone_system::capacity;

use crate::LabError;

/// The lines that are parsed side by side, and the games that one job unpacks.
const BATCH: usize = 4096;
const JOB: usize = 64;

#[derive(Default)]
pub struct Dataset {
    rules: Vec<Entry>,
    /// Each with the place of its rules.
    games: Vec<(usize, PackedGame)>,
    positions: usize,
}

impl Dataset {
    /// Reads files whose games all share the network of `family`, and shuffles the games.
    pub fn read(
        paths: &[PathBuf],
        catalog: &Catalog,
        family: &Family,
        seed: Seed,
    ) -> Result<Self, LabError> {
        let bytes: u64 = paths.iter().flat_map(|path| path.metadata()).map(|it| it.len()).sum();
        capacity::afford(bytes >> 20).map_err(|error| format!("too much data: {error}"))?;
        let mut dataset = Self::default();
        for path in paths {
            let (file, mut lines) = DataFile::open(path, catalog)?;
            let rules = file.rules().entry();
            if rules.family().map(|it| it.name) != Some(family.name) {
                let (path, spec, name) = (quote_path(path), file.rules().spec(), family.name);
                return Err(format!("{path} is of {spec}, which has no network '{name}'").into());
            }
            let mut games = Vec::new();
            while let batch @ [_, ..] =
                &lines.by_ref().take(BATCH).collect::<Result<Vec<_>, _>>()?[..]
            {
                let packed = batch.par_iter().map(|line| Ok(rules.pack(file.parse(line)?)));
                // In order, so that the first bad line is the one that is named.
                for game in packed.collect::<Vec<Result<_, LabError>>>() {
                    games.push(game?);
                }
            }
            if dataset.add(rules, games) == 0 {
                return Err(format!("{} has no position to learn from", quote_path(path)).into());
            }
        }
        Random::new(seed).shuffle(&mut dataset.games);
        Ok(dataset)
    }

    /// The games that self-play has just written.
    pub(super) fn of(parts: &[(&Entry, String)]) -> Result<Self, LabError> {
        let mut dataset = Self::default();
        for (game, lines) in parts {
            let rules = game.board();
            let pack = |line| Ok(game.pack(LabelledGame::parse(&rules, line)?));
            dataset.add(game, lines.par_lines().map(pack).collect::<Result<_, String>>()?);
        }
        Ok(dataset)
    }

    /// Returns the number of positions that were added.
    fn add(&mut self, rules: &Entry, games: Vec<PackedGame>) -> usize {
        let positions = games.iter().map(PackedGame::positions).sum();
        self.games.extend(games.into_iter().map(|game| (self.rules.len(), game)));
        self.rules.push(rules.clone());
        self.positions += positions;
        positions
    }

    pub fn positions(&self) -> usize {
        self.positions
    }

    pub(super) fn fingerprint(&self) -> u64 {
        self.games.iter().fold(0, |so_far, (_, game)| game.hash(so_far))
    }

    /// The samples of one round of about so many `positions`. After the last game comes the first.
    pub(super) fn samples(&self, round: u32, positions: usize) -> Vec<Sample> {
        let all = self.games.len() as u128;
        let count = (all * positions as u128).div_ceil(self.positions.max(1) as u128);
        let unpack = |job: usize| {
            let mut samples = Vec::new();
            for at in (JOB * job..count as usize).take(JOB) {
                let at = (count * u128::from(round) + at as u128) % all;
                let (rules, game) = &self.games[at as usize];
                self.rules[*rules].unpack(game, &mut samples);
            }
            samples
        };
        (0..(count as usize).div_ceil(JOB)).into_par_iter().flat_map_iter(unpack).collect()
    }
}
