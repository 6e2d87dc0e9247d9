//! Finds items that need all of their options together: the heart of pairs, subsets and fish.

use std::ops::RangeInclusive;

use wide::u16x16;

use crate::board::{IndexSet, MAX_SIDE};

/// For each item, its options as bits; 0 for an item that takes no part.
pub(crate) type Options = [u16; MAX_SIDE];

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

/// Whether the items can each have an option of their own, and any of their options will serve. Then
/// no locked set takes anything from another item, which this shows far sooner than a walk.
pub(crate) fn all_options_serve(options: &Options) -> bool {
    let (mut owners, mut owned) = ([0; MAX_SIDE], 0);
    let mut items = (0..MAX_SIDE).filter(|&item| options[item] != 0);
    if !items.all(|item| assign(item, options, &mut owners, &mut owned, &mut 0))
        || options.iter().any(|bits| bits & !owned != 0)
    {
        return false;
    }
    // An item can change to an option whose owner can move on, until its own is taken.
    let mut reached = [0; 16];
    IndexSet(owned.into()).iter().for_each(|option| reached[option] = options[owners[option]]);
    for via in IndexSet(owned.into()).iter() {
        let onward = reached[via];
        reached = reached.map(|bits| if bits & 1 << via != 0 { bits | onward } else { bits });
    }
    let reached: Options = std::array::from_fn(|option| reached[option]);
    reached == transpose(&reached)
}

/// Finds `item` an option that is not yet `tried`, and moves its owner on if need be.
fn assign(
    item: usize,
    options: &Options,
    owners: &mut [usize; MAX_SIDE],
    owned: &mut u16,
    tried: &mut u16,
) -> bool {
    let (free, untried) = (options[item] & !*owned, options[item] & !*tried);
    *tried |= untried;
    let option = IndexSet(free.into()).iter().next().or_else(|| {
        let mut taken = IndexSet(untried.into()).iter();
        taken.find(|&option| assign(owners[option], options, owners, owned, tried))
    });
    option.inspect(|&option| (owners[option], *owned) = (item, *owned | 1 << option)).is_some()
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
