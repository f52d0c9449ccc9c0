//! Idle engines. An engine serves one request at a time and is then reused, so that it keeps its
//! transposition table between moves.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

/// Enough for two players and two analysis engines.
const MOST_IDLE: usize = 4;

/// Idle engines by key, oldest first. A full pool evicts the least recently used.
pub(crate) struct Pool<K, V>(Arc<Mutex<VecDeque<(K, V)>>>);

impl<K: PartialEq, V> Pool<K, V> {
    pub(crate) fn take(&self, key: &K) -> Option<V> {
        let mut idle = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let latest = idle.iter().rposition(|(held, _)| held == key)?;
        idle.remove(latest).map(|(_, engine)| engine)
    }

    pub(crate) fn put(&self, key: K, engine: V) {
        let mut idle = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        idle.push_back((key, engine));
        if idle.len() > MOST_IDLE {
            idle.pop_front();
        }
    }
}

impl<K, V> Clone for Pool<K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K, V> Default for Pool<K, V> {
    fn default() -> Self {
        Self(Arc::default())
    }
}
