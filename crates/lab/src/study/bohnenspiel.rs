//! Yang's experiments, and the questions that he left open.

use sowstone_core::random::Random;
use sowstone_core::text::decimals;
use sowstone_engine::EvalChoice;
use sowstone_referee::report::{Experiment, Measure, SCORE, with_interval};
use sowstone_referee::stats::{Duels, each_circle};
use sowstone_search::eval::weights::{Curve, Phased, Weight, Weights};

use super::measures::{
    MOVE_TIME, NODES, Role, is_ahead, listing, mean, tabled, time_a_move, verdict,
};
use super::workbench::{Outset, Workbench};
use super::{Flag, StudyDefinition};
use crate::LabError;
use crate::arena::Played;
use crate::contender::Contender;
use crate::tune::Tuning;

pub(super) const STUDY: StudyDefinition = StudyDefinition {
    name: "bohnenspiel",
    source: "Yang, \"A minimax approach to the Bohnenspiel game\"",
    game: "bohnenspiel-mcgill",
    kin: &["bohnenspiel"],
    flags: &[Flag::Depths, Flag::Generations],
    experiments: &[
        heuristics,
        tuning,
        baselines,
        phases,
        random_moves,
        circle,
        deeper,
        monte_carlo,
    ],
};

/// The depth of Yang's agent, and the depth that we use where he gives none.
const PLIES: u32 = 7;
const TRIAL_PLIES: u32 = 5;
const TERMS: [&str; 3] = ["store-lead", "seeds-lead", "filled-pits-lead"];

fn yang(bench: &Workbench) -> Result<Contender, LabError> {
    bench.searcher("yang", bench.design.depth(PLIES))
}

/// Yang's evaluation, with `numbers` as the weights of its three terms.
fn blend(bench: &Workbench, numbers: [f64; 3]) -> Result<Weights, LabError> {
    let weights = bench.game.weights(&bench.game.evaluation("yang")?);
    Ok(TERMS
        .into_iter()
        .zip(numbers)
        .fold(weights, |weights, (term, number)| weights.with(term, Weight::Fixed(number))))
}

fn heuristics(bench: &Workbench) -> Result<Experiment, LabError> {
    let plies = bench.design.depth(TRIAL_PLIES);
    let mut experiment = Experiment::new("heuristics", "The eight heuristics against each other", "heuristic")
        .claim("A difference from the opponent almost always beats the absolute count: 2 beats 1, 4 beats 3, and so on. 1 plays much like 3, and 2 like 4.")
        .method(format!("A round robin of {} at {plies}-ply depth, from the initial position with random ties.", bench.spec()));
    let players = (1..=8)
        .map(|number| bench.searcher(&format!("yang{number}"), plies))
        .collect::<Result<Vec<_>, _>>()?;
    let scores = bench.round_robin(&players, &mut experiment)?;
    for [one, other] in [[2, 1], [4, 3], [6, 5], [8, 7], [3, 1], [4, 2]] {
        experiment.find(
            verdict(&format!("Heuristic {one}"), scores(one - 1, other - 1), &other.to_string())
                + ".",
        );
    }
    Ok(experiment)
}

fn tuning(bench: &Workbench) -> Result<Experiment, LabError> {
    let plies = bench.design.depth(TRIAL_PLIES);
    let mut tuning =
        Tuning { generations: 4, games: 200, ..bench.tuning("yang", plies)?.by_coordinates() };
    tuning.eval = EvalChoice::of("yang", blend(bench, [1.0; 3])?);
    let (tuning, tuned) = bench.tune("tuned", tuning)?;
    let mut experiment = Experiment::new("tuning", "Tuning one weight at a time, then locally", "round")
        .claim("This gave 2.1 for the stores, 0.45 for the beans in the rows and 0.6 for the pits that are not empty.")
        .method(format!("The same search from weights of 1, at {plies}-ply depth and from random openings. Only the ratios of the weights matter."));
    tuned.chronicle(&tuning, &mut experiment);
    experiment.find(format!("Our weights are {}.", listing(&tuned.weights)));
    experiment.find(
        verdict("From fresh openings this set", tuned.against_first, "the weights of 1") + ".",
    );
    experiment.find(verdict("It", tuned.against_yardstick, "his") + ".");
    Ok(experiment)
}

