//! Too few cells around a spot can hold a partner, so the entity that needs one cannot go there.

use crate::board::{Cell, Cells};
use crate::rules::{Bound, Rules};
use crate::solver::{Arg, Position, Reason, Sink};

/// Whether the entity itself can rule out some of the partners that it needs.
#[inline]
fn may_close_its_partners(rules: &Rules, need: &Bound) -> bool {
    let links = |cap: &Bound| {
        let pieces = cap.entities.0 | 1 << cap.each;
        pieces >> need.each & 1 == 1 && pieces & need.entities.0 != 0
    };
    need.entities.contains(need.each)
        || rules.entity_bans[need.each].iter().any(|ban| need.entities.contains(ban.piece))
        || rules.caps.iter().any(links)
}

#[inline]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let rules = position.rules;
    for need in rules.needs.iter().filter(|need| rules.is_entity(need.each)) {
        let available = position.seen(need) | position.spots(need);
        let candidates = position.candidates[need.each];
        let mut lonely = candidates - need.reach.seeing_at_least(need.count, available);
        if may_close_its_partners(rules, need) {
            let is_lonely = |&cell: &Cell| {
                let closed = position.closed_by(need.each, cell);
                let spots: Cells = need
                    .entities
                    .iter()
                    .map(|partner| position.candidates[partner] - closed[partner])
                    .collect();
                (need.reach.around(cell) & (spots | position.seen(need))).len() < need.count
            };
            lonely |= (candidates - lonely).into_iter().filter(is_lonely).collect();
        }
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
