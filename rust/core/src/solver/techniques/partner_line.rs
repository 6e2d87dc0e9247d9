//! No partner goes where it would share a unit with the cells that a placed piece needs for its own.

use crate::board::{Cells, Piece};
use crate::solver::{Arg, Count, Position, Reason, Sink};

#[inline]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    position.for_each_lack(|lack| {
        leave_room(
            position,
            &lack,
            || lack.cells.len(),
            sink,
            || {
                let key = if lack.left == 1 { "partner_line" } else { "partner_line.many" };
                lack.tell_lack(position, Reason::new(key, lack.sources()))
            },
        );
    });
}

/// Rules out what would leave `count` too few cells, through the units that it shares with them.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(super) fn leave_room<const N: usize>(
    position: &Position<N>,
    count: &Count,
    cases: impl Fn() -> u32,
    sink: &mut impl Sink,
    why: impl Fn() -> Reason,
) {
    for partner in count.entities.iter().filter(|&partner| position.rules.has_quota(partner)) {
        let cells = blockers(position, count, partner);
        if cells.any() {
            sink.eliminate(partner, cells, cases(), || why().with("partner", Arg::Piece(partner)));
        }
    }
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn blockers<const N: usize>(position: &Position<N>, count: &Count, partner: Piece) -> Cells {
    let (spots, candidates) = (count.cells, position.candidates[partner]);
    if count.left == 1 && count.entities.only().is_some() {
        // The two ends share least, and mostly nothing.
        let narrow = |shared: Cells, spot| shared & position.peers(partner, spot);
        let shared = [spots.first(), spots.last()]
            .into_iter()
            .fold(candidates, |shared, end| end.map_or(shared, |spot| narrow(shared, spot)));
        return if shared.any() { spots.into_iter().fold(shared, narrow) } else { shared };
    }
    blockers_of_several(position, count, partner)
}

/// Where it lacks several partners, or any of several kinds will do.
fn blockers_of_several<const N: usize>(
    position: &Position<N>,
    count: &Count,
    partner: Piece,
) -> Cells {
    let (spots, candidates) = (count.cells, position.candidates[partner]);
    let other_kinds = count.entities.iter().filter(|&other| other != partner);
    let safe = spots & other_kinds.map(|other| position.candidates[other]).collect();
    let mut near = candidates & position.rules.units().holding(spots);
    if count.left <= 2 {
        // Then a blocker shares a unit with all of the cells, or all but one.
        let mut of_all = near;
        for peers in spots.into_iter().map(|spot| position.peers(partner, spot)) {
            (near, of_all) = (near & peers | of_all, of_all & peers);
        }
    }
    near.into_iter()
        .filter(|&cell| ((spots - position.peers(partner, cell)) | safe).len() < count.left)
        .collect()
}
