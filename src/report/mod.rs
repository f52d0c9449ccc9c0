//! Results for people and programs: text, JSON, CSV and HTML.
//!
//! Names, moves and stderr come from engines and their authors. Each output escapes them at the one
//! place where it writes text, so that they can never become markup, a formula or a new row.

mod csv;
mod html;
mod plot;
mod replay;
mod summary;
mod table;
mod text;
mod wording;

pub(crate) use self::csv::{CsvWriter, Rows};
pub(crate) use html::{PAGE_START, page};
pub(crate) use replay::replay;
pub(crate) use summary::Summary;
pub(crate) use text::{absence, text};
