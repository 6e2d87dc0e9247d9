//! One count lies inside another and fills it, so the rest of that holds none. Either may be a unit's
//! or a piece's.

use smallvec::SmallVec;

use super::sink::no_reason;
use crate::board::{Cells, Piece, Unit};
use crate::solver::{Arg, Count, Position, Reason, Sink, Site};

type Lacks<'a> = SmallVec<[Count<'a>; 16]>;

#[inline(never)]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    units_in_units(position, sink);
    if sink.has_enough() {
        return;
    }
    let (has_limits, mut lacks) = (!position.rules.plan.caps.is_empty(), Lacks::new());
    position.for_each_lack(|lack| {
        in_units(position, lack, sink);
        if has_limits {
            lacks.push(lack);
        }
    });
    let mut parts = Lacks::new();
    position.for_each_limit(|limit| {
        parts.clear();
        for entity in limit.entities.iter().filter(|&entity| position.rules.has_quota(entity)) {
            // Only a unit with no candidate outside can lie inside.
            let candidates = position.candidates[entity];
            for unit in
                position.rules.units().within(candidates & limit.cells, candidates - limit.cells)
            {
                in_limit(position, &position.count_in(unit, entity), &limit, &mut parts, sink);
            }
        }
        lacks.iter().for_each(|lack| in_limit(position, lack, &limit, &mut parts, sink));
    });
}

/// The one elimination: an `inner` count, or two that share no cell, take all the room of `outer`.
#[inline]
fn fill<const N: usize>(
    position: &Position<N>,
    inner: &[Count],
    outer: &Count,
    sink: &mut impl Sink,
) {
    let cells: Cells = inner.iter().map(|count| count.cells).collect();
    // Two units are seen whole where `band_count` applies, or that would pass for the narrower step.
    let is_unit = |count: &Count| matches!(count.site, Site::Unit(_));
    let is_whole = position.rules.has_shares() && is_unit(outer) && inner.iter().all(is_unit);
    let cases = if is_whole { cells.len().min(2) } else { cells.len() };
    for entity in outer.entities.iter() {
        let own = inner.iter().filter(|count| count.entities.contains(entity));
        let rest =
            (position.candidates[entity] & outer.cells) - own.map(|count| count.cells).collect();
        sink.eliminate(entity, rest, cases, || why(position, inner, outer, entity));
    }
}

fn in_units<const N: usize>(position: &Position<N>, lack: Count, sink: &mut impl Sink) {
    let grid = position.grid();
    let (Some(entity), Some(first)) = (lack.entities.only(), lack.cells.first()) else { return };
    for &unit in grid.units_of(first) {
        let whole = grid.cells_of(unit);
        if ((lack.cells - whole).is_empty()
            & ((whole & position.candidates[entity]) - lack.cells).any())
            && lack.left == position.lacking(unit, entity)
        {
            fill(position, &[lack], &position.count_in(unit, entity), sink);
        }
    }
}

/// `parts` are the counts met so far that lie inside `limit` and leave it room.
#[inline]
fn in_limit<'a, const N: usize>(
    position: &Position<N>,
    lack: &Count<'a>,
    limit: &Count,
    parts: &mut Lacks<'a>,
    sink: &mut impl Sink,
) {
    let is_inside =
        (lack.entities.0 & !limit.entities.0 == 0) & (lack.cells - limit.cells).is_empty();
    let is_same = (lack.cells == limit.cells) & (lack.entities == limit.entities);
    // One test, which nearly always fails.
    if is_inside & !is_same & lack.cells.any() {
        inside_limit(position, *lack, limit, parts, sink);
    }
}

#[inline(never)]
fn inside_limit<'a, const N: usize>(
    position: &Position<N>,
    lack: Count<'a>,
    limit: &Count,
    parts: &mut Lacks<'a>,
    sink: &mut impl Sink,
) {
    if lack.left >= limit.left {
        return fill(position, &[lack], limit, sink);
    }
    for &part in parts.iter() {
        if part.left + lack.left == limit.left && (part.cells & lack.cells).is_empty() {
            fill(position, &[part, lack], limit, sink);
        }
    }
    parts.push(lack);
}

