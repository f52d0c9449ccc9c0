//! A chart with error bars, as an SVG that stands alone.

use std::fmt::Write;

use maud::{Markup, html};
use sowstone_core::text::{Printable, decimals};

use super::scale::{Scale, Spacing, short};
use crate::stats::Estimate;

const WIDTH: f64 = 760.0;
const PLOT_HEIGHT: f64 = 300.0;
const LETTER_WIDTH: f64 = 7.0;
const INK: &str = "#1d2430";
/// Based on Okabe and Ito's colour-blind-safe palette. The markers' shapes differ too.
const COLOURS: [&str; 8] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a5195", "#8c8c8c"];
const SHAPES: [&str; 4] = [
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0",
    "m-3.5 -3.5h7v7h-7z",
    "m0 -5l4.6 8h-9.2z",
    "m0 5l4.6 -8h-9.2z",
];
const DIAMOND: &str = "m0 -6l6 6l-6 6l-6 -6z";
/// With more points than this, a series has a line and bars but no marks.
const MANY_POINTS: usize = 24;

/// A line chart if every point's label is a number, and otherwise a dot plot with a row per label.
pub struct Chart<'a> {
    pub(crate) title: &'a str,
    /// The axis titles: the independent `variable`, and the `measure` that is plotted against it.
    pub(crate) variable: &'a str,
    pub measure: &'a str,
    pub spacing: Spacing,
    pub series: Vec<Series>,
}

#[derive(PartialEq)]
pub struct Series {
    pub name: String,
    pub(crate) points: Vec<(String, Estimate)>,
    /// Whether these are a paper's figures, which get hollow markers and a dashed line.
    pub(crate) is_published: bool,
}

/// Maps a series' index, a point's label and a value to SVG coordinates.
type Placing<'a> = &'a dyn Fn(usize, &str, f64) -> [f64; 2];

