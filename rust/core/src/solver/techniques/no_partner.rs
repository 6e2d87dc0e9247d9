//! Too few cells around a spot can hold a partner, so the entity that needs one cannot go there.
//! Nor does an entity go where it would leave a piece with neither a rule nor its exception.

use crate::board::{Cell, Cells, Piece};
use crate::rules::{Bound, Rules, Side};
use crate::solver::{Arg, Position, Reason, Sink};

#[inline]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let rules = position.rules;
    for need in rules.needs.iter().filter(|need| rules.is_entity(need.each)) {
        rule_out_holders(position, need, sink);
    }
    for cap in rules.caps.iter().filter(|cap| !cap.is_direct()) {
        // Beside a lower bound, that one tells the same.
        if rules.is_entity(cap.each) && cap.parts().all(|part| part.side == Side::Most) {
            rule_out_holders(position, cap, sink);
        }
        rule_out_counted(position, cap, sink);
    }
}

/// Whether the entity itself can rule out some of the partners that it needs.
#[inline]
fn may_close_its_partners(rules: &Rules, need: &Bound) -> bool {
    let links = |cap: &Bound| {
        let pieces = cap.entities.0 | 1 << cap.each;
        pieces >> need.each & 1 == 1 && pieces & need.entities.0 != 0
    };
    need.entities.contains(need.each)
        || need.reach.covers_here
        || rules.entity_bans[need.each].iter().any(|ban| need.entities.contains(ban.piece))
        || rules.caps.iter().any(links)
}

/// Whether a piece at `holder` could no longer keep `bound`, once `entity` stood in `cell`.
fn would_lose<const N: usize>(
    position: &Position<N>,
    bound: &Bound,
    holder: Cell,
    (entity, cell): (Piece, Cell),
) -> bool {
    let own = if bound.entities.contains(entity) { Cells::of(cell) } else { Cells::NONE };
    let (around, seen) = (bound.reach.around(holder, position.board), position.seen(bound) | own);
    if bound.side == Side::Most {
        return (around & seen).len() > bound.count;
    }
    let closed = position.closed_by(entity, cell);
    let spots = bound.entities.iter().map(|partner| position.candidates[partner] - closed[partner]);
    (around & (seen | spots.collect())).len() < bound.count
}

#[inline]
fn rule_out_holders<const N: usize>(position: &Position<N>, bound: &Bound, sink: &mut impl Sink) {
    let mut lonely = position.candidates[bound.each];
    for part in bound.parts() {
        let lost = lonely & position.lost(part);
        let is_lost = |&cell: &Cell| would_lose(position, part, cell, (bound.each, cell));
        lonely = match part.side == Side::Least && may_close_its_partners(position.rules, part) {
            true => lost | (lonely - lost).into_iter().filter(is_lost).collect(),
            false => lost,
        };
    }
    sink.eliminate_each(bound.each, lonely, 1, |cell| {
        let key = match (bound.entities.is_empty(), bound.count) {
            _ if bound.unless.is_some() => "no_partner.unless",
            (true, 1) => "no_partner.clue",
            (true, _) => "no_partner.clues",
            (false, 1) => "no_partner",
            (false, _) => "no_partner.many",
        };
        Reason::new(key, bound.reach.around(cell, position.board))
            .with("entity", Arg::Piece(bound.each))
            .with("count", Arg::Count(bound.count))
            .limiting_partners(position, bound, Cells::of(cell))
    });
}

/// Around a piece that sees all that `cap` allows, one more needs the exception.
fn rule_out_counted<const N: usize>(position: &Position<N>, cap: &Bound, sink: &mut impl Sink) {
    let (board, spots) = (position.board, position.spots(cap));
    let full =
        position.subjects(cap) & cap.reach.seeing_at_least(cap.count, position.seen(cap), board);
    for holder in full & cap.reach.seeing(spots, board) {
        for entity in cap.entities.iter() {
            let near = cap.reach.around(holder, board) & spots & position.candidates[entity];
            let is_lost = |&cell: &Cell| {
                cap.parts().all(|part| would_lose(position, part, holder, (entity, cell)))
            };
            sink.eliminate_each(entity, near.into_iter().filter(is_lost).collect(), 1, |_| {
                let sources = cap.parts().map(|part| part.reach.around(holder, board)).collect();
                Reason::new("no_partner.limit", sources)
                    .with("entity", Arg::Piece(entity))
                    .with("piece", Arg::Piece(cap.each))
                    .with("cell", Arg::Cell(holder))
                    .counting(Cells::of(holder))
                    .bound_by(position, cap, Cells::of(holder))
            });
        }
    }
}
