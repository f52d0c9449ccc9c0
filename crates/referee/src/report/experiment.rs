//! What an experiment found, beside what was published.

use std::cmp::Ordering;

use sowstone_core::text::decimals;

use super::chart::{Chart, Series};
use super::distinct;
use super::scale::Spacing;
use crate::stats::Estimate;

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Measure {
    /// One word, for the CSV and for file names.
    pub key: &'static str,
    /// With its unit.
    pub label: &'static str,
    /// The scale of its chart. With `None`, the measure is only in the table.
    pub chart: Option<Spacing>,
    /// Whether it is a timing. Only timings differ between runs with the same seed.
    pub is_timing: bool,
}

pub const SCORE: Measure =
    Measure { key: "score", label: "score (%)", chart: Some(Spacing::Percent), is_timing: false };

const FEWEST_GAMES: u64 = 20;

/// The value of one measure over some games.
#[derive(Clone, Copy)]
pub struct Reading {
    pub measure: Measure,
    pub ours: Estimate,
    pub games: u64,
    /// The paper's figure or range.
    pub published: Option<Estimate>,
}

impl Reading {
    pub fn beside(self, published: Option<f64>) -> Self {
        Self { published: published.map(Estimate::exactly), ..self }
    }

    /// Whether the interval is so wide, for lack of games, that it would hold almost any figure.
    pub(super) fn is_too_rough(&self) -> bool {
        self.games < FEWEST_GAMES && self.ours.low < self.ours.high
    }

    /// The published figure, and how ours compares with it.
    pub(super) fn comparison(&self) -> Option<String> {
        let published = self.published?;
        let verdict = match self.ours.compare(published) {
            Ordering::Less => "ours is lower",
            Ordering::Equal if self.is_too_rough() => "too few games to tell",
            Ordering::Equal => "agrees",
            Ordering::Greater => "ours is higher",
        };
        Some(format!("{}: {verdict}", span(published)))
    }
}

pub(super) struct Figure {
    pub(super) series: String,
    pub(super) at: String,
    pub(super) reading: Reading,
}

pub struct Experiment {
    pub key: &'static str,
    pub(super) title: &'static str,
    /// The name of the independent variable.
    pub(super) variable: &'static str,
    pub(super) claim: String,
    pub(super) method: String,
    pub(super) figures: Vec<Figure>,
    /// Sentences that follow from the figures.
    pub(super) findings: Vec<String>,
}

impl Experiment {
    pub fn new(key: &'static str, title: &'static str, variable: &'static str) -> Self {
        Self {
            key,
            title,
            variable,
            claim: String::new(),
            method: String::new(),
            figures: Vec::new(),
            findings: Vec::new(),
        }
    }

    /// What the paper says or asks.
    pub fn claim(self, claim: impl Into<String>) -> Self {
        Self { claim: claim.into(), ..self }
    }

    pub fn method(self, method: impl Into<String>) -> Self {
        Self { method: method.into(), ..self }
    }

    /// Adds a data point, unless `reading` is `None`.
    pub fn add(&mut self, series: &str, at: impl ToString, reading: impl Into<Option<Reading>>) {
        let figure = |reading| Figure { series: series.into(), at: at.to_string(), reading };
        self.figures.extend(reading.into().map(figure));
    }

    pub fn find(&mut self, finding: String) {
        self.findings.push(finding);
    }

    pub(super) fn measures(&self) -> Vec<Measure> {
        distinct(self.figures.iter().map(|figure| figure.reading.measure))
    }

    /// Each charted measure, with its chart.
    pub fn charts(&self) -> impl Iterator<Item = (Measure, Chart<'_>)> {
        self.measures().into_iter().filter_map(|measure| {
            let (spacing, series) = (measure.chart?, self.series(measure));
            Some((
                measure,
                Chart {
                    title: self.title,
                    variable: self.variable,
                    measure: measure.label,
                    spacing,
                    series,
                },
            ))
        })
    }

    /// Our series, then the published ones. Identical published series are drawn only once.
    fn series(&self, measure: Measure) -> Vec<Series> {
        let figures = || self.figures.iter().filter(|figure| figure.reading.measure == measure);
        let points = |name: &str, estimate: fn(&Reading) -> Option<Estimate>| {
            let own = figures().filter(|figure| figure.series == name);
            Vec::from_iter(
                own.filter_map(|figure| Some((figure.at.clone(), estimate(&figure.reading)?))),
            )
        };
        let (mut ours, mut published) = (Vec::new(), Vec::<Series>::new());
        // A series has the same colour in each chart, even if it is missing from one.
        let charted = self.figures.iter().filter(|figure| figure.reading.measure.chart.is_some());
        for name in distinct(charted.map(|figure| figure.series.as_str())) {
            ours.push(Series {
                name: name.into(),
                points: points(name, |reading| Some(reading.ours)),
                is_published: false,
            });
            let points = points(name, |reading| reading.published);
            if !points.is_empty() && published.iter().all(|series| series.points != points) {
                let name = format!("published: {}", name.split(',').next().unwrap_or(name));
                published.push(Series { name, points, is_published: true });
            }
        }
        let all_share =
            ours.iter().all(|series| !points(&series.name, |reading| reading.published).is_empty());
        if let ([only], true) = (&mut published[..], all_share) {
            only.name = "published".into();
            ours.iter_mut()
                .filter(|series| series.name.is_empty())
                .for_each(|series| series.name = "ours".into());
        }
        ours.into_iter().chain(published).collect()
    }
}

/// Formats a number to about three significant digits, or from 1000 up as an integer.
fn figure(number: f64) -> String {
    let places = 2.0 - libm::log10(number.abs().max(1e-4)).floor();
    decimals(number, if number.abs() >= 1000.0 { 0 } else { (places as u8).max(1) }).to_string()
}

fn span(estimate: Estimate) -> String {
    let (low, high) = (figure(estimate.low), figure(estimate.high));
    if low == high { low } else { format!("{low} to {high}") }
}

/// The value, and its interval in brackets.
pub fn with_interval(estimate: Estimate) -> String {
    let (value, span) = (figure(estimate.value), span(estimate));
    if value == span { value } else { format!("{value} ({span})") }
}
