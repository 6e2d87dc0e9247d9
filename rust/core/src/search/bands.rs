//! Propagation for 3×3 boxes, a whole entity at a time.
//!
//! In a band, an entity pairs the three rows with the three boxes, and in a stack the columns. Keeping
//! only the cells of some such pairing places hidden singles, closes their units, and finds every
//! intersection, with no loop over cells.

use super::state::{Problem, State};
use crate::board::vector::{
    BOX_STARTS, across_the_box, down_the_lane, every_row, first_rows, merge_rows, other_lanes,
};
use crate::board::{Board, Cell, Cells, Grid, IndexSet, Piece};
use crate::rules::entities_of;

/// The cells that keep a pairing possible. A band or a stack that has none is emptied.
#[inline(always)]
fn paired(cells: Cells) -> Cells {
    // A place in a 3×3 table is in a pairing if either diagonal of the other four places is whole.
    let next_column = |bits: wide::u32x4| {
        (bits >> 1u32) & first_rows(BOX_STARTS * 0b011)
            | (bits << 2u32) & first_rows(BOX_STARTS << 2)
    };
    let columns = merge_rows(cells.0);
    let ((below, above), turned) = (other_lanes(columns), other_lanes(next_column(columns)));
    let x = cells.0 & down_the_lane(next_column(below & turned.1 | above & turned.0));

    // Bits that these rotations spill never land on the start of a box.
    let next_box = |bits: wide::u32x4| bits >> 3u32 | bits << 6u32;
    let held = (x | x >> 1u32 | x >> 2u32) & every_row(BOX_STARTS);
    let (below, above) = (held >> 10u32 | held << 20u32, held >> 20u32 | held << 10u32);
    Cells(x & across_the_box(next_box(below & next_box(above) | above & next_box(below)) & held))
}

impl<const N: usize> State<N> {
    /// Pairs an entity within `cells`, and settles it where a row has one left. Gives the bands that
    /// still hold it.
    #[inline(always)]
    fn pair(&mut self, entity: Piece, cells: Cells) -> Cells {
        let cells = paired(cells);
        (self.scanned[entity], self.settled[entity]) = (cells, cells.alone_in_a_row());
        // Pairing it again seldom does more than this, so it waits for some other change.
        let (below, above) = other_lanes(merge_rows(self.settled[entity].0));
        self.possible[entity] = cells - Cells(down_the_lane(below | above));
        Cells(!cells.0.simd_eq(wide::u32x4::splat(0)))
    }

    /// For any rules. `None` at a dead end.
    #[inline]
    pub(super) fn propagate_pairings(&mut self, problem: Problem) -> Option<()> {
        let (all, entities) = (problem.rules.grid.all, entities_of::<N>(problem.rules));
        loop {
            let mut bands = all;
            for entity in entities.clone() {
                // Of two entities, pairing both is quicker than guessing which has changed.
                if entities.len() <= 2 || self.possible[entity] != self.scanned[entity] {
                    bands &= self.pair(entity, self.possible[entity]);
                }
            }
            if bands != all {
                return None;
            }
            for entity in entities.clone() {
                self.apply_bans(problem, entity, self.settled[entity]);
            }
            self.apply_counts(problem)?;
            let changes =
                entities.clone().map(|entity| self.possible[entity] ^ self.scanned[entity]);
            if changes.collect::<Cells>().is_empty() {
                return Some(());
            }
        }
    }

    /// Givens are left for propagation to settle, which then sees any that clash.
    #[inline]
    pub(super) fn open_bands(&mut self, grid: &Grid, board: &Board) {
        let open = grid.all - board.filled() - board.marked;
        for (digit, possible) in self.possible.iter_mut().enumerate() {
            let givens = board.cells_of(digit);
            *possible = (open - grid.whole_units(givens)) | givens;
        }
    }

    /// For plain sudoku. `None` at a dead end.
    #[inline]
    pub(super) fn propagate_bands(&mut self, all: Cells) -> Option<()> {
        let mut taken: Cells = self.settled.into_iter().collect();
        loop {
            let [once, twice, _] = self.depths(N);
            if once != all {
                return None;
            }
            let naked = once - twice - taken;
            if naked.any() {
                for (possible, settled) in self.possible.iter_mut().zip(&mut self.settled) {
                    // Of two in one row the second is dropped, which leaves its cell with nothing.
                    let own = *possible & naked;
                    *possible = (*possible - own.whole_rows()) | (own - own.without_row_firsts());
                    *settled |= own;
                }
                taken |= naked;
            }
            // Listed first and without branches, which a processor would guess wrongly.
            let mut changed = 0;
            for digit in 0..N {
                self.possible[digit] -= taken - self.settled[digit];
                changed |= u64::from(self.possible[digit] != self.scanned[digit]) << digit;
            }
            if changed == 0 {
                return Some(());
            }
            let mut bands = all;
            for digit in IndexSet(changed).iter().map(|digit| digit.min(N - 1)) {
                bands &= self.pair(digit, self.possible[digit] - (taken - self.settled[digit]));
                taken |= self.settled[digit];
            }
            if bands != all {
                return None;
            }
        }
    }
}

/// Of the cells with two digits left, the one that shares a unit with most of the others.
#[inline]
pub(super) fn best_linked(grid: &Grid, with_two: Cells) -> Option<Cell> {
    with_two.into_iter().max_by_key(|&cell| (grid.peers(cell) & with_two).len())
}
