//! Finds items that need all of their options together: the heart of pairs, subsets and fish.

use std::ops::RangeInclusive;

use wide::u16x16;

use crate::board::{IndexSet, MAX_SIDE};

/// For each item, its options as bits; 0 for an item that takes no part.
pub(super) type Options = [u16; MAX_SIDE];

/// How many each item needs, and how many each option gives, where that is not one.
pub(super) struct Amounts {
    pub needed: [u32; MAX_SIDE],
    pub given: [u32; MAX_SIDE],
}

/// Calls `visit(items, options)` for each locked set where the more numerous of the two number
/// within `sizes`. It may leave out those that take nothing from other items, or that fall apart.
#[inline]
pub(super) fn for_each(
    options: &Options,
    amounts: Option<&Amounts>,
    sizes: RangeInclusive<usize>,
    mut visit: impl FnMut(IndexSet, IndexSet),
) {
    #[cfg(feature = "plain")]
    if *sizes.end() <= 4 {
        return super::locked_table::for_each(options, sizes, visit);
    }
    let items = (0..MAX_SIDE)
        .filter(|&item| (1..=*sizes.end()).contains(&(options[item].count_ones() as usize)))
        .collect();
    Walk { options, amounts, sizes, visit: &mut visit }.extend(IndexSet::default(), 0, items, 0);
}

struct Walk<'a> {
    options: &'a Options,
    amounts: Option<&'a Amounts>,
    sizes: RangeInclusive<usize>,
    visit: &'a mut dyn FnMut(IndexSet, IndexSet),
}

impl Walk<'_> {
    /// Adds each of the `free` items that shares an option with those `chosen`, so that every
    /// connected set is met once. `size` of them are chosen, and `held` are their options.
    fn extend(&mut self, chosen: IndexSet, held: u16, mut free: IndexSet, size: usize) {
        for item in free.iter().filter(|&item| held == 0 || self.options[item] & held != 0) {
            free.0 &= !(1 << item);
            let (items, all) = (IndexSet(chosen.0 | 1 << item), held | self.options[item]);
            let options = IndexSet(all.into());
            let width = all.count_ones() as usize;
            if width > *self.sizes.end() {
                continue;
            }
            let total = |set: IndexSet, of: &[u32]| set.iter().map(|index| of[index]).sum::<u32>();
            let is_locked = match self.amounts {
                None => width == size + 1,
                Some(Amounts { needed, given }) => total(items, needed) == total(options, given),
            };
            if is_locked && self.sizes.contains(&width.max(size + 1)) {
                (self.visit)(items, options);
            }
            if size + 1 < *self.sizes.end() {
                self.extend(items, all, free, size + 1);
            }
        }
    }
}

/// For each option, the items that have it.
#[inline]
pub(super) fn transpose(options: &Options) -> Options {
    let each_bit = u16x16::from_array(std::array::from_fn(|option| 1 << option));
    let mut items = u16x16::splat(0);
    for (item, &bits) in options.iter().enumerate() {
        items |= (u16x16::splat(bits) & each_bit).simd_eq(each_bit) & u16x16::splat(1 << item);
    }
    std::array::from_fn(|option| items.as_array()[option])
}
