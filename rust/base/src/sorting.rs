//! Stable sorting with one copy of the algorithm. The standard one is compiled anew for each type
//! and each closure, which came to a twentieth of the WebAssembly module.

use std::cmp::Ordering;

pub fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, T::cmp);
}

pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let sources = order(items.len(), &|a, b| compare(&items[a], &items[b]));
    sources.into_iter().enumerate().for_each(|(place, source)| items.swap(place, source));
}

/// For each place in turn, the one to swap it with; nothing if all are in order.
#[inline(never)]
fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|place| compare(place - 1, place).is_le()) {
        return Vec::new();
    }
    let mut sources: Vec<_> = (0..count).collect();
    sources.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    for place in 0..count {
        // An item from an earlier place has been swapped onwards.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}
