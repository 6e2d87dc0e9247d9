//! One count lies inside another and fills it, so the rest of that holds none.

use crate::board::{Cells, Grid, IndexSet, MAX_SIDE, PLAIN, Piece, Unit, UnitKind};
use crate::solver::counts::{Demand, Limit, Origin};
use crate::solver::{Arg, Position, Reason, Sink};

#[inline]
pub(super) fn find<'a, const N: usize>(position: &Position<'a, N>, sink: &mut impl Sink) {
    unit_in_unit(position, sink);
    let (mut lacks, mut parts) = (Vec::new(), Vec::new());
    position.for_each_lack(|lack| {
        in_unit(position, lack.demand(), sink);
        lacks.extend((!position.rules.caps.is_empty()).then_some(lack.demand()));
    });
    position.for_each_limit(|limit| {
        parts.clear();
        let mut try_in_limit = |demand: Demand<'a>| {
            let is_inside = demand.entities.0 & !limit.cap.entities.0 == 0
                && (demand.cells - limit.cells).is_empty();
            if !is_inside
                || demand.cells.is_empty()
                || demand.cells == limit.cells && demand.entities == limit.cap.entities
            {
                return;
            }
            if demand.missing >= limit.room {
                return fill(position, &[demand], limit, sink);
            }
            let completes = |part: &&Demand| {
                part.missing + demand.missing == limit.room
                    && (part.cells & demand.cells).is_empty()
            };
            parts
                .iter()
                .filter(completes)
                .for_each(|&part| fill(position, &[part, demand], limit, sink));
            parts.push(demand);
        };
        for entity in limit.cap.entities.iter() {
            // Only a unit with no candidate outside can lie inside.
            let grid = position.grid();
            let candidates = position.candidates[entity];
            grid.units_within(candidates & limit.cells, candidates - limit.cells)
                .filter_map(|unit| position.demand_of(unit, entity))
                .for_each(&mut try_in_limit);
        }
        lacks.iter().copied().for_each(try_in_limit);
    });
}

fn in_unit<const N: usize>(position: &Position<N>, demand: Demand, sink: &mut impl Sink) {
    let grid = position.grid();
    let (Some(entity), Some(first)) = (demand.entities.only(), demand.cells.first()) else {
        return;
    };
    let is_filled = |&&unit: &&Unit| {
        let room = if grid.quota() == 1 { 1 } else { position.lacking(unit, entity) };
        demand.missing == room && (demand.cells - grid.cells_of(unit)).is_empty()
    };
    for &unit in grid.units_of(first).iter().filter(is_filled) {
        let rest = (position.candidates[entity] & grid.cells_of(unit)) - demand.cells;
        sink.eliminate(entity, rest, demand.cells.len(), || {
            let reason = Reason::new(
                position.by_quota(["intersection.piece", "intersection.piece.several"]),
                demand.cells,
            );
            demand
                .support(position, reason)
                .missing(position, entity, unit)
                .with("other_unit", Arg::Unit(unit))
        });
    }
}

/// One demand, or two that share no cell, take all the room of `limit`.
fn fill<const N: usize>(
    position: &Position<N>,
    demands: &[Demand],
    limit: Limit,
    sink: &mut impl Sink,
) {
    let cells: Cells = demands.iter().map(|demand| demand.cells).collect();
    let inner = || match demands {
        [one] if matches!(one.origin, Origin::Piece(..)) => {
            one.support(position, Reason::new("intersection.pieces", cells))
        }
        [one] => one.support(
            position,
            Reason::new(
                position.by_quota(["intersection.limit", "intersection.limit.several"]),
                cells,
            ),
        ),
        _ => {
            let supported =
                demands.iter().fold(Reason::new("intersection.two", cells), |reason, demand| {
                    demand.support(position, reason)
                });
            let mentions = Arg::Mentions(demands.iter().filter_map(Demand::mention).collect());
            Reason { args: vec![("mentions", mentions), ("cells", Arg::Cells(cells))], ..supported }
        }
    };
    for entity in limit.cap.entities.iter() {
        let own: Cells = demands
            .iter()
            .filter(|demand| demand.entities.contains(entity))
            .map(|demand| demand.cells)
            .collect();
        sink.eliminate(
            entity,
            (position.candidates[entity] & limit.cells) - own,
            cells.len(),
            || {
                limit
                    .support(position, inner())
                    .with("other_piece", Arg::Piece(limit.cap.each))
                    .with("other_cell", Arg::Cell(limit.holder))
                    .with("other", Arg::Piece(entity))
            },
        );
    }
}

