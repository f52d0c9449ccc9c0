//! The points for what a submission has done.

use sowstone_core::text::{decimals, quote};

use super::{Assessment, Status};
use crate::check::Topic;
use crate::{Entrant, PlayerLimit, SetupError};

/// The usual points. The ladder gets what is left of 100.
const USUAL: [(&str, Topic, f64); 4] = [
    ("start", Topic::Start, 10.0),
    ("protocol", Topic::Protocol, 10.0),
    ("rules", Topic::Rules, 20.0),
    ("search", Topic::Search, 20.0),
];
const USUAL_LEVELS: [u8; 5] = [1, 3, 5, 7, 9];
/// Sowstone plays to a limit of nodes, so that its games repeat. No lower level needs more.
const NODES: u64 = 200_000;
const MOST_POINTS: f64 = 1e6;

/// One opponent of the ladder.
pub struct Rung {
    pub entrant: Entrant,
    pub points: f64,
}

pub struct Rubric {
    topics: Vec<(&'static str, Topic, f64)>,
    pub rungs: Vec<Rung>,
}

/// One line of a student's points.
pub struct Item {
    pub name: &'static str,
    pub earned: f64,
    pub possible: f64,
}

fn read_points(text: &str) -> Result<f64, SetupError> {
    let points = text.parse().ok().filter(|points| (0.0..=MOST_POINTS).contains(points));
    points.ok_or_else(|| format!("{} is no number of points", quote(text)).into())
}

impl Rubric {
    /// `points` has the names and numbers that differ from the usual. Each rung is an engine's keys,
    /// and may have `points=` too. A program among them gets the students' `limit`, if there is one.
    pub fn new(
        points: &[(String, String)],
        rungs: &[Vec<String>],
        checks_search: bool,
        limit: PlayerLimit,
    ) -> Result<Self, SetupError> {
        let mut topics = Vec::from(USUAL);
        topics.retain(|&(_, topic, _)| checks_search || topic != Topic::Search);
        let mut ladder = 100.0 - topics.iter().map(|it| it.2).sum::<f64>();
        for (name, value) in points {
            let slot = match topics.iter_mut().find(|it| it.0.eq_ignore_ascii_case(name)) {
                Some(topic) => &mut topic.2,
                None if name.eq_ignore_ascii_case("ladder") => &mut ladder,
                None => return Err(format!("there are no points for {}: they are for start, protocol, rules, ladder, and with --search for search", quote(name)).into()),
            };
            *slot = read_points(value)?;
        }
        let usual = USUAL_LEVELS.map(|level| vec![format!("level={level}")]);
        let all = if rungs.is_empty() { &usual[..] } else { rungs };
        let rung = |keys: &Vec<String>| {
            let (points, keys): (Vec<_>, Vec<_>) =
                keys.iter().partition(|key| key.to_lowercase().starts_with("points="));
            let points = points.last().map_or(Ok(ladder / all.len() as f64), |key| {
                read_points(&key["points=".len()..])
            })?;
            let mut entrant = Entrant::parse(keys)?;
            if entrant.name.is_empty() {
                let level = entrant.option("Level").filter(|_| !entrant.is_program());
                entrant.name =
                    level.map_or_else(|| entrant.natural_name(), |level| format!("level {level}"));
            }
            entrant.limit = entrant.limit.or(match entrant.is_program() {
                true => limit.or(entrant.default_limit()),
                false => PlayerLimit { nodes: Some(NODES), ..PlayerLimit::NONE },
            });
            Ok::<_, SetupError>(Rung { entrant, points })
        };
        Ok(Self { topics, rungs: all.iter().map(rung).collect::<Result<_, _>>()? })
    }

    /// A rung that is beaten gives all its points, and any other the share of the games that was scored.
    pub fn items(&self, assessment: &Assessment) -> Vec<Item> {
        let item = |name, earned, possible| Item {
            name,
            earned: decimals(earned, 2),
            possible: decimals(possible, 2),
        };
        let topic = |&(name, topic, points): &(_, _, f64)| {
            let passes = assessment.status == Status::Ok && assessment.passes(topic);
            let costs = assessment.checks.iter().filter(|it| it.topic == topic).map(|it| it.cost);
            item(
                name,
                if passes { points * (1.0 - costs.fold(0.0, f64::max)) } else { 0.0 },
                points,
            )
        };
        let climbed = self.rungs.iter().zip(&assessment.bouts).map(|(rung, bout)| {
            rung.points
                * if bout.is_won() { 1.0 } else { bout.results().score().unwrap_or_default() }
        });
        let ladder = item("ladder", climbed.sum(), self.rungs.iter().map(|rung| rung.points).sum());
        self.topics.iter().map(topic).chain([ladder]).collect()
    }

    /// The sum of the items.
    pub fn total(&self, assessment: &Assessment) -> Item {
        let items = self.items(assessment);
        let sum = |part: fn(&Item) -> f64| decimals(items.iter().map(part).sum(), 2);
        Item { name: "score", earned: sum(|it| it.earned), possible: sum(|it| it.possible) }
    }
}
