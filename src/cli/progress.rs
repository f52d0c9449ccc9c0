//! Progress bars. They are drawn on stderr, and only if that is a terminal.

use indicatif::{ProgressBar, ProgressStyle};

/// A progress bar, or with no `length` a spinner, whose `template` must then have no bar.
pub(super) fn bar(length: Option<u64>, template: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    length.map_or_else(ProgressBar::no_length, ProgressBar::new).with_style(style)
}
