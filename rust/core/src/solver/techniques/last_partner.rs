//! A piece on the board needs n partners and has n cells left for them.

use crate::board::Cells;
use crate::rules::Bound;
use crate::solver::{Position, Reason, Sink};

#[inline]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    position.for_each_lack(|lack| {
        if lack.takes_every_spot() {
            fill(position, lack.need, lack.spots, lack.missing, sink, |placing| {
                let key = if placing { "last_partner" } else { "last_partner.reserved" };
                Reason::new(key, lack.spots | Cells::of(lack.cell)).lacking(position, &lack)
            });
        }
    });
}

/// Each of `spots` holds a partner: places it where only one kind fits, and elsewhere keeps the
/// other entities out. `why` is told which of the two it explains.
#[inline]
pub(super) fn fill<const N: usize>(
    position: &Position<N>,
    need: &Bound,
    spots: Cells,
    cases: u32,
    sink: &mut impl Sink,
    why: impl Fn(bool) -> Reason,
) {
    let (mut once, mut undecided) = (Cells::NONE, Cells::NONE);
    for partner in need.entities.iter() {
        undecided |= once & position.candidates[partner];
        once |= spots & position.candidates[partner];
    }
    for partner in need.entities.iter() {
        sink.place(partner, (spots - undecided) & position.candidates[partner], cases, |_| {
            why(true)
        });
    }
    for entity in position.entities().filter(|&entity| !need.entities.contains(entity)) {
        sink.eliminate(entity, undecided & position.candidates[entity], cases, || why(false));
    }
}
