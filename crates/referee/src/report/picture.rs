//! A position as a small, self-contained SVG picture, for notebooks and reports.

use std::collections::HashSet;

use maud::{Markup, html};
use sowstone_core::game::{Effect, Place, Scene, Side, Size};
use sowstone_engine::Board;

/// The width of a square or a pit, in pixels.
const CELL: u32 = 40;
const MARGIN: u32 = 24;
const WOOD: &str = "#d9a760";
const HOLLOW: &str = "#b9833f";
const CARVED: &str = "#2b1602";
const MARK: &str = "#fff";

/// The picture, with rings on the places that the last move began and ended on. `None` if the game
/// has none.
pub fn picture(board: &Board) -> Option<Markup> {
    let marks = last_move(board);
    let (width, height, body) = match board.scene()? {
        Scene::Squares { size, stones } => squares(size, &stones, &marks),
        Scene::Columns { size, stones, winners } if winners.is_empty() => {
            columns(size, &stones, &marks)
        }
        Scene::Columns { size, stones, winners } => {
            columns(size, &stones, &HashSet::from_iter(winners))
        }
        other => {
            let mover = board.result().is_none().then(|| board.colour_of(board.turn()));
            pits(other.seeds()?, mover, &marks)
        }
    };
    Some(html! {
        svg.board xmlns="http://www.w3.org/2000/svg" width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) }
            font-family="sans-serif" font-size="13" text-anchor="middle" role="img" {
            title { (board.spec()) ": " (board.fen()) }
            (body)
        }
    })
}

fn last_move(board: &Board) -> HashSet<Place> {
    let mut before = board.clone();
    let effects = before.pop().and_then(|played| before.effects(&played).ok()).unwrap_or_default();
    let place = |effect: &Effect| match *effect {
        Effect::Lift { place } | Effect::Drop { place } | Effect::Capture { place, .. } => {
            Some(place)
        }
        _ => None,
    };
    let last_drop = effects.iter().rfind(|effect| matches!(effect, Effect::Drop { .. }));
    effects.first().into_iter().chain(last_drop).filter_map(place).collect()
}

fn centre(index: u32) -> u32 {
    MARGIN + index * CELL + CELL / 2
}

fn extent(cells: u32) -> u32 {
    2 * MARGIN + cells * CELL
}

fn label(x: u32, y: u32, colour: &str, text: impl maud::Render) -> Markup {
    html! { text x=(x) y=(y + 5) fill=(colour) { (text) } }
}

fn ring(x: u32, y: u32) -> Markup {
    html! { circle cx=(x) cy=(y) r="18" fill="none" stroke=(MARK) stroke-width="2.5" {} }
}

/// A board of `colour` on which `cell` draws each place, with `labels` on top.
fn grid(
    size: Size,
    colour: &str,
    marks: &HashSet<Place>,
    cell: impl Fn(usize, u32, u32) -> Markup,
    labels: Markup,
) -> (u32, u32, Markup) {
    let (width, height) = (extent(size.width), extent(size.height));
    let body = html! {
        rect width=(width) height=(height) rx="10" fill=(colour) {}
        @for index in 0..size.cells() {
            @let (x, y) = (centre(index % size.width), centre(index / size.width));
            (cell(index as usize, x, y))
            @if marks.contains(&Place(index)) { (ring(x, y)) }
        }
        (labels)
    };
    (width, height, body)
}

fn squares(size: Size, stones: &[Option<Side>], marks: &HashSet<Place>) -> (u32, u32, Markup) {
    let cell = |index: usize, x, y| match stones[index] {
        None => html! { circle cx=(x) cy=(y) r="7" fill=(HOLLOW) {} },
        Some(side) => html! {
            circle cx=(x) cy=(y) r="15" fill=((["#26221f", "#f6efdd"][side])) stroke="#5d3411" {}
        },
    };
    let labels = html! {
        @for (column, letter) in (0..size.width).zip('a'..) {
            (label(centre(column), extent(size.height) - MARGIN / 2, CARVED, letter))
        }
        @for row in 0..size.height { (label(MARGIN / 2, centre(row), CARVED, size.height - row)) }
    };
    grid(size, WOOD, marks, cell, labels)
}

fn columns(size: Size, stones: &[Option<Side>], marks: &HashSet<Place>) -> (u32, u32, Markup) {
    let cell = |index: usize, x, y| {
        let colour = stones[index].map_or("#eef2f8", |side| ["#d63a33", "#f9cf3c"][side]);
        html! { circle cx=(x) cy=(y) r="15" fill=(colour) {} }
    };
    let labels = html! {
        @for column in 0..size.width {
            (label(centre(column), extent(size.height) - MARGIN / 2, MARK, column + 1))
        }
    };
    grid(size, "#1f4f9c", marks, cell, labels)
}

/// North's row runs from right to left, and each side's store is at the end of its row.
fn pits(seeds: &[u32], mover: Option<Side>, marks: &HashSet<Place>) -> (u32, u32, Markup) {
    let count = seeds.len() as u32 / 2 - 1;
    let (width, height) = (extent(count + 2), extent(2));
    let body = html! {
        rect width=(width) height=(height) rx="24" fill=(WOOD) {}
        @for side in Side::BOTH {
            @let (y, letter_y) = ([centre(1), centre(0)][side], [height - MARGIN / 2, MARGIN / 2][side]);
            @let x_of = |step: u32| centre([step + 1, count - step][side]);
            @for (step, letter) in (0..count).zip(['A', 'a'][side]..) {
                @let place = count * side as u32 + step;
                circle cx=(x_of(step)) cy=(y) r="17" fill=(HOLLOW) {}
                g font-size="16" font-weight="bold" { (label(x_of(step), y, CARVED, seeds[place as usize])) }
                (label(x_of(step), letter_y, CARVED, letter))
                @if marks.contains(&Place(place)) { (ring(x_of(step), y)) }
            }
            rect x=(x_of(count) - 17) y=(MARGIN + 3) width="34" height=(2 * CELL - 6) rx="17" fill=(HOLLOW) {}
            g font-size="16" font-weight="bold" {
                (label(x_of(count), height / 2, CARVED, seeds[2 * count as usize + side as usize]))
            }
            g font-weight=[(mover == Some(side)).then_some("bold")] text-decoration=[(mover == Some(side)).then_some("underline")] {
                (label(x_of(count), letter_y, CARVED, ["South", "North"][side]))
            }
        }
    };
    (width, height, body)
}
