//! Hendrick's experiments. Her published code searches one ply less than the depth that she states.

use sowstone_core::game::{LineError, Outcome, Side};
use sowstone_core::text::counted;
use sowstone_engine::Entry;
use sowstone_referee::report::{Experiment, Measure, Reading, SCORE, Spacing, with_interval};
use sowstone_referee::stats::Estimate;

use super::measures::{NODES, charted, tabled, total};
use super::workbench::{Outset, Workbench};
use super::{Flag, StudyDefinition};
use crate::LabError;
use crate::contender::Contender;

pub(super) const STUDY: StudyDefinition = StudyDefinition {
    name: "konane-agents",
    source: "Hendrick, \"Analysis of Artificial Intelligence Techniques for Konane\"",
    game: "konane:8x8",
    kin: &["konane"],
    flags: &[Flag::Depths, Flag::Sizes],
    experiments: &[figure_6, figure_7, figure_8, second_player, branching, replaying, board_size],
};

/// The two interpretations of her utility function, each with the name of its evaluation.
const READINGS: [(&str, &str); 2] =
    [("as printed", "hendrick-printed"), ("for the root", "hendrick")];
const SEARCHES: [&str; 2] = ["minimax", "alphabeta"];
/// The plies that her "depth 5" searches.
const PLIES: u32 = 4;
const IN_PLIES: &str = "depth in plies (hers is one more)";

fn player(
    game: &Entry,
    search: &str,
    eval: &str,
    plies: u32,
    random_ties: bool,
) -> Result<Contender, LabError> {
    let words = format!("agent={search} eval={eval} depth={plies} option.RandomTies={random_ties}");
    Contender::named(game, &format!("{search} {eval}"), &words)
}

fn strategy(game: &Entry) -> Result<Contender, LabError> {
    Contender::named(game, "strategy", "agent=strategy option.RandomTies=true")
}

fn figure_6(bench: &Workbench) -> Result<Experiment, LabError> {
    let (game, plies) = (&bench.game, bench.design.depth(PLIES));
    let mut experiment = Experiment::new("figure-6", "Figure 6: the two searches against the other players", "match")
        .claim("At her depth 5 both searches win about 90% against random and against strategy, and half of their games against each other. Her games against a person cannot be rerun.")
        .method(format!(
            "{} from the initial position at {plies}-ply depth, colours alternating. Ties are random, except against random. \
             Her utility is taken as printed, for whoever moves at the leaf and not negated, and for the player at the root.",
            bench.spec()
        ));
    for (reading, eval) in READINGS {
        let matches = [
            ("minimax", "random", 90.0),
            ("alphabeta", "random", 91.0),
            ("minimax", "strategy", 89.0),
            ("alphabeta", "strategy", 89.0),
            ("minimax", "alphabeta", 50.0),
        ];
        for (search, against, published) in matches {
            let opponent = match against {
                "random" => bench.agent(against)?,
                "strategy" => strategy(game)?,
                _ => player(game, against, eval, plies, true)?,
            };
            let played = bench.duel(
                [&player(game, search, eval, plies, against != "random")?, &opponent],
                Outset::Initial,
            )?;
            let published = (bench.is_faithful() && plies == PLIES).then_some(published);
            experiment.add(
                reading,
                format!("{search} against {against}"),
                played.scored().beside(published),
            );
        }
    }
    Ok(experiment)
}

fn figure_7(bench: &Workbench) -> Result<Experiment, LabError> {
    const PUBLISHED: [[(u32, f64, f64); 3]; 2] = [
        [(1, 189.0, 7.93), (3, 50_093.0, 2_683.9), (5, 4_245_710.0, 140_721.0)],
        [(1, 178.0, 6.45), (3, 11_585.0, 430.78), (5, 202_735.0, 6_344.4)],
    ];
    let game = &bench.game;
    let mut experiment = Experiment::new("figure-7", "Figure 7: the cost of depth", IN_PLIES)
        .claim("Nodes and time grow exponentially with depth, and pruning saves most of both. Her times are for Python on a laptop.")
        .method("Against strategy, with random ties. As in her listing, each search's root counts as a node.");
    for (search, figures) in SEARCHES.into_iter().zip(PUBLISHED) {
        for ((reading, eval), plies) in READINGS
            .into_iter()
            .flat_map(|it| bench.design.depths([1, 3, 5]).into_iter().map(move |plies| (it, plies)))
        {
            let contenders = [&player(game, search, eval, plies, true)?, &strategy(game)?];
            let played =
                bench.play(game, contenders, Outset::Initial, bench.design.games_or(100))?;
            let published =
                figures.into_iter().find(|figure| figure.0 == plies && bench.is_faithful());
            let nodes = played.per_game(game, NODES, |moves| {
                Some(total(moves, |stats| stats.nodes)? + moves.len() as f64)
            });
            let series = format!("{search}, {reading}");
            experiment.add(
                &series,
                plies,
                nodes.map(|nodes| nodes.beside(published.map(|figure| figure.1))),
            );
            experiment.add(
                &series,
                plies,
                played.move_time(game).map(|time| time.beside(published.map(|figure| figure.2))),
            );
        }
    }
    Ok(experiment)
}

