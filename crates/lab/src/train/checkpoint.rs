//! A training checkpoint: a header line, a line with the run's flags, the learner's state as
//! little-endian f32, the network for the next round of self-play, and a checksum.

use std::path::Path;

use sowstone_core::hash::checksum;
use sowstone_core::text::{Printable, number, quote_path};
use sowstone_system::files::read_bytes;

use super::LabError;
use super::learner::Learner;
use sowstone_search::eval::network::Network;

const HEADING: &str = "sowstone-training 2 ";

pub(super) struct TrainingCheckpoint {
    /// The number of completed rounds.
    pub(super) done: u32,
    pub(super) learner: Learner,
    /// The self-play network. It is a round behind the learner, since the two run in parallel.
    pub(super) player: Network,
}

impl TrainingCheckpoint {
    /// Loads the checkpoint at `path`, or returns `self` if there is none.
    pub(super) fn resumed(self, path: &Path, run: &str) -> Result<Self, LabError> {
        if !path.exists() {
            return Ok(self);
        }
        let (bytes, name) = (read_bytes(path)?, quote_path(path));
        let damaged = || format!("{name} is damaged, or from another version: remove it");
        let (done, named, rest) = Self::split(&bytes).ok_or_else(damaged)?;
        if named != run {
            let named = Printable(named);
            return Err(
                format!("{name} holds another run: remove it, or go on with {named}").into()
            );
        }
        Ok(Self::parse(done, rest, self.learner).ok_or_else(damaged)?)
    }

    fn split(bytes: &[u8]) -> Option<(u32, &str, &[u8])> {
        let (contents, &sum) = bytes.split_last_chunk()?;
        let mut parts = contents.strip_prefix(HEADING.as_bytes())?.splitn(3, |&byte| byte == b'\n');
        let [done, named] = [parts.next()?, parts.next()?].map(str::from_utf8);
        let found = (number(done.ok()?)?, named.ok()?, parts.next()?);
        (checksum(contents) == u64::from_le_bytes(sum)).then_some(found)
    }

    fn parse(done: u32, mut rest: &[u8], mut learner: Learner) -> Option<Self> {
        for number in learner.numbers() {
            let (bytes, after) = rest.split_first_chunk()?;
            (*number, rest) = (f32::from_le_bytes(*bytes), after);
        }
        Some(Self { done, learner, player: Network::parse(rest).ok()? })
    }

    pub(super) fn save(&mut self, path: &Path, run: &str) -> Result<(), LabError> {
        let mut bytes = format!("{HEADING}{}\n{run}\n", self.done).into_bytes();
        bytes.extend(self.learner.numbers().flat_map(|number| number.to_le_bytes()));
        bytes.extend(self.player.to_bytes());
        bytes.extend(checksum(&bytes).to_le_bytes());
        crate::save(path, bytes)
    }
}
