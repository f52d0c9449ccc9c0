//! The Ayo paper's experiments. Its opponent, the commercial program Awale, is not available, so
//! four of our levels stand in for Awale's.

use super::measures::{charted, listing, tabled, verdict};
use super::workbench::{Outset, Workbench};
use super::{Flag, StudyDefinition};
use crate::LabError;
use crate::contender::Contender;
use crate::tune::Tuning;
use sowstone_referee::report::{Experiment, Measure, Spacing};
use sowstone_referee::stats::Estimate;

pub(super) const STUDY: StudyDefinition = StudyDefinition {
    name: "awari",
    source: "the paper on the Awari player Ayo, and Davis and Kendall, \"An Investigation, using Co-Evolution, to Evolve an Awari Player\"",
    game: "awari",
    kin: &["awari", "oware"],
    flags: &[Flag::Generations],
    experiments: &[evolution, levels, features_or_depth],
};

/// Each evaluation, with its search depth in the paper.
const PLAYERS: [(&str, u32); 3] = [("ayo3", 3), ("ayo5", 5), ("davis", 7)];
/// Our stand-ins for Awale's levels: initiation, beginner, amateur and grand master.
const LEVELS: [u8; 4] = [2, 4, 6, 8];

fn evolved_name(eval: &str) -> String {
    format!("{eval}-evolved")
}

/// The three players as they are built in, and then as the study has evolved them.
fn players(bench: &Workbench) -> Result<Vec<Contender>, LabError> {
    let depth = |plies| bench.design.depth(plies);
    let mut players = PLAYERS
        .map(|(eval, plies)| bench.searcher(eval, depth(plies)))
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?;
    for (eval, plies) in PLAYERS {
        players.push(bench.saved(&evolved_name(eval), depth(plies))?);
    }
    Ok(players)
}

fn evolution(bench: &Workbench) -> Result<Experiment, LabError> {
    let mut experiment = Experiment::new("evolution", "Evolving the weights", "features")
        .claim("A genetic algorithm finds the twelve weights at depths 3 and 5. Davis and Kendall co-evolved six at depth 7.")
        .method(format!(
            "Co-evolution in {} from random weights, with the paper's signs. Each winner then plays from openings that it was not tuned on. \
             The built-in davis is our own evolved set, since we lack theirs. Each run's fitness is in a chart beside its weights file.",
            bench.spec()
        ));
    // Deeper searches cost more, so they get smaller tuning runs.
    for ((eval, plies), (population, generations, games)) in
        PLAYERS.into_iter().zip([(32, 20, 96), (24, 16, 48), (16, 12, 48)])
    {
        let usual = bench.tuning(eval, bench.design.depth(plies))?.with_population(population);
        let (tuning, tuned) =
            bench.tune(&evolved_name(eval), Tuning { generations, games, ..usual })?;
        let at = format!("{eval}, at {}-ply depth", tuning.depth);
        let [first, yardstick] = tuned.readings();
        experiment.add("against its first generation's best", &at, first);
        experiment.add("against the built-in weights", &at, yardstick);
        experiment.find(format!("From {eval} came {}.", listing(&tuned.weights)));
    }
    Ok(experiment)
}

