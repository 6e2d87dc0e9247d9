//! A box's entity is confined to one line, or a line's to one box.

use wide::u32x4;

use crate::board::lanes::{
    BOX_STARTS, across_the_box, down_the_lane, every_row, first_rows, merge_rows, other_lanes,
};
use crate::board::{Cells, Piece};
use crate::solver::{Arg, Position, Reason, Sink};

#[inline(always)]
pub(super) fn find<const N: usize, S: Sink>(position: &Position<N>, sink: &mut S) {
    for entity in position.entities() {
        if position.grid().has_3x3_boxes() {
            let all = all_at_once(position.candidates[entity]);
            if !S::WANTS_INSTANCES {
                sink.eliminate(entity, all, 0, || unreachable!("this sink takes no reasons"));
                continue;
            } else if all.is_empty() {
                continue;
            }
        }
        unit_by_unit(position, entity, sink);
    }
}

fn unit_by_unit<const N: usize>(position: &Position<N>, entity: Piece, sink: &mut impl Sink) {
    let (grid, candidates) = (position.grid(), position.candidates[entity]);
    for &unit in &grid.units {
        let cells = candidates & grid.cells_of(unit);
        let Some(first) = cells.first() else { continue };
        let [in_box, row, column] = grid.units_of[first];
        let crossing: &[_] = if unit == in_box { &[row, column] } else { &[in_box] };
        for &other in crossing.iter().filter(|&&other| (cells - grid.cells_of(other)).is_empty()) {
            sink.eliminate(
                entity,
                (candidates & grid.cells_of(other)) - cells,
                cells.len(),
                || {
                    Reason::new("intersection", cells)
                        .with("entity", Arg::Piece(entity))
                        .with("unit", Arg::Unit(unit))
                        .with("other_unit", Arg::Unit(other))
                        .ruling_out([entity], grid.cells_of(unit) - grid.cells_of(other))
                },
            );
        }
    }
}

/// The eliminations of every instance, with one bit for each three cells that a box and a line share.
#[inline(always)]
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
#[inline(always)]
fn confined(
    segments: u32x4,
    rest_of_box: impl Fn(u32x4) -> u32x4,
    rest_of_line: impl Fn(u32x4) -> u32x4,
) -> u32x4 {
    rest_of_line(segments & !rest_of_box(segments))
        | rest_of_box(segments & !rest_of_line(segments))
}
