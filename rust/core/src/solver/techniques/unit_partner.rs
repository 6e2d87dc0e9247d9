//! Wherever a unit's entity goes, its partner is in one of a few cells. Those are a count of their own.

use super::{last_cells, partner_line};
use crate::board::{Cells, Piece, Unit};
use crate::solver::{Count, Position, Reason, Sink, Site};

#[inline(never)]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let (rules, grid) = (position.rules, position.grid());
    for family in rules.plan.needs.iter().filter(|need| !need.entities.is_empty()) {
        let Some(entity) = family.guard.entity().filter(|&entity| rules.has_quota(entity)) else {
            continue;
        };
        let (sight, candidates) = (position.sight(family), position.candidates[entity]);
        let (seen, spots) = (position.seen(family), position.spots(family));
        let served =
            candidates - (position.binding(family) & sight.seeing_fewer_than(family.count, seen));
        let is_unserved = |unit: Cells| (unit & candidates).any() & (unit & served).is_empty();
        for unit in grid.units_where(is_unserved) {
            let holders = candidates & grid.cells_of(unit);
            if holders.len() > sink.most_cases() {
                continue;
            }
            let seen_from = |cell| (sight.around(cell) & seen).len();
            let most_seen = match family.count {
                1 => 0,
                _ => holders.into_iter().map(seen_from).max().unwrap_or(0),
            };
            let (cells, left) = (sight.seen_from(holders) & spots, family.count - most_seen);
            conclude(
                position,
                entity,
                unit,
                &Count::new(family, Site::Unit(unit), cells, left),
                sink,
            );
        }
    }
}

#[inline]
fn conclude<const N: usize>(
    position: &Position<N>,
    entity: Piece,
    unit: Unit,
    partners: &Count,
    sink: &mut impl Sink,
) {
    let holders = position.candidates[entity] & position.grid().cells_of(unit);
    let cases = || holders.len().max(partners.cells.len());
    let why = |key| {
        Reason::new(key, holders | partners.cells)
            .confining(position, entity, unit)
            .limiting_partners(position, partners.family, holders)
            .wanting(partners)
    };
    if partners.needs_every_cell() {
        let key = |placing| if placing { "unit_partner.place" } else { "unit_partner.reserved" };
        last_cells::fill(position, partners, cases(), sink, |placing| why(key(placing)));
    } else {
        let key = if partners.left == 1 { "unit_partner" } else { "unit_partner.many" };
        partner_line::leave_room(position, partners, cases, sink, || why(key));
    }
}
