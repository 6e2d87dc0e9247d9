//! One count lies inside another and fills it, so the rest of that holds none.

use wide::u32x4;

use crate::board::lanes::{
    BOX_STARTS, across_the_box, down_the_lane, every_row, first_rows, merge_rows, other_lanes,
};
use crate::board::{Cells, Grid, Unit};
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
    let (Some(entity), Some(first), 1) =
        (demand.entities.only(), demand.cells.first(), demand.missing)
    else {
        return;
    };
    for unit in grid.units_of[first]
        .into_iter()
        .filter(|&unit| (demand.cells - grid.cells_of(unit)).is_empty())
    {
        let rest = (position.candidates[entity] & grid.cells_of(unit)) - demand.cells;
        sink.eliminate(entity, rest, demand.cells.len(), || {
            let reason = Reason::new("intersection.piece", demand.cells);
            demand.support(position, reason).with("other_unit", Arg::Unit(unit))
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
        [one] => one.support(position, Reason::new("intersection.limit", cells)),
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
        let all = eliminations(grid, candidates);
        if !S::WANTS_INSTANCES {
            sink.eliminate(entity, all, 0, || unreachable!("this sink takes no reasons"));
        } else if all.any() {
            unit_by_unit(grid, candidates, |unit, other| {
                let (inside, crossed) = (grid.cells_of(unit), grid.cells_of(other));
                let cells = candidates & inside;
                sink.eliminate(entity, (candidates & crossed) - inside, cells.len(), || {
                    Reason::new("intersection", cells)
                        .with("entity", Arg::Piece(entity))
                        .with("unit", Arg::Unit(unit))
                        .with("other_unit", Arg::Unit(other))
                        .ruling_out([entity], inside - crossed)
                });
            });
        }
    }
}

/// What every instance together eliminates from one entity's `candidates`.
#[inline]
pub(crate) fn eliminations(grid: &Grid, candidates: Cells) -> Cells {
    if grid.has_3x3_boxes() { all_at_once(candidates) } else { one_by_one(grid, candidates) }
}

pub(crate) fn one_by_one(grid: &Grid, candidates: Cells) -> Cells {
    let mut closed = Cells::NONE;
    unit_by_unit(grid, candidates, |unit, other| {
        closed |= grid.cells_of(other) - grid.cells_of(unit)
    });
    closed & candidates
}

/// Calls `visit(unit, other)` where the candidates of `unit` all lie in `other`.
fn unit_by_unit(grid: &Grid, candidates: Cells, mut visit: impl FnMut(Unit, Unit)) {
    for &unit in &grid.units {
        let cells = candidates & grid.cells_of(unit);
        let Some(first) = cells.first() else { continue };
        let [in_box, row, column] = grid.units_of[first];
        let crossing: &[_] = if unit == in_box { &[row, column] } else { &[in_box] };
        crossing
            .iter()
            .filter(|&&other| (cells - grid.cells_of(other)).is_empty())
            .for_each(|&other| visit(unit, other));
    }
}

/// For 3×3 boxes, with one bit for each three cells that a box and a line share.
#[inline]
fn all_at_once(candidates: Cells) -> Cells {
    let x = candidates.0;
    let starts = every_row(BOX_STARTS);
    let across = confined(
        (x | x >> 1u32 | x >> 2u32) & starts,
        |bits| (bits << 10u32 | bits << 20u32 | bits >> 10u32 | bits >> 20u32) & starts,
        |bits| (bits << 3u32 | bits << 6u32 | bits >> 3u32 | bits >> 6u32) & starts,
    );
    let column = |index: u32| first_rows(BOX_STARTS << index);
    let down = confined(
        merge_rows(x),
        |bits| {
            let next = (bits >> 1u32) & !column(2) | (bits << 2u32) & column(2);
            next | (bits << 1u32) & !column(0) & first_rows(0x1FF) | (bits >> 2u32) & column(0)
        },
        |bits| {
            let (second, third) = other_lanes(bits);
            second | third
        },
    );
    candidates & Cells(across_the_box(across) | down_the_lane(down))
}

/// A segment alone in its box clears its line, and one alone in its line clears its box.
#[inline]
fn confined(
    segments: u32x4,
    rest_of_box: impl Fn(u32x4) -> u32x4,
    rest_of_line: impl Fn(u32x4) -> u32x4,
) -> u32x4 {
    rest_of_line(segments & !rest_of_box(segments))
        | rest_of_box(segments & !rest_of_line(segments))
}
