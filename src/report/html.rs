//! The summary as one page that needs no other file and runs no script.

use std::fmt::{self, Write};

use super::summary::Standing;
use super::{Summary, plot, wording};
use crate::base::text::Printable;

/// How every page begins, by which an old report is told from a file that must not be replaced.
pub(crate) const PAGE_START: &str = "<!DOCTYPE html>\n<!-- Sowstone report -->\n";
/// Up to this many players the crosstable has room to spare.
const FEW_PLAYERS: usize = 10;

/// Text that stays text in an element or an attribute.
pub(super) struct Escaped<'a>(pub(super) &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        Printable(self.0).to_string().chars().try_for_each(|character| match character {
            '&' => out.write_str("&amp;"),
            '<' => out.write_str("&lt;"),
            '>' => out.write_str("&gt;"),
            '"' => out.write_str("&quot;"),
            '\'' => out.write_str("&#39;"),
            _ => out.write_char(character),
        })
    }
}

pub(crate) fn page(summary: &Summary) -> String {
    let ranked = summary.ranked();
    let warnings = paragraphs(" class=\"warning\"", &summary.warnings);
    let (standings, remarks) = (summary.standings().html(), paragraphs("", &summary.remarks()));
    let ratings: Vec<_> =
        ranked.iter().map(|standing| (standing.name, standing.record.rating)).collect();
    let comparison = match summary.focus {
        Some(player) => format!("<h2>Opponents</h2>\n{}", summary.opponents(player).html()),
        None => format!(
            "<h2>Ratings</h2>\n<div class=\"scroll\">{}</div>\n{}",
            plot::ratings(&ratings),
            crosstable(summary, &ranked)
        ),
    };
    let (search, forfeits) = (summary.search_statistics().html(), forfeits(summary, &ranked));
    let body = format!(
        r#"{warnings}<h2>Standings</h2>
{standings}{remarks}{comparison}<h2>Search</h2>
{search}<p class="faint">The referee measures the times. Depths and nodes are each engine's own word.</p>
<h2>Forfeits</h2>
{forfeits}"#
    );
    document(&summary.title(), &body)
}

pub(super) fn document(title: &str, body: &str) -> String {
    let (title, style) = (Escaped(title), include_str!("page.css"));
    format!(
        r#"{PAGE_START}<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
<h1>{title}</h1>
{body}</html>
"#
    )
}

fn paragraphs(attributes: &str, texts: &[String]) -> String {
    texts.iter().map(|text| format!("<p{attributes}>{}</p>\n", Escaped(text))).collect()
}

fn crosstable(summary: &Summary, ranked: &[&Standing]) -> String {
    let size = if ranked.len() <= FEW_PLAYERS { " few" } else { "" };
    let mut html = format!(
        "<h2>Crosstable</h2>\n<div class=\"scroll\"><table class=\"cross{size}\">\n<tr><th></th><th></th>"
    );
    html.extend(
        (1..).zip(ranked).map(|(number, column)| {
            format!("<th title=\"{}\">{number}</th>", Escaped(column.name))
        }),
    );
    for (number, row) in (1..).zip(ranked) {
        let _ = write!(
            html,
            "</tr>\n<tr><th>{number}</th><th class=\"text\">{}</th>",
            Escaped(row.name)
        );
        for column in ranked {
            let results = summary.tally.duel(row.place, column.place).results;
            let _ = match results.score() {
                None if row.place == column.place => write!(html, "<td class=\"self\"></td>"),
                None => write!(html, "<td></td>"),
                Some(score) => {
                    let (hue, strength) = (
                        if score > 0.5 { "40,130,210" } else { "225,125,40" },
                        0.9 * (score - 0.5).abs(),
                    );
                    let (opponent, points) = (Escaped(column.name), results.points());
                    let games = format!(
                        "{} won, {} drawn, {} lost",
                        results.wins, results.draws, results.losses
                    );
                    write!(
                        html,
                        "<td style=\"background:rgba({hue},{strength:.2})\" title=\"against {opponent}: {games}\">{points}</td>"
                    )
                }
            };
        }
    }
    html + "</tr>\n</table></div>\n<p class=\"faint\">The points that the engine of each row took from the engine of each column.</p>\n"
}

fn forfeits(summary: &Summary, ranked: &[&Standing]) -> String {
    let (mut html, open) = (String::new(), if summary.focus.is_some() { " open" } else { "" });
    for absence in &summary.absent {
        let (name, detail, stderr) =
            (Escaped(&absence.name), Escaped(&absence.detail), block(absence.stderr.as_deref()));
        let _ = writeln!(
            html,
            "<details{open}><summary><b>{name}</b>: could not start</summary><p>{detail}</p>{stderr}</details>"
        );
    }
    for standing in ranked.iter().filter(|standing| !standing.forfeits.is_empty()) {
        let evidence = &summary.tally.players[standing.place].evidence;
        let _ = writeln!(
            html,
            "<details{open}><summary><b>{}</b>: {}</summary>",
            Escaped(standing.name),
            wording::forfeit_counts(standing)
        );
        for game in evidence.values() {
            let ((heading, line), detail) =
                (wording::forfeit(game), game.detail.as_deref().unwrap_or_default());
            let (heading, detail, line) = (Escaped(&heading), Escaped(detail), Escaped(&line));
            let _ = writeln!(
                html,
                "<h3>{heading}</h3><p>{detail}</p><p class=\"faint\">position {line}</p>{}",
                block(game.stderr.as_deref())
            );
        }
        let unlisted = standing.forfeits.values().sum::<u64>() - evidence.len() as u64;
        html.extend((unlisted > 0).then(|| {
            format!("<p>There are {unlisted} more, which <code>report --player</code> lists.</p>")
        }));
        html.push_str("</details>\n");
    }
    if html.is_empty() { "<p>None.</p>\n".into() } else { html }
}

fn block(stderr: Option<&str>) -> String {
    let lines = |text: &str| {
        text.lines()
            .map(|line| format!("{}\n", Escaped(&line.replace('\t', "    "))))
            .collect::<String>()
    };
    stderr.map(|text| format!("<pre>{}</pre>", lines(text))).unwrap_or_default()
}
