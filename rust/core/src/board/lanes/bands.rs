//! 3×3 boxes, all nine at once: each lane holds a band of three.

use wide::u32x4;

use super::{ONE_ROW, down_the_lane, every_row, first_rows, merge_rows, once_twice, other_lanes};
use crate::board::Cells;

const BOX_STARTS: u32 = 0b001_001_001;

/// Held by the rules of a board that has such boxes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bands;

impl Bands {
    pub fn of(box_shape: Option<(usize, usize)>) -> Option<Self> {
        (box_shape == Some((3, 3))).then_some(Self)
    }

    /// Every box that holds one of the cells.
    #[inline(always)]
    pub fn whole_boxes(self, cells: Cells) -> Cells {
        let columns = merge_rows(cells.0);
        let boxes = (columns | columns >> 1u32 | columns >> 2u32) & first_rows(BOX_STARTS);
        Cells(down_the_lane(across_the_box(boxes)))
    }

    /// Every band that holds one of the cells.
    #[inline(always)]
    pub fn whole_bands(self, cells: Cells) -> Cells {
        Cells(!cells.0.simd_eq(u32x4::splat(0)))
    }

    /// The columns of the cells, where those run through the other bands.
    #[inline(always)]
    pub fn columns_beyond(self, cells: Cells) -> Cells {
        let (below, above) = other_lanes(merge_rows(cells.0));
        Cells(down_the_lane(below | above))
    }

    /// The cells that have no other in their box.
    #[inline(always)]
    pub fn alone_in_a_box(self, cells: Cells) -> Cells {
        let (once, twice) = once_twice(cells.0, cells.0 >> 10u32, cells.0 >> 20u32);
        let crowded =
            once_twice(once, once >> 1u32, once >> 2u32).1 | twice | twice >> 1u32 | twice >> 2u32;
        cells - Cells(down_the_lane(across_the_box(crowded & first_rows(BOX_STARTS))))
    }

    /// The cells whose row, column or 3×3 box holds exactly two of the set.
    #[inline(always)]
    pub fn in_units_of_two(self, cells: Cells) -> Cells {
        // Adds three counts, each as its bits for one or more, two or more, and three or more.
        let has_two = |counts: [[u32x4; 3]; 3]| {
            let add = |[a1, a2, a3]: [u32x4; 3], [b1, b2, b3]: [u32x4; 3]| {
                [a1 | b1, a2 | b2 | a1 & b1, a3 | b3 | a2 & b1 | a1 & b2]
            };
            let [_, two, three] = add(add(counts[0], counts[1]), counts[2]);
            two & !three
        };
        let (x, rest) = (cells.0, cells.without_row_firsts());
        let (once, twice) = once_twice(x, x >> 10u32, x >> 20u32);
        let in_lane = [once, twice, x & x >> 10u32 & x >> 20u32];
        let others = in_lane.map(other_lanes);
        let columns = has_two([in_lane, others.map(|pair| pair.0), others.map(|pair| pair.1)]);
        let boxes = has_two([0, 1, 2u32].map(|shift| in_lane.map(|bits| bits >> shift)));
        let lanes = columns & ONE_ROW | across_the_box(boxes & first_rows(BOX_STARTS));
        cells & (Cells(down_the_lane(lanes)) | rest.alone_in_a_row().whole_rows())
    }

    /// What the intersections of boxes with lines eliminate, with one bit for each three cells that a box and a line share.
    #[inline]
    pub fn intersections(self, candidates: Cells) -> Cells {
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

    /// In a band, an entity pairs the three rows with the three boxes, and in a stack the columns. These
    /// are the cells that keep such a pairing possible. A band or a stack that has none is emptied.
    #[inline(always)]
    pub fn paired(self, cells: Cells) -> Cells {
        // A place in a 3×3 table is in a pairing if either diagonal of the other four places is whole.
        let next_column = |bits: u32x4| {
            (bits >> 1u32) & first_rows(BOX_STARTS * 0b011)
                | (bits << 2u32) & first_rows(BOX_STARTS << 2)
        };
        let columns = merge_rows(cells.0);
        let ((below, above), turned) = (other_lanes(columns), other_lanes(next_column(columns)));
        let x = cells.0 & down_the_lane(next_column(below & turned.1 | above & turned.0));

        // Bits that these rotations spill never land on the start of a box.
        let next_box = |bits: u32x4| bits >> 3u32 | bits << 6u32;
        let held = (x | x >> 1u32 | x >> 2u32) & every_row(BOX_STARTS);
        let (below, above) = (held >> 10u32 | held << 20u32, held >> 20u32 | held << 10u32);
        Cells(
            x & across_the_box(next_box(below & next_box(above) | above & next_box(below)) & held),
        )
    }
}

/// Copies the first column of each box to its other two.
#[inline(always)]
fn across_the_box(x: u32x4) -> u32x4 {
    (x << 3u32) - x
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
