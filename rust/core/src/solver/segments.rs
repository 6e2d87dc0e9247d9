//! The intersections of 3×3 boxes with lines, all at once.

use wide::u32x4;

use crate::board::Cells;
use crate::board::vector::{
    BOX_STARTS, across_the_box, down_the_lane, every_row, first_rows, merge_rows, other_lanes,
};

/// What they eliminate, with one bit for each three cells that a box and a line share.
#[inline]
pub(super) fn eliminations(candidates: Cells) -> Cells {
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
