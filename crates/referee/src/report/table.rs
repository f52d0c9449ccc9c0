//! A table of text that can be printed for a terminal or for a page.

use std::fmt::Write;

use maud::{Markup, html};
use sowstone_core::text::Printable;
use unicode_width::UnicodeWidthStr;

/// The columns whose text comes from users, and so may have any length.
const WRAPPED_COLUMNS: [&str; 4] = ["engine", "student", "against", "forfeits"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Align {
    Left,
    Right,
}

pub(super) struct TextTable {
    pub(super) columns: Vec<(&'static str, Align)>,
    pub(super) rows: Vec<Vec<String>>,
}

/// Text that wraps if it is long, so that it pushes no column out of view.
pub(super) fn wrapped(text: &str) -> Markup {
    html! { span.wrapped { (Printable(text)) } }
}

impl TextTable {
    pub(super) fn text(&self) -> String {
        let heads = self.columns.iter().map(|(head, _)| head.to_string()).collect();
        let body = self
            .rows
            .iter()
            .map(|row| row.iter().map(|cell| Printable(cell).to_string()).collect());
        let rows: Vec<Vec<String>> = std::iter::once(heads).chain(body).collect();
        let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let widths: Vec<_> = (0..self.columns.len()).map(width).collect();
        let mut text = String::new();
        for row in &rows {
            let cells =
                row.iter().zip(&widths).zip(&self.columns).map(|((cell, &width), &(_, align))| {
                    let padding = " ".repeat(width - cell.width());
                    if align == Align::Left { format!("{cell}{padding}") } else { padding + cell }
                });
            let _ = writeln!(text, "{}", cells.collect::<Vec<_>>().join("  ").trim_end());
        }
        text
    }

    pub(super) fn html(&self) -> Markup {
        let class = |align| (align == Align::Left).then_some("text");
        html! {
            div.scroll { table {
                tr { @for &(head, align) in &self.columns { th class=[class(align)] { (head) } } }
                @for row in &self.rows {
                    tr {
                        @for (cell, &(head, align)) in row.iter().zip(&self.columns) {
                            td class=[class(align)] {
                                @if WRAPPED_COLUMNS.contains(&head) { (wrapped(cell)) } @else { (Printable(cell)) }
                            }
                        }
                    }
                }
            } }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_after_wide_letters_and_combining_accents() {
        let rows = ["囲碁部", "Zoe\u{308}"].map(|name| vec![name.into(), "1".into()]).into();
        let table = TextTable { columns: vec![("name", Align::Left), ("won", Align::Right)], rows };
        assert_eq!(table.text(), "name    won\n囲碁部    1\nZoe\u{308}       1\n");
    }
}
