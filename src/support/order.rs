//! Stable sorting that is compiled once.
//!
//! The standard library compiles its whole sort again for each closure that it is given, and dozens of those
//! make the first build much longer. Only long lists of plain numbers are sorted directly.

use std::cmp::Ordering;

use indexmap::IndexMap;

pub trait Arrange<T> {
    /// Like `sort_by`.
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Like `sort_by_cached_key`.
    fn arrange_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Arrange<T> for [T] {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let order = sorted_places(self.len(), &|a, b| compare(&self[a], &self[b]));
        rearrange(order, &mut |a, b| self.swap(a, b));
    }

    fn arrange_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let order = sorted_places(self.len(), &|a, b| keys[a].cmp(&keys[b]));
        rearrange(order, &mut |a, b| self.swap(a, b));
    }
}

/// Sorts a map's entries by their keys.
pub fn arrange_keys<K, V>(map: &mut IndexMap<K, V>, compare: impl Fn(&K, &K) -> Ordering) {
    let keys = map.keys();
    let order = sorted_places(map.len(), &|a, b| compare(&keys[a], &keys[b]));
    rearrange(order, &mut |a, b| map.swap_indices(a, b));
}

#[inline(never)]
fn sorted_places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places: Vec<usize> = (0..count).collect();
    places.sort_by(|&a, &b| compare(a, b));
    places
}

/// Brings the item at `sources[place]` to each place, one cycle of the permutation at a time.
#[inline(never)]
fn rearrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            // A place that has its item points to itself.
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Arrange;

    proptest! {
        #![proptest_config(crate::seeded_cases())]

        #[test]
        fn arranging_equals_a_stable_sort(keys in prop::collection::vec(0..6u8, 0..40)) {
            let items: Vec<(u8, usize)> = keys.into_iter().zip(0..).collect();
            let [mut expected, mut by_order, mut by_key] = [items.clone(), items.clone(), items];
            expected.sort();
            by_order.arrange_by(|a, b| a.0.cmp(&b.0));
            by_key.arrange_by_key(|item| item.0);
            prop_assert_eq!(by_order, expected.clone());
            prop_assert_eq!(by_key, expected);
        }
    }
}
