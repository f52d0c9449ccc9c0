//! Studies as tidy CSV and as one page.

use std::io;

use maud::{Markup, html};
use sowstone_core::text::{Printable, decimals};

use super::csv::text;
use super::distinct;
use super::experiment::{Experiment, Figure, Measure, SCORE, with_interval};
use super::html::document;
use super::table::{Align, TextTable};

/// A longer table is folded away, unless it has published figures.
const SHORT_TABLE: usize = 24;
/// The most measures in one table. More would not fit across the page.
const MEASURES_A_TABLE: usize = 2;
const PUBLISHED: (&str, Align) = ("published", Align::Left);

pub struct Study {
    pub name: &'static str,
    pub source: &'static str,
    pub experiments: Vec<Experiment>,
}

impl Study {
    /// CSV with a row for each figure: either the timings or all the rest. They are kept apart so
    /// that the file without timings is reproducible.
    pub fn csv(&self, timings: bool) -> io::Result<Vec<u8>> {
        let mut out = csv::Writer::from_writer(Vec::new());
        let values = if timings { "time,time_low,time_high" } else { "value,low,high" };
        out.write_record(
            format!(
                "study,experiment,series,at,measure,{values},games,published_low,published_high"
            )
            .split(','),
        )?;
        for experiment in &self.experiments {
            for Figure { series, at, reading } in &experiment.figures {
                if reading.measure.is_timing != timings {
                    continue;
                }
                let (ours, published) = (reading.ours, reading.published);
                let numbers = [
                    Some(ours.value),
                    Some(ours.low),
                    Some(ours.high),
                    Some(reading.games as f64),
                    published.map(|it| it.low),
                    published.map(|it| it.high),
                ];
                let numbers = numbers.map(|number| {
                    number.map(|number| decimals(number, 4).to_string()).unwrap_or_default()
                });
                let words = [self.name, experiment.key, series, at, reading.measure.key].map(text);
                out.write_record(words.iter().chain(&numbers))?;
            }
        }
        out.into_inner().map_err(|error| error.into_error())
    }
}

/// The HTML page of `studies`. It quotes `command`, the command line that ran them.
pub fn study_page(studies: &[Study], command: &str) -> String {
    let mut figures = studies.iter().flat_map(|it| &it.experiments).flat_map(|it| &it.figures);
    let is_rough = figures.any(|it| it.reading.measure == SCORE && it.reading.is_too_rough());
    let body = html! {
        @if is_rough || command.contains("--quick") {
            p.warning {
                "Warning: this run played too few games to confirm or refute anything. "
                "Run it without " code { "--quick" } ", or with more " code { "--games" } "."
            }
        }
        p {
            "Made by " code { (Printable(command)) } ". A score is the share of the points, with a "
            "draw as half a win. Our figures have their 95% intervals in brackets. A published one "
            "agrees if it is within ours; the papers give no intervals, and most of theirs would "
            "be wider."
        }
        ul {
            @for study in studies {
                li { a href={ "#" (study.name) } { (study.name) } ": " (study.source) }
            }
        }
        @for study in studies {
            h2 id=(study.name) { (study.name) }
            @for experiment in &study.experiments { (section(experiment)) }
        }
    };
    document("Sowstone studies", body)
}

fn section(experiment: &Experiment) -> Markup {
    let measures = experiment.measures();
    let alike = measures.chunk_by(|&one, &other| {
        let others = places(experiment, &[other]);
        one.is_timing == other.is_timing
            && places(experiment, &[one]).iter().any(|place| others.contains(place))
    });
    html! {
        section {
            h3 { (experiment.title) }
            p { b { "The paper:" } " " (Printable(&experiment.claim)) }
            p { b { "Method:" } " " (Printable(&experiment.method)) }
            @if !experiment.findings.is_empty() {
                p { b { "We find:" } }
                ul { @for finding in &experiment.findings { li { (Printable(finding)) } } }
            }
            @for (_, chart) in experiment.charts() { div.scroll { (chart.svg()) } }
            @for measures in alike.flat_map(|measures| measures.chunks(MEASURES_A_TABLE)) {
                @let table = table(experiment, measures);
                @if table.rows.len() > SHORT_TABLE && !table.columns.contains(&PUBLISHED) {
                    details { summary { "The figures" } (table.html()) }
                } @else {
                    (table.html())
                }
            }
        }
    }
}

/// The distinct (series, label) pairs that have a value for one of `measures`.
fn places<'a>(experiment: &'a Experiment, measures: &[Measure]) -> Vec<(&'a String, &'a String)> {
    let shown =
        experiment.figures.iter().filter(|figure| measures.contains(&figure.reading.measure));
    distinct(shown.map(|figure| (&figure.series, &figure.at)))
}

/// A table with a row for each series and label, and a column or two for each measure.
fn table(experiment: &Experiment, measures: &[Measure]) -> TextTable {
    let (figures, places) = (&experiment.figures, places(experiment, measures));
    let mut table = TextTable {
        columns: vec![
            ("", Align::Left),
            (experiment.variable, Align::Left),
            ("games", Align::Right),
        ],
        rows: Vec::new(),
    };
    let readings = |place| {
        figures
            .iter()
            .filter(move |figure| (&figure.series, &figure.at) == place)
            .map(|figure| figure.reading)
    };
    for &place in &places {
        let games = readings(place).map(|reading| reading.games).max().unwrap_or(0);
        table.rows.push(vec![place.0.clone(), place.1.clone(), games.to_string()]);
    }
    for &measure in measures {
        let column = Vec::from_iter(
            places.iter().map(|&place| readings(place).find(|reading| reading.measure == measure)),
        );
        let has_published = column.iter().flatten().any(|reading| reading.published.is_some());
        table.columns.push((measure.label, Align::Right));
        table.columns.extend(has_published.then_some(PUBLISHED));
        for (row, reading) in table.rows.iter_mut().zip(column) {
            row.push(reading.map(|reading| with_interval(reading.ours)).unwrap_or_default());
            row.extend(
                has_published
                    .then(|| reading.and_then(|reading| reading.comparison()).unwrap_or_default()),
            );
        }
    }
    table
}