fn levels(bench: &Workbench) -> Result<Experiment, LabError> {
    const SHARES: [Measure; 3] =
        [tabled("wins", "won (%)"), tabled("draws", "drawn (%)"), tabled("losses", "lost (%)")];
    const SEEDS: [Measure; 2] = [
        charted("seeds", "seeds captured", Spacing::Linear),
        tabled("seeds-deviation", "their deviation"),
    ];
    const MOVES: [Measure; 2] = [
        charted("plies", "plies a game", Spacing::Linear),
        tabled("plies-deviation", "their deviation"),
    ];
    let mut experiment = Experiment::new("levels", "Against four levels of opponent", "Level of best")
        .claim(
            "In ten games against each level of the program Awale, Ayo at depth 3 had 5-5-0 and 4-3-3 at the middle levels, \
             and at depth 5 won 10, 10, 7 and 0. At the top level it captured 16.4 seeds at depth 3, against 4.4 for six features at depth 7.",
        )
        .method(
            "Awale is not available. Sowstone's levels 2, 4, 6 and 8 stand in for its four, so the published figures are against other opponents than ours. \
             Games are from the initial position with random ties, and stop when a store has 25.",
        );
    let is_faithful = bench.is_faithful() && bench.design.depth.is_none() && !bench.design.quick;
    for player in players(bench)? {
        let name = &player.entrant.name;
        for (rung, level) in LEVELS.into_iter().enumerate() {
            let opponent = Contender::named(
                &bench.game,
                &format!("level {level}"),
                &format!("level={level} depth=250"),
            )?;
            let played = bench.duel([&player, &opponent], Outset::Initial)?;
            let ([won, drawn, lost], seeds) =
                if is_faithful { published(name, rung) } else { Default::default() };
            let results = played.tally.results(0);
            experiment.add(name, level, played.scored());
            for (measure, (count, published)) in SHARES.into_iter().zip([
                (results.wins, won),
                (results.draws, drawn),
                (results.losses, lost),
            ]) {
                experiment.add(name, level, played.share(measure, count).beside(published));
            }
            let captured = played.samples(|game, side| Some(game.stores?[side].into()));
            let lengths = played.samples(|game, _| Some(game.moves.len() as f64));
            for ([mean, deviation], samples, published) in
                [(SEEDS, captured, seeds), (MOVES, lengths, None)]
            {
                experiment.add(
                    name,
                    level,
                    Estimate::mean(&samples)
                        .map(|ours| played.reading(mean, ours).beside(published)),
                );
                experiment.add(
                    name,
                    level,
                    Estimate::deviation(&samples).map(|ours| played.reading(deviation, ours)),
                );
            }
        }
    }
    Ok(experiment)
}

/// The paper's wins, draws and losses in percent, and its seeds captured, where it gives them.
fn published(player: &str, rung: usize) -> ([Option<f64>; 3], Option<f64>) {
    let all = |shares: [f64; 3]| shares.map(Some);
    match (player, rung) {
        ("ayo3", 1) => (all([50.0, 50.0, 0.0]), None),
        ("ayo3", 2) => (all([40.0, 30.0, 30.0]), None),
        ("ayo3", 3) => ([Some(0.0), None, None], Some(16.4)),
        ("ayo5", 0 | 1) => (all([100.0, 0.0, 0.0]), None),
        ("ayo5", 2) => ([Some(70.0), None, None], None),
        ("ayo5", 3) => (all([0.0, 0.0, 100.0]), None),
        ("davis", 2) => ([Some(60.0), None, None], None),
        ("davis", 3) => ([None; 3], Some(4.4)),
        _ => Default::default(),
    }
}

fn features_or_depth(bench: &Workbench) -> Result<Experiment, LabError> {
    let mut experiment = Experiment::new(
        "features-or-depth",
        "Twelve features against six and more depth",
        "twelve features",
    )
    .claim(
        "Twelve features at depth 5 do better than six at depth 7, and at depth 3 about as well.",
    )
    .method("Each player of twelve features meets davis, which the paper's did not.");
    let players = players(bench)?;
    for outset in Outset::BOTH {
        for player in players.iter().filter(|player| player.entrant.name.starts_with("ayo")) {
            let (name, played) = (&player.entrant.name, bench.duel([player, &players[2]], outset)?);
            experiment.add(outset.name(), name, played.scored());
            if outset == Outset::Openings && name.starts_with("ayo5") {
                experiment.find(
                    verdict(&format!("From random openings {name}"), played.score(), "davis") + ".",
                );
            }
        }
    }
    Ok(experiment)
}
