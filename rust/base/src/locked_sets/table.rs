//! The locked sets among nine options: all 246 sets of two to four options are tried at once, one bit each.

use std::ops::RangeInclusive;

use crate::indices::IndexSet;

/// One bit for each entry of `SETS`.
type SetBits = [u64; 4];

const PAIRS: usize = 36;
const TRIPLES: usize = 84;
const QUADS: usize = 126;

/// The sets of two options, then those of three, then those of four.
static SETS: [u16; PAIRS + TRIPLES + QUADS] = {
    let mut sets = [0; PAIRS + TRIPLES + QUADS];
    let mut next = [0, PAIRS, PAIRS + TRIPLES];
    let mut bits = 0u16;
    while bits < 512 {
        if let size @ 2..=4 = bits.count_ones() as usize {
            sets[next[size - 2]] = bits;
            next[size - 2] += 1;
        }
        bits += 1;
    }
    sets
};

/// For an item's options, the sets that hold them all.
static HOLDING: [SetBits; 512] = {
    let mut table = [[0; 4]; 512];
    let mut index = 0;
    while index < SETS.len() {
        let mut part = SETS[index];
        while part != 0 {
            table[part as usize][index / 64] |= 1 << (index % 64);
            part = (part - 1) & SETS[index];
        }
        index += 1;
    }
    table
};

/// The sets of each size.
const OF_SIZE: [SetBits; 5] = {
    let mut table = [[0; 4]; 5];
    let mut index = 0;
    while index < PAIRS + TRIPLES + QUADS {
        let size = 2 + (index >= PAIRS) as usize + (index >= PAIRS + TRIPLES) as usize;
        table[size][index / 64] |= 1 << (index % 64);
        index += 1;
    }
    table
};

/// For each n below `LEVELS`, the sets that hold the options of more than n items.
#[inline(always)]
fn holders<const LEVELS: usize, const WORDS: usize>(options: &[u16]) -> [SetBits; 4] {
    let mut holds = [SetBits::default(); 4];
    for &bits in options {
        let holding = &HOLDING[usize::from(bits) % 512];
        for word in 0..WORDS {
            for level in (1..LEVELS).rev() {
                holds[level][word] |= holds[level - 1][word] & holding[word];
            }
            holds[0][word] |= holding[word];
        }
    }
    holds
}

#[inline]
pub(super) fn takes<const ITEMS: usize>(
    options: &[u16; ITEMS],
    sizes: &RangeInclusive<usize>,
) -> bool {
    let all = options.iter().fold(0, |all, bits| all | bits);
    usize::from(all) < HOLDING.len() && *sizes.end() <= 4
}

/// Calls `visit(items, options)` for each locked set whose size is in `sizes`, within 2 to 4, and
/// that takes an option from some other item.
#[inline]
pub(super) fn for_each<const ITEMS: usize>(
    options: &[u16; ITEMS],
    sizes: RangeInclusive<usize>,
    mut visit: impl FnMut(IndexSet, IndexSet),
) {
    // The pairs fill less than one word.
    let holds = if *sizes.end() == 2 { holders::<2, 1>(options) } else { holders::<4, 4>(options) };
    let locked: SetBits = std::array::from_fn(|word| {
        let of_size = |size: usize| {
            if sizes.contains(&size) { holds[size - 1][word] & OF_SIZE[size][word] } else { 0 }
        };
        of_size(2) | of_size(3) | of_size(4)
    });
    if locked == SetBits::default() {
        return;
    }
    for (word, bits) in locked.into_iter().enumerate() {
        for set in IndexSet(bits).iter().map(|bit| SETS[word * 64 + bit]) {
            if options
                .iter()
                .fold(false, |bites, &bits| bites | (bits & set != 0) & (bits & !set != 0))
            {
                let items =
                    (0..ITEMS).filter(|&item| options[item] != 0 && options[item] & !set == 0);
                visit(items.collect(), IndexSet(set.into()));
            }
        }
    }
}
