//! Wherever a unit's entity goes, its partner is in one of a few cells.

use super::{last_partner, partner_line};
use crate::board::{Cells, Unit};
use crate::rules::Bound;
use crate::solver::{Arg, Position, Reason, Sink};

#[inline(never)]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let rules = position.rules;
    for need in
        rules.needs.iter().filter(|need| rules.is_entity(need.each) && !need.entities.is_empty())
    {
        let candidates = position.candidates[need.each];
        let (seen, spots) = (position.seen(need), position.spots(need));
        let unserved = position.binding(need) & need.broken_by(seen, position.board);
        let served = candidates - unserved;
        let is_unserved = |unit: Cells| (unit & candidates).any() & (unit & served).is_empty();
        for unit in rules.grid.units_where(is_unserved) {
            let cells = candidates & rules.grid.cells_of(unit);
            let most_seen = match need.count {
                1 => 0,
                _ => cells
                    .into_iter()
                    .map(|cell| (need.reach.around(cell, position.board) & seen).len())
                    .max()
                    .unwrap_or(0),
            };
            conclude(
                position,
                need,
                unit,
                need.reach.seen_from(cells, position.board) & spots,
                need.count - most_seen,
                sink,
            );
        }
    }
}

/// At least `missing` of `spots` hold partners.
#[inline]
fn conclude<const N: usize>(
    position: &Position<N>,
    need: &Bound,
    unit: Unit,
    spots: Cells,
    missing: u32,
    sink: &mut impl Sink,
) {
    let cells = position.candidates[need.each] & position.grid().cells_of(unit);
    let cases = cells.len().max(spots.len());
    let why = |key| {
        Reason::new(key, cells | spots)
            .confining(position, need.each, unit)
            .limiting_partners(position, need, cells)
            .with("count", Arg::Count(missing))
            .with("seen", Arg::Count(need.count - missing))
            .with("cells", Arg::Cells(spots))
    };
    if if missing == 1 { spots.is_single() } else { spots.len() == missing } {
        let key = |placing| if placing { "unit_partner.place" } else { "unit_partner.reserved" };
        last_partner::fill(position, need, spots, cases, sink, |placing| why(key(placing)));
        return;
    }
    for partner in need.entities.iter() {
        sink.eliminate(
            partner,
            partner_line::blockers(position, need, partner, spots, missing),
            cases,
            || {
                why(if missing == 1 { "unit_partner" } else { "unit_partner.many" })
                    .with("partner", Arg::Piece(partner))
            },
        );
    }
}
