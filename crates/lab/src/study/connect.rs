//! The experiments of Baly and others, and the questions that they left open.

use super::measures::{charted, listing, total, verdict};
use super::workbench::{Outset, Workbench};
use super::{Flag, StudyDefinition};
use crate::LabError;
use crate::contender::Contender;
use crate::tune::Tuning;
use sowstone_core::game::{Size, Spec};
use sowstone_referee::record::MoveStats;
use sowstone_referee::report::{Experiment, Measure, Reading, Spacing};
use sowstone_referee::stats::Estimate;

pub(super) const STUDY: StudyDefinition = StudyDefinition {
    name: "connect",
    source: "Baly and others, \"Teaching Computers to Think: Automated Analysis of Connect Four\"",
    game: "connect4:7x6",
    kin: &["connect"],
    flags: &[Flag::Sizes, Flag::Generations],
    experiments: &[round_robin, first_player, evolution, evolved, cost, other_boards],
};

/// Our choice of search depth, since the paper gives none.
const PLIES: u32 = 4;
const RULE_PLAYERS: [&str; 3] = ["random", "rules", "rules-fork"];

fn heuristics(bench: &Workbench) -> Result<Vec<Contender>, LabError> {
    (1..=8)
        .map(|number| bench.searcher(&format!("baly{number}"), bench.design.depth(PLIES)))
        .collect()
}

fn players(bench: &Workbench) -> Result<Vec<Contender>, LabError> {
    RULE_PLAYERS
        .map(|name| bench.agent(name))
        .into_iter()
        .chain(heuristics(bench)?.into_iter().map(Ok))
        .collect()
}

fn round_robin(bench: &Workbench) -> Result<Experiment, LabError> {
    let mut experiment =
        Experiment::new("round-robin", "The rule players and the eight heuristics", "player")
            .claim("Each player was built to improve on the one before. The paper gives no scores.")
            .method(format!(
                "A round robin of {} at {}-ply depth, from the initial position with random ties.",
                bench.spec(),
                bench.design.depth(PLIES)
            ));
    let players = players(bench)?;
    let scores = bench.round_robin(&players, &mut experiment)?;
    let name = |place: usize| players[place].entrant.name.as_str();
    for place in 1..players.len() {
        experiment.find(verdict(name(place), scores(place, place - 1), name(place - 1)) + ".");
    }
    Ok(experiment)
}

fn first_player(bench: &Workbench) -> Result<Experiment, LabError> {
    const LEAD: Measure =
        charted("lead", "first player's wins less the second's (% of games)", Spacing::Linear);
    const PUBLISHED: Estimate = Estimate { value: 5.0, low: 3.0, high: 7.0 };
    let mut experiment = Experiment::new(
        "first-player",
        "The first player's edge in self-play",
        "player",
    )
    .claim("When a strategy plays itself, the first player wins 3 to 7% more games.")
    .method("Each player against itself, from the initial position. The edge is small, so it takes many games to see.");
    for player in players(bench)? {
        let played =
            bench.play(&bench.game, [&player; 2], Outset::Initial, bench.design.games_or(4000))?;
        let second = played.second_player(LEAD);
        let ours = Estimate { low: second.ours.high, high: second.ours.low, ..second.ours }
            .map(|score| 100.0 - 2.0 * score);
        experiment.add(
            "",
            &player.entrant.name,
            Reading { ours, published: bench.is_faithful().then_some(PUBLISHED), ..second },
        );
    }
    Ok(experiment)
}

fn evolution(bench: &Workbench) -> Result<Experiment, LabError> {
    let plies = bench.design.depth(PLIES);
    let tuning = Tuning {
        opponents: vec![bench.agent("rules-fork")?],
        generations: 15,
        games: 200,
        ..bench.tuning("baly8", plies)?
    };
    let (tuning, tuned) = bench.tune("evolved", tuning)?;
    let mut experiment = Experiment::new("evolution", "The genetic algorithm", "generation")
        .claim("Whole weights from 0 to 20, with fitness against their enhanced random player, came to 4, 19, 13 and 12.")
        .method(format!("The same at {plies}-ply depth, against rules-fork and from random openings. The best breed, and random newcomers join each generation."));
    tuned.chronicle(&tuning, &mut experiment);
    experiment.find(format!("Our weights are {}.", listing(&tuned.weights)));
    experiment.find(
        verdict("From fresh openings this set", tuned.against_first, tuning.first_name()) + ".",
    );
    Ok(experiment)
}

