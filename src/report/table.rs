//! A table of text that can be printed for a terminal or for a page.

use std::fmt::Write;

use super::html::Escaped;
use crate::base::text::Printable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Align {
    Left,
    Right,
}

pub(super) struct Table {
    pub(super) columns: Vec<(&'static str, Align)>,
    pub(super) rows: Vec<Vec<String>>,
}

impl Table {
    pub(super) fn text(&self) -> String {
        let heads = self.columns.iter().map(|(head, _)| head.to_string()).collect();
        let body = self
            .rows
            .iter()
            .map(|row| row.iter().map(|cell| Printable(cell).to_string()).collect());
        let rows: Vec<Vec<String>> = std::iter::once(heads).chain(body).collect();
        let width =
            |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<_> = (0..self.columns.len()).map(width).collect();
        let mut text = String::new();
        for row in &rows {
            let cells =
                row.iter().zip(&widths).zip(&self.columns).map(|((cell, &width), &(_, align))| {
                    let padding = " ".repeat(width - cell.chars().count());
                    if align == Align::Left { format!("{cell}{padding}") } else { padding + cell }
                });
            let _ = writeln!(text, "{}", cells.collect::<Vec<_>>().join("  ").trim_end());
        }
        text
    }

    pub(super) fn html(&self) -> String {
        let row = |tag: &str, cells: &mut dyn Iterator<Item = &str>| {
            let cells = cells.zip(&self.columns).map(|(cell, &(_, align))| {
                let class = if align == Align::Left { " class=\"text\"" } else { "" };
                format!("<{tag}{class}>{}</{tag}>", Escaped(cell))
            });
            format!("<tr>{}</tr>\n", cells.collect::<String>())
        };
        let head = row("th", &mut self.columns.iter().map(|&(head, _)| head));
        let body: String = self
            .rows
            .iter()
            .map(|cells| row("td", &mut cells.iter().map(String::as_str)))
            .collect();
        format!("<div class=\"scroll\"><table>\n{head}{body}</table></div>\n")
    }
}
