//! Too few cells around a spot can hold a partner, so the entity that needs one cannot go there.
//! Nor does an entity go where it would leave a piece with neither a rule nor its exception.

use crate::board::{Cell, Cells, Piece};
use crate::rules::{Family, Rules, Side};
use crate::solver::{Arg, Position, Reason, Sink};

#[inline]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let rules = position.rules;
    for need in rules.plan.needs.iter() {
        rule_out_holders(position, need, sink);
    }
    for cap in rules.plan.caps.iter().filter(|cap| !cap.is_direct()) {
        // Beside a lower bound, that one tells the same.
        if cap.parts().all(|part| part.side == Side::Most) {
            rule_out_holders(position, cap, sink);
        }
        rule_out_counted(position, cap, sink);
    }
    for family in rules.by_count().iter().filter(|family| !family.is_implied) {
        let Some(entity) = family.guard.entity() else { continue };
        let barred = position.candidates[entity] & position.outlook().hopeless(family);
        sink.eliminate_each(entity, barred, 1, |cell| {
            Reason::new("no_partner.rule", position.sight(family).around(cell))
                .with("entity", Arg::Piece(entity))
                .resting_on(position, family, cell)
                .citing(family)
        });
    }
}

/// Whether the entity itself can rule out some of the partners that it needs.
#[inline]
fn may_close_its_partners(rules: &Rules, entity: Piece, need: &Family) -> bool {
    let links = |cap: &Family| {
        let pieces = cap.entities | cap.guard.piece().into_iter().collect();
        pieces.contains(entity) && !(pieces & need.entities).is_empty()
    };
    need.entities.contains(entity)
        || need.scope.covers_here
        || rules.plan.bans[entity].iter().any(|ban| need.entities.contains(ban.counted()))
        || rules.plan.caps.iter().any(links)
}

/// Whether a piece at `holder` could no longer keep `bound`, once `entity` stood in `cell`.
fn would_lose<const N: usize>(
    position: &Position<N>,
    bound: &Family,
    holder: Cell,
    (entity, cell): (Piece, Cell),
) -> bool {
    let own = if bound.entities.contains(entity) { Cells::of(cell) } else { Cells::NONE };
    let (around, seen) = (position.sight(bound).around(holder), position.seen(bound) | own);
    if bound.side == Side::Most {
        return (around & seen).len() > bound.count;
    }
    let closed = position.closed_by(entity, cell);
    let spots = bound.entities.iter().map(|partner| position.candidates[partner] - closed[partner]);
    (around & (seen | spots.collect())).len() < bound.count
}

#[inline]
fn rule_out_holders<const N: usize>(position: &Position<N>, bound: &Family, sink: &mut impl Sink) {
    let Some(entity) = bound.guard.entity() else { return };
    let mut lonely = position.candidates[entity];
    for part in bound.parts() {
        let lost = lonely & position.lost(part);
        let is_lost = |&cell: &Cell| would_lose(position, part, cell, (entity, cell));
        lonely = match part.side == Side::Least
            && may_close_its_partners(position.rules, entity, part)
        {
            true => lost | (lonely - lost).into_iter().filter(is_lost).collect(),
            false => lost,
        };
    }
    sink.eliminate_each(entity, lonely, 1, |cell| {
        let key = match (bound.entities.is_empty(), bound.count) {
            _ if bound.unless.is_some() => "no_partner.unless",
            (true, 1) => "no_partner.clue",
            (true, _) => "no_partner.clues",
            (false, 1) => "no_partner",
            (false, _) => "no_partner.many",
        };
        Reason::new(key, position.sight(bound).around(cell))
            .with("entity", Arg::Piece(entity))
            .with("count", Arg::Count(bound.count))
            .limiting_partners(position, bound, Cells::of(cell))
    });
}

/// Around a piece that sees all that `cap` allows, one more needs the exception.
fn rule_out_counted<const N: usize>(position: &Position<N>, cap: &Family, sink: &mut impl Sink) {
    let Some(piece) = cap.guard.piece() else { return };
    let (sight, spots) = (position.sight(cap), position.spots(cap));
    let full = position.subjects(cap) & sight.seeing_at_least(cap.count, position.seen(cap));
    for holder in full & sight.seeing(spots) {
        for entity in cap.entities.iter() {
            let near = sight.around(holder) & spots & position.candidates[entity];
            let is_lost = |&cell: &Cell| {
                cap.parts().all(|part| would_lose(position, part, holder, (entity, cell)))
            };
            sink.eliminate_each(entity, near.into_iter().filter(is_lost).collect(), 1, |_| {
                let sources = cap.parts().map(|part| position.sight(part).around(holder)).collect();
                Reason::new("no_partner.limit", sources)
                    .with("entity", Arg::Piece(entity))
                    .with("piece", Arg::Piece(piece))
                    .with("cell", Arg::Cell(holder))
                    .counting(Cells::of(holder))
                    .bound_by(position, cap, Cells::of(holder))
            });
        }
    }
}