fn baselines(bench: &Workbench) -> Result<Experiment, LabError> {
    const WINS: Measure = Measure { key: "wins", label: "games won (%)", ..SCORE };
    let plies = bench.design.depth(PLIES);
    let mut experiment =
        Experiment::new("baselines", "His agent against random and greedy", "opponent")
            .claim("It won 1,000 of 1,000 games against each.")
            .method(format!(
                "At {plies}-ply depth from the initial position, with random ties for both sides."
            ));
    for name in ["random", "greedy"] {
        let opponent = bench.agent(name)?.with(&bench.game, "RandomTies", "true")?;
        let played = bench.play(
            &bench.game,
            [&yang(bench)?, &opponent],
            Outset::Initial,
            bench.design.games_or(1000),
        )?;
        let (wins, published) = (
            played.tally.results(0).wins,
            (bench.is_faithful() && plies == PLIES).then_some(100.0),
        );
        experiment.add("", name, played.share(WINS, wins).beside(published));
        experiment.find(format!("It wins {wins} of {} against {name}.", played.games.len()));
    }
    Ok(experiment)
}

/// Plays each variant against Yang's agent, from the initial position and from random openings, and
/// reports which are significantly ahead.
fn try_variants(
    bench: &Workbench,
    mut experiment: Experiment,
    variants: &[(String, Contender)],
) -> Result<Experiment, LabError> {
    for outset in Outset::BOTH {
        let mut gains = Vec::new();
        for (name, variant) in variants {
            let played = bench.duel([variant, &yang(bench)?], outset)?;
            experiment.add(outset.name(), name, played.scored());
            gains.extend(is_ahead(played.score()).then_some(name.as_str()));
        }
        let gains = if gains.is_empty() { "none".into() } else { gains.join("; ") };
        experiment.find(format!("Clearly ahead of his agent {}: {gains}.", outset.name()));
    }
    Ok(experiment)
}

fn phases(bench: &Workbench) -> Result<Experiment, LabError> {
    let experiment = Experiment::new("phases", "A weight that grows as the game goes on", "curve")
        .claim("Raising the weight of the beans in the rows during the game, along a linear, square root or quadratic curve, gave no gain.")
        .method("That weight goes from 0.15 to 1.2 as the stores fill, against his agent with its 0.45. From the initial position only ties vary the games, so random openings are the sounder test.");
    let mut variants = Vec::new();
    for (name, curve) in
        [("linear", Curve::Linear), ("sqrt", Curve::Sqrt), ("quadratic", Curve::Quadratic)]
    {
        let weights = bench
            .game
            .weights(&bench.game.evaluation("yang")?)
            .with(TERMS[1], Weight::Phased(Phased { start: 0.15, end: 1.2, curve }));
        variants.push((name.into(), bench.weighted(name, weights, bench.design.depth(PLIES))?));
    }
    try_variants(bench, experiment, &variants)
}

fn random_moves(bench: &Workbench) -> Result<Experiment, LabError> {
    let experiment = Experiment::new(
        "random-moves",
        "Random moves with a falling chance",
        "chance of a random first move (%)",
    )
    .claim("They gave no gain.")
    .method("His agent with the option RandomMoves, against his agent without.");
    let variant = |percent: &str| {
        Ok((percent.into(), yang(bench)?.with(&bench.game, "RandomMoves", percent)?))
    };
    try_variants(
        bench,
        experiment,
        &["5", "15", "30"].map(variant).into_iter().collect::<Result<Vec<_>, LabError>>()?,
    )
}

fn circle(bench: &Workbench) -> Result<Experiment, LabError> {
    const SETS: usize = 24;
    let (game, plies, mut random) =
        (&bench.game, bench.design.depth(PLIES), Random::new(bench.design.seed));
    let mut experiment = Experiment::new("circle", "Three sets of weights that beat each other in a circle", "match")
        .claim("He saw A beat B, B beat C and C beat A, and concluded that tuning weights can only go so far.")
        .method(format!(
            "{SETS} random sets near his play the two games that each pair has without random ties, as his did. \
             The first circle among them, or else the first three sets, then play many games."
        ));
    let sets = Vec::from_iter(
        (0..SETS)
            .map(|_| [2.1, decimals(0.9 * random.share(), 2), decimals(1.2 * random.share(), 2)]),
    );
    let fixed = |numbers| {
        Contender::searcher(game, EvalChoice::of("set", blend(bench, numbers)?), plies)?.with(
            game,
            "RandomTies",
            "false",
        )
    };
    let fixed = sets.iter().copied().map(fixed).collect::<Result<Vec<_>, _>>()?;
    let mut duels = Duels::new();
    for (one, other) in (0..SETS).flat_map(|one| (one + 1..SETS).map(move |other| (one, other))) {
        duels.insert(
            [one, other],
            bench.play(game, [&fixed[one], &fixed[other]], Outset::Initial, 2)?.pairs(),
        );
    }
    let mut found = Vec::new();
    each_circle(SETS, &duels, |circle| found.push(circle));
    let three = found.first().copied().unwrap_or([0, 1, 2]);
    let [a, b, c] = three.map(|set| sets[set].map(|weight| weight.to_string()).join("/"));
    experiment.find(format!(
        "Of the {} triples, {} form a circle. A is {a}, B is {b} and C is {c}.",
        SETS * (SETS - 1) * (SETS - 2) / 6,
        found.len()
    ));
    let contender =
        |at: usize| bench.weighted(["A", "B", "C"][at], blend(bench, sets[three[at]])?, plies);
    for outset in Outset::BOTH {
        let mut holds = true;
        for (at, name) in ["A against B", "B against C", "C against A"].into_iter().enumerate() {
            let played = bench.duel([&contender(at)?, &contender((at + 1) % 3)?], outset)?;
            experiment.add(outset.name(), name, played.scored());
            holds &= is_ahead(played.score());
        }
        experiment.find(format!(
            "In many games {} they {} a circle.",
            outset.name(),
            if holds { "form" } else { "do not form" }
        ));
    }
    Ok(experiment)
}

