//! Results for people and programs: text, JSON, CSV, SVG and HTML.
//!
//! Names, moves and stderr come from engines and their authors. They must never become markup, a
//! formula or a new row: `maud` escapes all text in HTML and SVG, and the CSV writer has one
//! function through which all text goes.

mod chart;
mod csv;
mod experiment;
mod grades;
mod html;
mod picture;
mod plot;
mod replay;
mod rounds;
mod rows;
mod scale;
mod study;
mod summary;
mod table;
mod text;
mod wording;

pub use self::csv::CsvWriter;
pub use experiment::{Experiment, Measure, Reading, SCORE, with_interval};
pub use grades::{GRADES_START, feedback_page, grades_csv, grades_table};
pub use html::{PAGE_START, page};
pub use picture::picture;
pub use replay::replay;
pub use rows::Rows;
pub use scale::Spacing;
pub use study::{Study, study_page};
pub use summary::Summary;
pub use text::text;

/// Each item once, in the order in which they first come.
fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in items {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}
