//! Too few cells around a spot can hold a partner, so the entity that needs one cannot go there.

use crate::solver::{Arg, Position, Reason, Sink};

#[inline]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let rules = position.rules;
    for need in rules.needs.iter().filter(|need| rules.is_entity(need.each)) {
        let available = position.seen(need) | position.spots(need);
        let lonely =
            position.candidates[need.each] - need.reach.seeing_at_least(need.count, available);
        sink.eliminate_each(need.each, lonely, 1, |cell| {
            let around = need.reach.around(cell);
            let key = match (need.entities.is_empty(), need.count) {
                (true, 1) => "no_partner.clue",
                (true, _) => "no_partner.clues",
                (false, 1) => "no_partner",
                (false, _) => "no_partner.many",
            };
            Reason::new(key, around)
                .with("entity", Arg::Piece(need.each))
                .with("count", Arg::Count(need.count))
                .limiting_partners(position, need, around)
        });
    }
}
