//! Finds items that need all of their options together: the heart of pairs, subsets and fish.

mod table;

use std::ops::RangeInclusive;

use wide::u16x16;

use crate::indices::IndexSet;
use crate::rule_file::MAX_SIDE;

/// How many each item needs, and how many each option gives, where that is not one.
pub struct Amounts {
    pub needed: [u32; MAX_SIDE],
    pub given: [u32; MAX_SIDE],
}

/// `options` has, for each item, its options as bits; 0 for an item that takes no part.
///
/// Calls `visit(items, options)` for each locked set whose size is in `sizes`. It may leave out those
/// that take nothing from other items.
#[inline]
pub fn for_each<const ITEMS: usize>(
    options: &[u16; ITEMS],
    sizes: RangeInclusive<usize>,
    mut visit: impl FnMut(IndexSet, IndexSet),
) {
    if table::takes(options, &sizes) {
        table::for_each(options, sizes, visit);
    } else if !all_options_serve(options) {
        Walk { options, amounts: None, sizes, only_connected: false, visit: &mut visit }.start();
    }
}

/// The same for sets that do not fall apart, where the more numerous of items and options number
/// within `sizes`.
pub fn for_each_connected(
    options: &[u16],
    amounts: Option<&Amounts>,
    sizes: RangeInclusive<usize>,
    visit: &mut dyn FnMut(IndexSet, IndexSet),
) {
    Walk { options, amounts, sizes, only_connected: true, visit }.start();
}

struct Walk<'a> {
    options: &'a [u16],
    amounts: Option<&'a Amounts>,
    sizes: RangeInclusive<usize>,
    only_connected: bool,
    visit: &'a mut dyn FnMut(IndexSet, IndexSet),
}

impl Walk<'_> {
    fn start(mut self) {
        let fits = |&item: &usize| {
            (1..=*self.sizes.end()).contains(&(self.options[item].count_ones() as usize))
        };
        self.extend(IndexSet::default(), 0, (0..self.options.len()).filter(fits).collect(), 0);
    }

    /// Adds each of the `free` items to those `chosen`, so that every set is met once. `size` of them
    /// are chosen, and `held` are their options.
    fn extend(&mut self, chosen: IndexSet, held: u16, mut free: IndexSet, size: usize) {
        let takes_any = held == 0 || !self.only_connected;
        for item in free.iter().filter(|&item| takes_any || self.options[item] & held != 0) {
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
pub fn all_options_serve(options: &[u16]) -> bool {
    let (mut owners, mut owned) = ([0; MAX_SIDE], 0);
    let mut items = (0..options.len()).filter(|&item| options[item] != 0);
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
    reached == transpose(&reached)
}

/// Finds `item` an option that is not yet `tried`, and moves its owner on if need be.
fn assign(
    item: usize,
    options: &[u16],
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
pub fn transpose<const ITEMS: usize>(options: &[u16; ITEMS]) -> [u16; ITEMS] {
    let each_bit = u16x16::from_array(std::array::from_fn(|option| 1 << option));
    let mut items = u16x16::splat(0);
    for (item, &bits) in options.iter().enumerate() {
        items |= (u16x16::splat(bits) & each_bit).simd_eq(each_bit) & u16x16::splat(1 << item);
    }
    std::array::from_fn(|option| items.as_array()[option])
}
