//! Finds n items whose options number n together: the heart of pairs, subsets and fish.

use std::ops::RangeInclusive;

use crate::board::{IndexSet, MAX_SIDE};

/// For each item, its options as bits; 0 for an item that takes no part.
pub(super) type Options = [u16; MAX_SIDE];

static BIT_COUNTS: [u8; 512] = {
    let mut counts = [0; 512];
    let mut bits = 0;
    while bits < 512 {
        counts[bits] = bits.count_ones() as u8;
        bits += 1;
    }
    counts
};

#[inline(always)]
pub(super) fn bit_count(bits: u16) -> usize {
    BIT_COUNTS[usize::from(bits) % 512].into()
}

/// Calls `visit(items, options)` for each locked set whose size is in `sizes` and that takes an
/// option from some other item.
#[inline]
pub(super) fn for_each(
    options: &Options,
    sizes: RangeInclusive<usize>,
    mut visit: impl FnMut(IndexSet, IndexSet),
) {
    let active = options.iter().filter(|&&bits| bits != 0).count();
    let (smallest, largest) = (*sizes.start(), active.saturating_sub(1).min(*sizes.end()));
    if largest < smallest {
        return;
    }
    let mut narrow = 0u16;
    for (item, &bits) in options.iter().enumerate() {
        narrow |= u16::from((1..=largest).contains(&bit_count(bits))) << item;
    }
    extend(options, narrow, (0, 0), largest, &mut |items, union| {
        let bites = |(item, &bits): (usize, &u16)| items >> item & 1 == 0 && bits & union != 0;
        if bit_count(items) >= smallest && options.iter().enumerate().any(bites) {
            visit(IndexSet(items.into()), IndexSet(union.into()));
        }
    });
}

fn extend(
    options: &Options,
    mut rest: u16,
    (items, union): (u16, u16),
    largest: usize,
    visit: &mut impl FnMut(u16, u16),
) {
    let size = bit_count(items) + 1;
    while rest != 0 {
        let item = rest.trailing_zeros() as usize;
        rest &= rest - 1;
        let (items, union) = (items | 1 << item, union | options[item]);
        let width = bit_count(union);
        if width == size {
            visit(items, union);
        }
        if width <= largest && size < largest && width <= size + bit_count(rest) {
            extend(options, rest, (items, union), largest, visit);
        }
    }
}

/// For each option, the items that have it.
#[inline]
pub(super) fn transpose(options: &Options) -> Options {
    let mut items = [0; MAX_SIDE];
    for (item, &bits) in options.iter().enumerate() {
        for (option, holders) in items.iter_mut().enumerate() {
            *holders |= (bits >> option & 1) << item;
        }
    }
    items
}