fn figure_8(bench: &Workbench) -> Result<Experiment, LabError> {
    const PUBLISHED: [f64; 6] = [34.0, 56.0, 77.0, 91.0, 93.0, 94.0];
    let mut experiment = Experiment::new("figure-8", "Figure 8: wins against random by depth", IN_PLIES)
        .claim("The share of wins rises with every depth, from 34% to 94%.")
        .method("Alpha-beta against random. At an odd number of plies the printed utility is that of the opponent, and the search makes it as high as it can.");
    for (reading, eval) in READINGS {
        for plies in bench.design.depths(1..=6) {
            let played = bench.duel(
                [&player(&bench.game, "alphabeta", eval, plies, false)?, &bench.agent("random")?],
                Outset::Initial,
            )?;
            let published =
                PUBLISHED.get(plies as usize - 1).copied().filter(|_| bench.is_faithful());
            experiment.add(reading, plies, played.scored().beside(published));
        }
    }
    Ok(experiment)
}

fn second_player(bench: &Workbench) -> Result<Experiment, LabError> {
    const SECOND: Measure = Measure { label: "the second player's score (%)", ..SCORE };
    /// No game on 4x4 has more plies than this.
    const WHOLE_GAME: u32 = 16;
    let mut experiment = Experiment::new("second-player", "The second player at equal depth", "board and plies")
        .claim("The second player can always win on 4x4, and usually wins when both search equally deep.")
        .method("Alpha-beta against itself from the initial position, with random ties. 16 plies see every game on 4x4 to its end.");
    let small = bench.open("konane:4x4")?;
    let depth = bench.design.depth(PLIES);
    let mut boards = vec![(&small, WHOLE_GAME), (&small, depth)];
    boards.extend(bench.design.depths(1..=5).into_iter().map(|plies| (&bench.game, plies)));
    for (reading, eval) in READINGS {
        for &(game, plies) in &boards {
            let contender = player(game, "alphabeta", eval, plies, true)?;
            let played =
                bench.play(game, [&contender; 2], Outset::Initial, bench.design.games())?;
            let published = (game.board().spec() == small.board().spec() && plies == WHOLE_GAME)
                .then_some(100.0);
            experiment.add(
                reading,
                format!("{}, {plies}", game.board().spec()),
                played.second_player(SECOND).beside(published),
            );
        }
        let fixed = player(&bench.game, "alphabeta", eval, depth, false)?;
        let only_game = bench.play(&bench.game, [&fixed; 2], Outset::Initial, 2)?;
        let winner = if only_game.tally.first_player.results.wins > 0 { "first" } else { "second" };
        experiment.find(format!("With the utility {reading} and no random ties, the {winner} player wins the one game at {depth}-ply depth."));
    }
    Ok(experiment)
}

