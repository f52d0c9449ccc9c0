//! Sorting a list of moves.

/// A stable insertion sort, for the short lists of code that is compiled for every game. Each use of
/// the standard sort compiles to several kilobytes.
#[inline]
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    for next in 1..items.len() {
        let (mut at, moving) = (next, key(&items[next]));
        while at > 0 && key(&items[at - 1]) > moving {
            items.swap(at - 1, at);
            at -= 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::random::{Random, Seed};

    #[test]
    fn it_orders_as_the_standard_stable_sort_does() {
        let mut random = Random::new(Seed(1));
        for length in 0..40 {
            let mut ours = Vec::from_iter((0..length).map(|place| (random.below(8), place)));
            let mut standard = ours.clone();
            super::sort_by_key(&mut ours, |it| it.0);
            standard.sort_by_key(|it| it.0);
            assert_eq!(ours, standard);
        }
    }
}
