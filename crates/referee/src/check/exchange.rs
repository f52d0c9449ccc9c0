//! The last lines that passed between the referee and the engine, to be shown with a failure.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};

const LINES_SHOWN: usize = 24;
const LONGEST_SHOWN: usize = 400;

/// The last lines of the transcript, without their times and names.
#[derive(Clone, Default)]
pub(super) struct Exchange(Arc<Mutex<VecDeque<String>>>);

impl Exchange {
    pub(super) fn take(&self) -> Vec<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).drain(..).collect()
    }
}

impl Write for Exchange {
    fn write(&mut self, entries: &[u8]) -> io::Result<usize> {
        let mut lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        for entry in String::from_utf8_lossy(entries).lines() {
            let said = entry.split_once("] ").map_or(entry, |(_, said)| said);
            lines.push_back(said.chars().take(LONGEST_SHOWN).collect());
            if lines.len() > LINES_SHOWN {
                lines.pop_front();
            }
        }
        Ok(entries.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