fn evolved(bench: &Workbench) -> Result<Experiment, LabError> {
    let plies = bench.design.depth(PLIES);
    let mut experiment = Experiment::new("evolved", "Evolved weights against the plain eighth heuristic", "match")
        .claim("Their evolved weights beat the eighth heuristic with no weights.")
        .method("Their weights and ours, with random ties. From the initial position only ties vary the games, so random openings are the sounder test.");
    let (theirs, ours, plain) = (
        bench.searcher("baly-evolved", plies)?,
        bench.saved("evolved", plies)?,
        bench.searcher("baly8", plies)?,
    );
    for outset in Outset::BOTH {
        for (one, other, contenders) in [
            ("theirs", "baly8", [&theirs, &plain]),
            ("ours", "baly8", [&ours, &plain]),
            ("ours", "theirs", [&ours, &theirs]),
        ] {
            let played = bench.duel(contenders, outset)?;
            experiment.add(outset.name(), format!("{one} against {other}"), played.scored());
            if outset == Outset::Openings {
                experiment.find(
                    verdict(&format!("From random openings {one}"), played.score(), other) + ".",
                );
            }
        }
    }
    Ok(experiment)
}

fn cost(bench: &Workbench) -> Result<Experiment, LabError> {
    const COST: Measure = Measure {
        is_timing: true,
        ..charted("ns", "ns of search for each evaluation", Spacing::Log)
    };
    let mut experiment = Experiment::new("cost", "Each heuristic's cost as the board grows", "cells of the board")
        .claim("They ask for the order of each heuristic's cost.")
        .method("The time of whole searches against rules-fork, over their evaluations. Our boards are sets of 64, 128 or 256 bits, so the cost rises in steps.");
    for player in heuristics(bench)? {
        for game in &bench.boards(&["5x4", "7x6", "9x7", "11x10", "13x12", "15x15"])? {
            let played = bench.play(
                game,
                [&player, &bench.agent("rules-fork")?],
                Outset::Initial,
                bench.design.games_or(40),
            )?;
            let cost = |moves: &[MoveStats]| {
                Some(
                    1e6 * moves.iter().map(|stats| stats.ms).sum::<f64>()
                        / total(moves, |stats| stats.evals)?,
                )
            };
            let size = game.board().spec().parse::<Spec>().ok().and_then(|spec| spec.size);
            experiment.add(
                &player.entrant.name,
                size.map_or(0, Size::cells),
                played.per_game(game, COST, cost),
            );
        }
    }
    Ok(experiment)
}

fn other_boards(bench: &Workbench) -> Result<Experiment, LabError> {
    let plies = bench.design.depth(PLIES);
    let mut experiment = Experiment::new("other-boards", "Other boards, and other N", "game")
        .claim("They ask how the strategies do when the board or the length of a line is another.")
        .method(format!("At {plies}-ply depth from random openings. For any N, a three is N − 1 stones in a row and a two is N − 2."));
    let [plain, theirs, second] =
        ["baly8", "baly-evolved", "baly2"].map(|eval| bench.searcher(eval, plies));
    let (plain, theirs, second, rules) = (plain?, theirs?, second?, bench.agent("rules-fork")?);
    for game in &bench.boards(&[
        "connect3:4x4",
        "6x5",
        "7x6",
        "9x7",
        "12x10",
        "connect5:9x6",
        "connect5:12x10",
        "connect6:12x10",
    ])? {
        for [one, other] in [[&plain, &rules], [&plain, &second], [&theirs, &plain]] {
            let played = bench.play(game, [one, other], Outset::Openings, bench.design.games())?;
            experiment.add(
                &format!("{} against {}", one.entrant.name, other.entrant.name),
                game.board().spec(),
                played.scored(),
            );
        }
    }
    Ok(experiment)
}