impl Chart<'_> {
    pub fn svg(&self) -> Markup {
        let mut parts = Vec::new();
        let top = self.legend(&mut parts) + 16.0;
        let numbers: Option<Vec<f64>> = self.places().iter().map(|at| at.parse().ok()).collect();
        let bottom = match numbers {
            Some(numbers) => self.lines(&mut parts, &numbers, top),
            None => self.rows(&mut parts, top),
        };
        let (height, title) = (bottom + 52.0, Printable(self.title));
        html! {
            svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (height) }
                role="img" aria-label=(title) {
                rect width=(WIDTH) height=(height) fill="#fff" {}
                g fill=(INK) font-family="system-ui, sans-serif" font-size="12.5" {
                    text x="16" y="24" font-size="15" font-weight="600" { (title) }
                    text x=(WIDTH - 16.0) y="24" text-anchor="end" fill="#66707f" {
                        "bars: 95% intervals"
                    }
                    @for part in parts { "\n" (part) }
                }
            }
            "\n"
        }
    }

    /// The distinct labels of the points.
    fn places(&self) -> Vec<&str> {
        super::distinct(
            self.series.iter().flat_map(|series| &series.points).map(|(at, _)| at.as_str()),
        )
    }

    fn measure_scale(&self, from: f64, to: f64) -> Scale {
        let estimates =
            self.series.iter().flat_map(|series| &series.points).map(|(_, estimate)| estimate);
        Scale::new(estimates.flat_map(|it| [it.low, it.value, it.high]), self.spacing, [from, to])
    }

    fn measure_label(&self) -> String {
        let scale = if self.spacing == Spacing::Log { ", log scale" } else { "" };
        format!("{}{scale}", self.measure)
    }

    /// Draws the legend, and returns the y of its last row.
    fn legend(&self, svg: &mut Vec<Markup>) -> f64 {
        let (mut x, mut y) = (16.0, 48.0);
        for (number, series) in self
            .series
            .iter()
            .enumerate()
            .filter(|(_, series)| !series.name.is_empty() && !series.points.is_empty())
        {
            let width = 34.0 + LETTER_WIDTH * series.name.chars().count() as f64;
            if x + width > WIDTH && x > 16.0 {
                (x, y) = (16.0, y + 19.0);
            }
            svg.push(self.mark(number, [x + 6.0, y - 4.0]));
            svg.push(text([x + 17.0, y], "start", &series.name));
            x += width;
        }
        if x > 16.0 { y } else { 28.0 }
    }

    fn lines(&self, svg: &mut Vec<Markup>, numbers: &[f64], top: f64) -> f64 {
        let (left, right, bottom) = (78.0, WIDTH - 20.0, top + PLOT_HEIGHT);
        let (across, up) =
            (Scale::over(numbers, [left + 24.0, right - 24.0]), self.measure_scale(bottom, top));
        for tick in up.ticks() {
            let y = up.at(tick);
            svg.push(rule(&up, tick, [left, y], [right, y]));
            svg.push(text([left - 8.0, y + 4.0], "end", &short(tick)));
        }
        for tick in across.ticks() {
            svg.push(text([across.at(tick), bottom + 18.0], "middle", &short(tick)));
        }
        svg.push(text([(left + right) / 2.0, bottom + 40.0], "middle", self.variable));
        svg.push(upright(18.0, (top + bottom) / 2.0, &self.measure_label()));
        // Each series is shifted a little, or equal points would hide each other.
        let nudge = |number: usize| 3.0 * (number as f64 - (self.series.len() - 1) as f64 / 2.0);
        self.draw(svg, true, &|number, at, value| {
            [across.at(at.parse().unwrap_or(0.0)) + nudge(number), up.at(value)]
        });
        bottom
    }

    fn rows(&self, svg: &mut Vec<Markup>, top: f64) -> f64 {
        const LANE: f64 = 11.0;
        let (names, row_height) = (self.places(), 14.0 + LANE * self.series.len() as f64);
        let left = 48.0
            + LETTER_WIDTH
                * names.iter().map(|name| name.chars().count().min(45)).max().unwrap_or(0) as f64;
        let (right, bottom) = (WIDTH - 28.0, top + (row_height * names.len() as f64).max(90.0));
        let (across, row_height) =
            (self.measure_scale(left, right), (bottom - top) / names.len() as f64);
        let middle = |name: &str| {
            top + row_height
                * (0.5 + names.iter().position(|&listed| listed == name).unwrap_or(0) as f64)
        };
        for (row, name) in names.iter().enumerate() {
            if row % 2 == 0 {
                let y = middle(name) - row_height / 2.0;
                let band = format!("M{left:.1} {y:.1}H{right}v{row_height:.1}H{left:.1}z");
                svg.push(html! { path d=(band) fill="#f4f6f8" {} });
            }
            svg.push(text([left - 12.0, middle(name) + 4.0], "end", name));
        }
        for tick in across.ticks() {
            let x = across.at(tick);
            svg.push(rule(&across, tick, [x, top], [x, bottom]));
            svg.push(text([x, bottom + 18.0], "middle", &short(tick)));
        }
        svg.push(text([(left + right) / 2.0, bottom + 40.0], "middle", &self.measure_label()));
        svg.push(upright(18.0, (top + bottom) / 2.0, self.variable));
        let lane = |number: usize| LANE * (number as f64 - (self.series.len() - 1) as f64 / 2.0);
        self.draw(svg, false, &|number, at, value| [across.at(value), middle(at) + lane(number)]);
        bottom
    }

    fn draw(&self, svg: &mut Vec<Markup>, joined: bool, place: Placing) {
        for (number, series) in self.series.iter().enumerate() {
            let (mut bars, mut line, mut marks) = (String::new(), String::new(), Vec::new());
            let cap = if joined { "m-3 0h6m-3 0" } else { "m0 -3v6m0 -3" };
            for (at, estimate) in &series.points {
                let [[x, y], [x1, y1], [x2, y2]] = [estimate.value, estimate.low, estimate.high]
                    .map(|value| place(number, at, value));
                if estimate.low < estimate.high {
                    let _ = write!(bars, "M{x1:.1} {y1:.1}{cap}L{x2:.1} {y2:.1}{cap}");
                }
                let _ = write!(line, "{}{x:.1} {y:.1}", if line.is_empty() { 'M' } else { 'L' });
                marks.extend(
                    (!joined || series.points.len() <= MANY_POINTS)
                        .then(|| self.mark(number, [x, y])),
                );
            }
            let (colour, dashes) = (self.colour(number), series.is_published.then_some("5 4"));
            let paths = [(bars, None), (if joined { line } else { String::new() }, dashes)];
            for (path, dashes) in paths.into_iter().filter(|(path, _)| !path.is_empty()) {
                svg.push(html! {
                    path d=(path) fill="none" stroke=(colour) stroke-width="1.4"
                        stroke-dasharray=[dashes] {}
                });
            }
            svg.extend(marks);
        }
    }

    /// A series' colour. Published series come last: the first is near-black, and the rest grey.
    fn colour(&self, number: usize) -> &'static str {
        match self.series.iter().position(|series| series.is_published) {
            Some(first) if number == first => INK,
            Some(first) if number > first => COLOURS[7],
            _ => COLOURS[number % COLOURS.len()],
        }
    }

    fn mark(&self, number: usize, [x, y]: [f64; 2]) -> Markup {
        let colour = self.colour(number);
        let (shape, fill) = if self.series[number].is_published {
            (DIAMOND, "#fff")
        } else {
            (SHAPES[number % SHAPES.len()], colour)
        };
        let outline = format!("M{x:.1} {y:.1}{shape}");
        html! { path d=(outline) fill=(fill) stroke=(colour) stroke-width="1.2" {} }
    }
}

fn text([x, y]: [f64; 2], anchor: &str, words: &str) -> Markup {
    html! { text x=(decimals(x, 1)) y=(decimals(y, 1)) text-anchor=(anchor) { (Printable(words)) } }
}

fn upright(x: f64, y: f64, words: &str) -> Markup {
    html! { g transform=(format!("rotate(-90 {x} {y:.1})")) { (text([x, y], "middle", words)) } }
}

fn rule(scale: &Scale, tick: f64, [x1, y1]: [f64; 2], [x2, y2]: [f64; 2]) -> Markup {
    let colour = if scale.is_par(tick) { "#8a93a1" } else { "#dde1e7" };
    html! { path d=(format!("M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}")) stroke=(colour) {} }
}
