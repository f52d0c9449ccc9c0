//! The games that Sowstone ships with. This is where every search is compiled for each of them.

use super::Catalog;
use sowstone_games::{connect, konane, sowing};

impl Default for Catalog {
    fn default() -> Self {
        Self::empty()
            .with(konane::NAMES, konane::open)
            .with(connect::NAMES, connect::open)
            .with(sowing::NAMES, sowing::open)
    }
}
