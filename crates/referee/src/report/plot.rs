//! The rating plot, as SVG.

use maud::{Markup, html};
use sowstone_core::text::{Printable, decimals};

use super::scale::tick_step;
use crate::stats::Rating;

const WIDTH: f64 = 760.0;
const ROW_HEIGHT: f64 = 24.0;
const LONGEST_NAME: usize = 24;
const LETTER_WIDTH: f64 = 8.0;

/// A dot with its error bar for each player, one to a row.
pub(super) fn ratings(players: &[(&str, Rating)]) -> Markup {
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

    let pixel = |elo: f64| decimals(x(elo), 1);
    html! {
        svg viewBox={ "0 0 " (WIDTH) " " (bottom + 44.0) } role="img"
            aria-label="Elo of each engine with its 95% interval" {
            @for tick in first_tick..=last_tick {
                @let elo = tick as f64 * step;
                path class=(if tick == 0 { "zero" } else { "grid" })
                    d={ "M" (pixel(elo)) " 0V" (bottom) } {}
                text x=(pixel(elo)) y=(bottom + 16.0) text-anchor="middle" { (elo.to_string()) }
            }
            @for (row, ((_, rating), name)) in players.iter().zip(&names).enumerate() {
                @let y = ROW_HEIGHT * (row as f64 + 0.5) + 4.0;
                text x=(left - 12.0) y=(y + 4.0) text-anchor="end" { (Printable(name)) }
                @if let Some((elo, [from, to])) = rating.elo.zip(ends(rating)) {
                    path.bar d={ "M" (pixel(from)) " " (y - 4.0) "v8m0 -4H" (pixel(to)) "m0 -4v8" } {}
                    circle cx=(pixel(elo)) cy=(y) r="4" {}
                } @else {
                    text.faint x=(left + 6.0) y=(y + 4.0) { "no estimate" }
                }
            }
            text x=((left + WIDTH - 24.0) / 2.0) y=(bottom + 38.0) text-anchor="middle" {
                "Elo, with 95% intervals"
            }
        }
    }
}

fn shortened(name: &str) -> String {
    match name.char_indices().nth(LONGEST_NAME) {
        Some((cut, _)) => format!("{}…", &name[..cut]),
        None => name.into(),
    }
}
