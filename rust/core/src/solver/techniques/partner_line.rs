//! No partner goes where it would share a unit with the cells that a placed piece needs for its own.

use crate::board::{Cells, Piece};
use crate::rules::Bound;
use crate::solver::{Arg, Position, Reason, Sink};

#[inline]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    position.for_each_lack(|lack| {
        for partner in lack.need.entities.iter() {
            let cells = blockers(position, lack.need, partner, lack.spots, lack.missing);
            sink.eliminate(partner, cells, lack.spots.len(), || {
                let key = if lack.missing == 1 { "partner_line" } else { "partner_line.many" };
                Reason::new(key, lack.spots | Cells::of(lack.cell))
                    .lacking(position, &lack)
                    .with("partner", Arg::Piece(partner))
            });
        }
    });
}

/// The candidates of `partner` that would leave fewer than `missing` of `spots` for partners.
#[inline(always)]
pub(super) fn blockers<const N: usize>(
    position: &Position<N>,
    need: &Bound,
    partner: Piece,
    spots: Cells,
    missing: u32,
) -> Cells {
    let (grid, candidates) = (position.grid(), position.candidates[partner]);
    if missing == 1 && need.entities.only().is_some() {
        // The two ends share least, and mostly nothing.
        let narrow = |shared: Cells, spot| shared & position.peers(partner, spot);
        let shared = [spots.first(), spots.last()]
            .into_iter()
            .fold(candidates, |shared, end| end.map_or(shared, |spot| narrow(shared, spot)));
        return if shared.any() { spots.into_iter().fold(shared, narrow) } else { shared };
    }
    let other_kinds = need.entities.iter().filter(|&other| other != partner);
    let safe = spots & other_kinds.map(|other| position.candidates[other]).collect();
    let near = (candidates & grid.whole_units(spots)).into_iter();
    near.filter(|&cell| ((spots - position.peers(partner, cell)) | safe).len() < missing).collect()
}
