//! The rating plot, as SVG.

use std::fmt::Write;

use super::html::Escaped;
use super::scale::tick_step;
use crate::referee::stats::Rating;

const WIDTH: f64 = 760.0;
const ROW_HEIGHT: f64 = 24.0;
const LONGEST_NAME: usize = 24;
const LETTER_WIDTH: f64 = 8.0;

/// A dot with its error bar for each player, one to a row.
pub(super) fn ratings(players: &[(&str, Rating)]) -> String {
    let ends = |rating: &Rating| {
        rating.elo.map(|elo| [-1.0, 1.0].map(|sign| elo + sign * rating.elo_error.unwrap_or(0.0)))
    };
    let (low, high) = players
        .iter()
        .filter_map(|(_, rating)| ends(rating))
        .fold((-10.0_f64, 10.0_f64), |(low, high), [from, to]| (low.min(from), high.max(to)));
    let step = tick_step(high - low);
    let (first_tick, last_tick) = ((low / step).floor() as i64, (high / step).ceil() as i64);
    let names: Vec<_> = players.iter().map(|(name, _)| shortened(name)).collect();
    let left = 28.0
        + LETTER_WIDTH * names.iter().map(|name| name.chars().count()).max().unwrap_or(0) as f64;
    let x = |elo: f64| {
        left + (WIDTH - 24.0 - left) * (elo / step - first_tick as f64)
            / (last_tick - first_tick) as f64
    };
    let bottom = ROW_HEIGHT * players.len() as f64 + 8.0;

    let mut svg = format!(
        r#"<svg viewBox="0 0 {WIDTH} {}" role="img" aria-label="Elo of each engine with its 95% interval">"#,
        bottom + 44.0
    );
    for tick in first_tick..=last_tick {
        let (elo, class) = (tick as f64 * step, if tick == 0 { "zero" } else { "grid" });
        let _ = write!(
            svg,
            r#"<path class="{class}" d="M{0:.1} 0V{bottom}"/><text x="{0:.1}" y="{1}" text-anchor="middle">{elo}</text>"#,
            x(elo),
            bottom + 16.0
        );
    }
    for (row, ((_, rating), name)) in players.iter().zip(&names).enumerate() {
        let y = ROW_HEIGHT * (row as f64 + 0.5) + 4.0;
        let _ = write!(
            svg,
            r#"<text x="{}" y="{}" text-anchor="end">{}</text>"#,
            left - 12.0,
            y + 4.0,
            Escaped(name)
        );
        let _ = match rating.elo.zip(ends(rating)) {
            Some((elo, [from, to])) => {
                let (from, to, at) = (x(from), x(to), x(elo));
                write!(
                    svg,
                    r#"<path class="bar" d="M{from:.1} {0}v8m0 -4H{to:.1}m0 -4v8"/><circle cx="{at:.1}" cy="{y}" r="4"/>"#,
                    y - 4.0
                )
            }
            None => write!(
                svg,
                r#"<text class="faint" x="{}" y="{}">no estimate</text>"#,
                left + 6.0,
                y + 4.0
            ),
        };
    }
    let _ = writeln!(
        svg,
        r#"<text x="{}" y="{}" text-anchor="middle">Elo, with 95% intervals</text></svg>"#,
        (left + WIDTH - 24.0) / 2.0,
        bottom + 38.0
    );
    svg
}

fn shortened(name: &str) -> String {
    match name.char_indices().nth(LONGEST_NAME) {
        Some((cut, _)) => format!("{}…", &name[..cut]),
        None => name.into(),
    }
}