fn deeper(bench: &Workbench) -> Result<Experiment, LabError> {
    let mut experiment = Experiment::new("deeper", "Deeper search with a simpler heuristic", "plies of heuristic 2")
        .claim("He expects a deeper search to beat his agent easily, even with a much simpler heuristic.")
        .method(format!("The difference of the stores alone, with move ordering, against his agent at {}-ply depth, from random openings.", bench.design.depth(PLIES)));
    let mut first_ahead = None;
    for plies in bench.design.depths(7..=10) {
        let simple = bench.searcher("yang2", plies)?.with(&bench.game, "MoveOrdering", "true")?;
        let played = bench.duel([&simple, &yang(bench)?], Outset::Openings)?;
        experiment.add("", plies, played.scored());
        first_ahead = first_ahead.or(is_ahead(played.score()).then_some(plies));
    }
    experiment.find(
        first_ahead.map_or("It is clearly ahead at none of these depths.".into(), |plies| {
            format!("It is first clearly ahead at {plies}-ply depth.")
        }),
    );
    Ok(experiment)
}

fn monte_carlo(bench: &Workbench) -> Result<Experiment, LabError> {
    const SAMPLE_GAMES: u64 = 20;
    const TIME: Measure =
        Measure { is_timing: true, ..tabled("time-ratio", "its time over his agent's") };
    let (game, plies) = (&bench.game, bench.design.depth(PLIES));
    let mut experiment = Experiment::new("mcts", "Monte Carlo tree search at equal time", "its nodes, as a multiple of his agent's")
        .claim("He suggests that it may be the better method for a given budget.")
        .method(format!(
            "MCTS against his agent at {plies}-ply depth, from random openings. It has budgets of nodes, so that the games repeat, and the time that each took is measured."
        ));
    let mut nearest: Option<(f64, Played)> = None;
    let sample = bench.play(game, [&yang(bench)?; 2], Outset::Openings, SAMPLE_GAMES)?;
    let his_nodes =
        sample.per_game(game, NODES, |moves| mean(moves, |stats| Some(stats.nodes? as f64)));
    for multiple in [1, 2, 4] {
        let nodes = multiple * his_nodes.map_or(1, |nodes| nodes.ours.value as u64);
        let mcts = Contender::named(game, "mcts", &format!("agent=mcts nodes={nodes}"))?;
        let played = bench.duel([&mcts, &yang(bench)?], Outset::Openings)?;
        let his_time = played
            .per_game_of(game, Role::Opponent, MOVE_TIME, time_a_move)
            .map(|time| time.ours.value.max(1e-3));
        let ratio =
            played.move_time(game).zip(his_time).map(|(own, his)| own.ours.map(|own| own / his));
        experiment.add("", multiple, played.scored());
        experiment.add("", multiple, ratio.map(|ratio| played.reading(TIME, ratio)));
        let ratio = ratio.map_or(f64::MAX, |ratio| ratio.value);
        if nearest.as_ref().is_none_or(|(best, _)| ratio.max(1.0 / ratio) < best.max(1.0 / best)) {
            nearest = Some((ratio, played));
        }
    }
    if let Some((ratio, played)) = nearest {
        experiment.find(format!(
            "Nearest to equal time, with {ratio:.1} times his agent's, MCTS scores {}.",
            with_interval(played.score())
        ));
    }
    Ok(experiment)
}