fn branching(bench: &Workbench) -> Result<Experiment, LabError> {
    const MOVES: Measure = charted("moves", "legal moves", Spacing::Linear);
    const MEAN: Measure = tabled("mean-moves", "mean over a game");
    let (game, plies) = (&bench.game, bench.design.depth(PLIES));
    let mut experiment = Experiment::new("branching", "Legal moves as the game goes on", "ply")
        .claim("The branching factor averages ten. It rises, stays level, and falls.")
        .method(format!("Alpha-beta at {plies}-ply depth, with her utility for the root, against strategy. A ply is shown if a tenth of the games reach it."));
    let played = bench.duel(
        [&player(game, "alphabeta", "hendrick", plies, true)?, &strategy(game)?],
        Outset::Initial,
    )?;
    let (rules, mut counts) = (game.board(), Vec::new());
    for record in &played.games {
        let mut moves = vec![rules.legal_moves().len() as f64];
        let replayed = record.replay::<LineError>(&rules, |_, board| {
            moves.extend(board.result().is_none().then(|| board.legal_moves().len() as f64));
            Ok(())
        });
        counts.push(replayed.map(|_| moves).map_err(|error| error.to_string())?);
    }
    let means =
        Vec::from_iter(counts.iter().filter_map(|moves| Some(Estimate::mean(moves)?.value)));
    let overall = Estimate::mean(&means)
        .map(|mean| played.reading(MEAN, mean).beside(bench.is_faithful().then_some(10.0)));
    experiment.add("", "all", overall);
    let mut peak = (0.0, 0);
    for ply in 1.. {
        let reached = Vec::from_iter(counts.iter().filter_map(|moves| moves.get(ply - 1).copied()));
        let Some(ours) = Estimate::mean(&reached).filter(|_| 10 * reached.len() >= counts.len())
        else {
            break;
        };
        experiment.add(
            "",
            ply,
            Reading { measure: MOVES, ours, games: reached.len() as u64, published: None },
        );
        peak = if ours.value > peak.0 { (ours.value, ply) } else { peak };
    }
    experiment.find(format!("The mean is highest on ply {}, at {:.1} moves.", peak.1, peak.0));
    Ok(experiment)
}

fn replaying(bench: &Workbench) -> Result<Experiment, LabError> {
    const REPLAYER: Measure = Measure { label: "the replayer's score (%)", ..SCORE };
    let (game, plies) = (&bench.game, bench.design.depth(PLIES));
    let mut experiment = Experiment::new("replaying", "Replaying a win", "ties")
        .claim("An opponent who has won once can win the same way again, and random ties would stop that. She did not test it.")
        .method(format!(
            "Random plays alpha-beta at {plies}-ply depth, with her utility as printed, and wins some games. \
             A replayer then follows one of those for as long as the search does, and after that moves at random."
        ));
    let victim = |random_ties| player(game, "alphabeta", "hendrick-printed", plies, random_ties);
    let scouted = bench.duel([&bench.agent("random")?, &victim(false)?], Outset::Initial)?;
    let wins = Side::BOTH.map(|side| {
        let won =
            scouted.sides().filter(|&(game, own)| own == side && game.result == Outcome::Win(side));
        Vec::from_iter(won.map(|(game, _)| game.moves.clone()))
    });
    experiment.find(format!(
        "Random found {} as the first player and {} as the second.",
        counted(wins[0].len() as u64, "win"),
        wins[1].len()
    ));
    let replayer = Contender::replayer(wins);
    for (ties, at_random) in [("go to the first move", false), ("are random", true)] {
        let played = bench.duel([&replayer, &victim(at_random)?], Outset::Initial)?;
        experiment.add("", ties, played.reading(REPLAYER, played.score()));
    }
    Ok(experiment)
}

fn board_size(bench: &Workbench) -> Result<Experiment, LabError> {
    // At her usual depth the largest boards would take longer than all the rest.
    let plies = bench.design.depth(2);
    let mut experiment = Experiment::new("board-size", "Other boards", "board")
        .claim("She assumes that her findings hold on any size of board.")
        .method(format!("Alpha-beta at {plies}-ply depth, with random ties. --depth 4 gives her usual depth, and takes far longer."));
    for ((reading, eval), against) in
        READINGS.into_iter().flat_map(|it| [(it, "random"), (it, "strategy")])
    {
        let (series, mut scores) = (format!("{reading}, against {against}"), Vec::new());
        for game in &bench.boards(&["6x6", "8x8", "10x10", "12x12", "14x14"])? {
            let opponent = bench.agent(against)?.with(game, "RandomTies", "true")?;
            let contenders = [&player(game, "alphabeta", eval, plies, true)?, &opponent];
            let played = bench.play(game, contenders, Outset::Initial, bench.design.games())?;
            experiment.add(&series, game.board().spec(), played.scored());
            scores.push(played.score());
        }
        scores.sort_by(|one, other| one.value.total_cmp(&other.value));
        if let [lowest, .., highest] = scores[..] {
            let size =
                if lowest.compare(highest).is_eq() { "shows no clear effect" } else { "matters" };
            let (lowest, highest) = (with_interval(lowest), with_interval(highest));
            experiment.find(format!(
                "With the utility {series}, the size {size}: scores run from {lowest} to {highest}."
            ));
        }
    }
    Ok(experiment)
}
