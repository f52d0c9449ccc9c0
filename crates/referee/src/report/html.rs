//! The summary as one page that needs no other file and runs no script.

use maud::{Markup, PreEscaped, html};
use sowstone_core::text::Printable;

use super::summary::Standing;
use super::{Summary, plot, table, wording};
use crate::record::GameRecord;
use crate::stats::Results;

/// The signature of every page. It tells an old report from a file that must not be overwritten.
pub const PAGE_START: &str = "<!DOCTYPE html>\n<!-- Sowstone report -->\n";
/// Up to this many players the crosstable has room to spare.
const FEW_PLAYERS: usize = 10;

pub fn page(summary: &Summary) -> String {
    let ranked = summary.ranked();
    let ratings = Vec::from_iter(ranked.iter().map(|it| (it.name, it.record.rating)));
    let body = html! {
        @for warning in &summary.warnings { p.warning { (Printable(warning)) } }
        h2 { "Standings" }
        (summary.standings().html())
        @for remark in summary.remarks() { p { (Printable(&remark)) } }
        @if !summary.rounds.is_empty() { (super::rounds::html(&summary.rounds, summary.is_knockout())) }
        @if let Some(player) = summary.focus {
            h2 { "Opponents" }
            (summary.opponents(player).html())
        } @else {
            h2 { "Ratings" }
            div.scroll { (plot::ratings(&ratings)) }
            @if summary.rounds.is_empty() { (crosstable(summary, &ranked)) }
        }
        h2 { "Search" }
        (summary.search_statistics().html())
        p.faint { "The referee measures the times. Depths and nodes are each engine's own word." }
        h2 { "Forfeits" }
        (forfeits(summary, &ranked))
    };
    document(&summary.title(), body)
}

pub(super) fn document(title: &str, body: Markup) -> String {
    let page = html! {
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy"
                content="default-src 'none'; style-src 'unsafe-inline'";
            title { (Printable(title)) }
            style { (PreEscaped(include_str!("page.css"))) }
            h1 { (Printable(title)) }
            (body)
        }
    };
    format!("{PAGE_START}{}\n", page.into_string())
}

fn crosstable(summary: &Summary, ranked: &[&Standing]) -> Markup {
    html! {
        h2 { "Crosstable" }
        div.scroll { table.cross.few[ranked.len() <= FEW_PLAYERS] {
            tr {
                th {} th {}
                @for (number, column) in (1..).zip(ranked) {
                    th title=(Printable(column.name)) { (number) }
                }
            }
            @for (number, row) in (1..).zip(ranked) {
                tr {
                    th { (number) }
                    th.text { (table::wrapped(row.name)) }
                    @for column in ranked {
                        @if row.place == column.place {
                            td class="self" {}
                        } @else {
                            (duel(summary.tally.duel(row.place, column.place).results, column.name))
                        }
                    }
                }
            }
        } }
        p.faint { "The points that the engine of each row took from the engine of each column." }
    }
}

/// A cell of the crosstable: blue for a lead and orange for a deficit, deeper the larger it is.
fn duel(results: Results, opponent: &str) -> Markup {
    let Some(score) = results.score() else { return html! { td {} } };
    let hue = if score > 0.5 { "40,130,210" } else { "225,125,40" };
    let style = format!("background:rgba({hue},{:.2})", 0.9 * (score - 0.5).abs());
    let Results { wins, draws, losses } = results;
    let title = format!("against {opponent}: {wins} won, {draws} drawn, {losses} lost");
    html! { td style=(style) title=(Printable(&title)) { (results.points().to_string()) } }
}

fn forfeits(summary: &Summary, ranked: &[&Standing]) -> Markup {
    let offenders = Vec::from_iter(ranked.iter().filter(|it| !it.forfeits.is_empty()));
    let is_open = summary.focus.is_some();
    html! {
        @if summary.absent.is_empty() && offenders.is_empty() { p { "None." } }
        @for absence in summary.absent.iter() {
            details open[is_open] {
                summary { b { (Printable(&absence.name)) } ": could not start" }
                p { (Printable(&absence.detail)) }
                (stderr(absence.stderr.as_deref()))
            }
        }
        @for standing in offenders {
            @let evidence = &summary.tally.players[standing.place].evidence;
            @let unlisted = standing.forfeits.values().sum::<u64>() - evidence.len() as u64;
            details open[is_open] {
                summary { b { (Printable(standing.name)) } ": " (wording::forfeit_counts(standing)) }
                @for game in evidence.values() { (forfeit(game)) }
                @if unlisted > 0 {
                    p { "There are " (unlisted) " more, which " code { "report --player" } " lists." }
                }
            }
        }
    }
}

pub(super) fn forfeit(game: &GameRecord) -> Markup {
    let (heading, line) = wording::forfeit(game);
    html! {
        h3 { (Printable(&heading)) }
        p { (Printable(game.detail.as_deref().unwrap_or_default())) }
        p.faint { "position " (Printable(&line)) }
        (stderr(game.stderr.as_deref()))
    }
}

pub(super) fn stderr(text: Option<&str>) -> Markup {
    html! {
        @if let Some(text) = text {
            pre { @for line in text.lines() { (Printable(&line.replace('\t', "    "))) "\n" } }
        }
    }
}
