//! The counters that Bryn Mawr's Konane project asks its students to plot.

use super::measures::{NODES, charted, mean, total};
use super::workbench::{Outset, Workbench};
use super::{Flag, StudyDefinition};
use crate::LabError;
use crate::contender::Contender;
use sowstone_referee::report::{Experiment, Measure, Spacing};
use sowstone_referee::{Entrant, PlayerLimit};

pub(super) const STUDY: StudyDefinition = StudyDefinition {
    name: "konane-search",
    source: "Bryn Mawr College, CS372 Introduction to Artificial Intelligence, \"Project 1: Game Playing\"",
    game: "konane:8x8",
    kin: &["konane"],
    flags: &[Flag::Depths, Flag::Engine],
    experiments: &[counters],
};

const EVALS: Measure = charted("evals", "static evaluations a game", Spacing::Log);
const BRANCHING: Measure = charted("branching", "mean branching factor", Spacing::Linear);
const CUTOFFS: Measure = charted("cutoffs", "cut-offs a game", Spacing::Log);
/// The project's greatest depth. Only the searches that prune can afford to go beyond it.
const PROJECT_DEPTH: u32 = 5;
const PRUNED_DEPTH: u32 = 7;

fn counters(bench: &Workbench) -> Result<Experiment, LabError> {
    let (game, design) = (&bench.game, bench.design);
    let mut experiment = Experiment::new("counters", "The three counters by depth", "depth in plies")
        .claim("The project asks for these plots at depths 1 to 5, and gives no figures.")
        .method(format!(
            "Each search plays {} against random with the built-in evaluation, from the initial position and on both sides. \
             A game's branching factor is the mean of those of its searches. Evaluations that order moves are counted. \
             Plain minimax makes no cut-offs.",
            bench.spec()
        ));
    let ours = |name, words| Contender::named(game, name, words).map(|contender| contender.entrant);
    let yours = design.engine.clone().map(|engine| Contender::new(game, engine)).transpose()?;
    let yours = yours.map(|bot| {
        (Entrant { name: format!("your {}", bot.entrant.name), ..bot.entrant }, PROJECT_DEPTH)
    });
    // The user's engine goes first, so that a failure shows at once.
    let entrants = yours.into_iter().chain([
        (ours("minimax", "agent=minimax")?, PROJECT_DEPTH),
        (ours("alphabeta", "agent=alphabeta")?, PRUNED_DEPTH),
        (
            ours("alphabeta with ordering", "agent=alphabeta option.MoveOrdering=true")?,
            PRUNED_DEPTH,
        ),
    ]);
    let each_depth = |(entrant, deepest): (Entrant, u32)| {
        design
            .depths(1..=design.depth.unwrap_or(deepest))
            .into_iter()
            .map(move |depth| (entrant.clone(), depth))
    };
    for (entrant, depth) in entrants.flat_map(each_depth) {
        let limit = PlayerLimit { depth: Some(depth.into()), ..PlayerLimit::default() };
        let (name, contender) =
            (&entrant.name, Contender::new(game, Entrant { limit, ..entrant.clone() })?);
        let played = bench.play(
            game,
            [&contender, &bench.agent("random")?],
            Outset::Initial,
            design.games_or(100),
        )?;
        let evals = played.per_game(game, EVALS, |moves| total(moves, |stats| stats.evals));
        let cutoffs = played.per_game(game, CUTOFFS, |moves| total(moves, |stats| stats.cutoffs));
        experiment.add(name, depth, evals);
        experiment.add(
            name,
            depth,
            played.per_game(game, BRANCHING, |moves| mean(moves, |stats| stats.branching)),
        );
        experiment.add(name, depth, cutoffs.filter(|cutoffs| cutoffs.ours.value > 0.0));
        experiment.add(
            name,
            depth,
            played.per_game(game, NODES, |moves| total(moves, |stats| stats.nodes)),
        );
        if evals.is_none() {
            experiment.find(format!("At depth {depth}, {name} printed no line `info string stats evals E cutoffs C branching B`."));
        }
    }
    Ok(experiment)
}