/// The commonest case, for which all units are tried at once.
#[inline]
fn units_in_units<const N: usize, S: Sink>(position: &Position<N>, sink: &mut S) {
    for entity in position.entities() {
        let candidates = position.candidates[entity];
        if !S::WANTS_INSTANCES {
            let all = eliminations(position, entity);
            sink.eliminate(entity, all, 0, no_reason);
        } else if position
            .rules
            .units()
            .bands
            .is_none_or(|bands| bands.intersections(candidates).any())
        {
            for_each_crossing(position, entity, |unit, other| {
                let [inner, outer] = [unit, other].map(|unit| position.count_in(unit, entity));
                fill(position, &[inner], &outer, sink);
            });
        }
    }
}

/// What all units in units together eliminate from the candidates of `entity`.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
pub(crate) fn eliminations<const N: usize>(position: &Position<N>, entity: Piece) -> Cells {
    if let Some(bands) = position.rules.units().bands {
        return bands.intersections(position.candidates[entity]);
    }
    let (grid, mut closed) = (position.grid(), Cells::NONE);
    for_each_crossing(position, entity, |unit, other| {
        closed |= grid.cells_of(other) - grid.cells_of(unit)
    });
    closed & position.candidates[entity]
}

/// Calls `visit(unit, other)` where the candidates of `unit` all lie in `other`, and fill it. It may
/// leave out those where `other` has no more.
#[inline]
fn for_each_crossing<const N: usize>(
    position: &Position<N>,
    entity: Piece,
    mut visit: impl FnMut(Unit, Unit),
) {
    let grid = position.grid();
    if grid.areas().is_empty() && grid.extra_units().is_empty() {
        return;
    }
    if let Some(units) = position.rules.one_each().filter(|_| grid.extra_units().is_empty()) {
        return units.for_each_crossing(position.candidates[entity], visit);
    }
    for &unit in grid.units.iter().take_while(|_| position.rules.has_quota(entity)) {
        let cells = position.candidates[entity] & grid.cells_of(unit);
        let Some(first) = cells.first() else { continue };
        // Two lines share one cell, which is the business of the singles.
        let crosses =
            |other: Unit| other != unit && !(unit.kind().is_line() && other.kind().is_line());
        for &other in grid.units_of(first) {
            if crosses(other)
                && (cells - grid.cells_of(other)).is_empty()
                && position.lacking(unit, entity) >= position.lacking(other, entity)
            {
                visit(unit, other);
            }
        }
    }
}

fn why<const N: usize>(
    position: &Position<N>,
    inner: &[Count],
    outer: &Count,
    entity: Piece,
) -> Reason {
    let cells = inner.iter().map(|count| count.cells).collect();
    let start = |keys| Reason::new(position.by_quota(keys), cells);
    let reason = match (inner, outer.site) {
        (&[Count { site: Site::Unit(unit), .. }], Site::Unit(other)) => {
            let [inside, crossed] = [unit, other].map(|unit| position.grid().cells_of(unit));
            start(["intersection", "intersection.several"])
                .with("entity", Arg::Piece(entity))
                .with("unit", Arg::Unit(unit))
                .with("other_unit", Arg::Unit(other))
                .ruling_out([entity], inside - crossed)
                .missing(position, entity, unit)
        }
        ([one], Site::Unit(other)) => one
            .tell_lack(position, start(["intersection.piece", "intersection.piece.several"]))
            .missing(position, entity, other)
            .with("other_unit", Arg::Unit(other)),
        ([one], _) if one.holder().is_some() => {
            one.tell_lack(position, start(["intersection.pieces"; 2]))
        }
        ([one], _) => {
            one.tell_lack(position, start(["intersection.limit", "intersection.limit.several"]))
        }
        _ => {
            let tell = |reason, count: &Count| count.tell_lack(position, reason);
            let mentions = Arg::Mentions(inner.iter().filter_map(Count::mention).collect());
            let args = vec![("mentions", mentions), ("cells", Arg::Cells(cells))];
            Reason { args, ..inner.iter().fold(start(["intersection.two"; 2]), tell) }
        }
    };
    let reason = outer.tell_room(position, reason);
    let Some((piece, cell)) = outer.holder() else { return reason };
    reason
        .with("other_piece", Arg::Piece(piece))
        .with("other_cell", Arg::Cell(cell))
        .with("other", Arg::Piece(entity))
}