/// The commonest case, for which all units are tried at once.
#[inline]
fn unit_in_unit<const N: usize, S: Sink>(position: &Position<N>, sink: &mut S) {
    let grid = position.grid();
    for entity in position.entities() {
        let candidates = position.candidates[entity];
        if !S::WANTS_INSTANCES {
            let all = eliminations(position, entity);
            sink.eliminate(entity, all, 0, || unreachable!("this sink takes no reasons"));
        } else if !PLAIN || eliminations(position, entity).any() {
            for_each_crossing(position, entity, |unit, other| {
                let (inside, crossed) = (grid.cells_of(unit), grid.cells_of(other));
                let cells = candidates & inside;
                // Off a plain board the two units are seen whole, however many cells they share.
                let cases = if PLAIN { cells.len() } else { cells.len().min(2) };
                sink.eliminate(entity, (candidates & crossed) - inside, cases, || {
                    Reason::new(position.by_quota(["intersection", "intersection.several"]), cells)
                        .with("entity", Arg::Piece(entity))
                        .with("unit", Arg::Unit(unit))
                        .with("other_unit", Arg::Unit(other))
                        .ruling_out([entity], inside - crossed)
                        .missing(position, entity, unit)
                        .counting(position.placed[entity] & crossed)
                });
            });
        }
    }
}

/// What every instance together eliminates from the candidates of `entity`.
#[inline(always)]
pub(crate) fn eliminations<const N: usize>(position: &Position<N>, entity: Piece) -> Cells {
    #[cfg(feature = "plain")]
    if position.grid().has_3x3_boxes() {
        return crate::solver::segments::eliminations(position.candidates[entity]);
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
    visit: impl FnMut(Unit, Unit),
) {
    let grid = position.grid();
    if grid.quota() == 1 && grid.extra_units().is_empty() {
        area_by_area(grid, position.candidates[entity], visit)
    } else {
        unit_by_unit(position, entity, visit)
    }
}

/// In the order of [`unit_by_unit`], from the lines that each box or region meets.
#[inline]
fn area_by_area(grid: &Grid, candidates: Cells, mut visit: impl FnMut(Unit, Unit)) {
    let Some(kind) = grid.area_kind() else { return };
    // For rows, then columns: those that two areas meet, and those of any area that meets several.
    let (mut spans, mut once, mut shared, mut of_wide) =
        ([[0; 2]; MAX_SIDE], [0; 2], [0; 2], [0; 2]);
    for (span, &area) in spans.iter_mut().zip(grid.areas()) {
        let inside = candidates & area;
        *span = [inside.rows_held(), inside.whole_columns().row_bits(0)];
        for (way, lines) in span.iter().copied().enumerate() {
            shared[way] |= once[way] & lines;
            once[way] |= lines;
            of_wide[way] |= lines * u16::from(lines & lines.wrapping_sub(1) != 0);
        }
    }
    let line = |way: usize, index| Unit::new([UnitKind::Row, UnitKind::Column][way], index);
    let mut narrow = 0;
    for (index, span) in spans[..grid.side].iter().enumerate() {
        for way in 0..2 {
            let is_narrow = span[way] & span[way].wrapping_sub(1) == 0;
            narrow |= u64::from(is_narrow & (span[way] & shared[way] != 0)) << (2 * index + way);
        }
    }
    for (index, way) in IndexSet(narrow).iter().map(|bit| (bit / 2, bit % 2)) {
        visit(Unit::new(kind, index), line(way, spans[index][way].trailing_zeros() as usize));
    }
    for way in 0..2 {
        for index in IndexSet((of_wide[way] & !shared[way]).into()).iter() {
            let cell = (candidates & grid.cells_of(line(way, index))).first();
            cell.inspect(|&cell| visit(line(way, index), grid.main_units(cell)[0]));
        }
    }
}

pub(crate) fn unit_by_unit<const N: usize>(
    position: &Position<N>,
    entity: Piece,
    mut visit: impl FnMut(Unit, Unit),
) {
    let grid = position.grid();
    for &unit in &grid.units {
        let cells = position.candidates[entity] & grid.cells_of(unit);
        let Some(first) = cells.first() else { continue };
        // Two lines share one cell, which is the business of the singles.
        let crosses = |other: Unit| !(unit.kind().is_line() && other.kind().is_line());
        for &other in grid.units_of(first) {
            if other != unit
                && crosses(other)
                && (cells - grid.cells_of(other)).is_empty()
                && (grid.quota() == 1
                    || position.lacking(unit, entity) >= position.lacking(other, entity))
            {
                visit(unit, other);
            }
        }
    }
}
