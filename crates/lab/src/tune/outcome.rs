//! A tuning run's output: the weights, and the fitness history as CSV and as a chart.

use std::path::Path;

use super::checkpoint::Generation;
use super::{LabError, Method, Tuning};
use crate::beside;
use crate::save;
use sowstone_referee::report::{Experiment, Reading, SCORE, Study, with_interval};
use sowstone_referee::stats::Estimate;
use sowstone_search::eval::weights::Weights;

const HEADING: &str = "Tuned by sowstone-lab:";

pub struct Tuned {
    pub weights: Weights,
    pub(crate) history: Vec<Generation>,
    /// The winner's scores on held-out openings, against the baseline and against the reference.
    pub(crate) against_first: Estimate,
    pub against_yardstick: Estimate,
    pub(super) judge_games: u64,
}

/// Refuses to replace a file that no tuner wrote.
pub(super) fn make_way(out: &Path) -> Result<(), LabError> {
    let heading = format!("# {HEADING}");
    let files = [
        (out.into(), heading.as_str()),
        (beside(out, "svg"), "<svg xmlns"),
        (beside(out, "csv"), "study,experiment,"),
    ];
    files.iter().try_for_each(|(path, start)| crate::make_way(path, start, "tuner"))
}

impl Tuning {
    /// Describes the baseline that the winner has to beat.
    pub(crate) fn first_name(&self) -> &'static str {
        if self.method == Method::Ga {
            "the first generation's best"
        } else {
            "the weights it began with"
        }
    }
}

impl Tuned {
    pub fn verdict(&self, tuning: &Tuning) -> String {
        format!(
            "At depth {}, in {} games each from fresh openings, with 95% intervals:\n\
             score in % against {}: {}\nscore in % against {}: {}",
            tuning.depth,
            self.judge_games,
            tuning.first_name(),
            with_interval(self.against_first),
            tuning.yardstick.name,
            with_interval(self.against_yardstick)
        )
    }

    /// The winner's scores against the baseline and against the reference.
    pub(crate) fn readings(&self) -> [Reading; 2] {
        let games = self.judge_games;
        [self.against_first, self.against_yardstick].map(|ours| Reading {
            measure: SCORE,
            ours,
            games,
            published: None,
        })
    }

    /// Adds each generation's figures.
    pub(crate) fn chronicle(&self, tuning: &Tuning, experiment: &mut Experiment) {
        let rivals =
            if tuning.opponents.is_empty() { "among its rivals" } else { "against the opponents" };
        let names = [
            format!("the leader, {rivals}"),
            "the mean of all".into(),
            format!("the leader against {}", tuning.yardstick.name),
        ];
        for (number, generation) in (1..).zip(&self.history) {
            let figures = [generation.leader, generation.mean, generation.against_yardstick];
            for ((name, ours), games) in names
                .iter()
                .zip(figures)
                .zip([1, 1, 2].map(|times| (times * tuning.games).next_multiple_of(2)))
            {
                experiment.add(
                    name,
                    number,
                    Reading { measure: SCORE, ours, games, published: None },
                );
            }
        }
    }

    pub(super) fn save(&self, tuning: &Tuning, out: &Path) -> Result<(), LabError> {
        let Tuning { game, eval, seed, .. } = tuning;
        let heading = format!(
            "{HEADING} {} for {}, with seed {seed}.\n{}",
            eval.name,
            game.board().spec(),
            self.verdict(tuning)
        );
        save(out, self.weights.print(&heading, &game.words()))?;
        let mut experiment =
            Experiment::new("fitness", "Fitness while tuning", tuning.method.step_name());
        self.chronicle(tuning, &mut experiment);
        experiment
            .charts()
            .try_for_each(|(_, chart)| save(&beside(out, "svg"), chart.svg().into_string()))?;
        let csv = Study { name: "tune", source: "", experiments: vec![experiment] }.csv(false);
        save(&beside(out, "csv"), csv.map_err(|error| error.to_string())?)
    }
}

impl Method {
    pub fn step_name(self) -> &'static str {
        if self == Self::Ga { "generation" } else { "round" }
    }
}
