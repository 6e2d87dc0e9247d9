//! Propagation for 3×3 boxes, a whole entity at a time.
//!
//! In a band, an entity pairs the three rows with the three boxes, and in a stack the columns. Keeping
//! only the cells of some such pairing places hidden singles, closes their units, and finds every
//! intersection, with no loop over cells.

use crate::board::{Bands, Board, Cells, IndexSet, Piece};
use crate::rules::{Rules, entities_of};
use crate::search::{Problem, State};

impl<const N: usize> State<N> {
    /// Pairs an entity within `cells`, and settles it where a row has one left. Gives the bands that
    /// still hold it.
    #[inline(always)]
    fn pair(&mut self, bands: Bands, entity: Piece, cells: Cells) -> Cells {
        let cells = bands.paired(cells);
        (self.scanned[entity], self.settled[entity]) = (cells, cells.alone_in_a_row());
        // Pairing it again seldom does more than this, so it waits for some other change.
        self.possible[entity] = cells - bands.columns_beyond(self.settled[entity]);
        bands.whole_bands(cells)
    }

    /// For any rules. `None` at a dead end.
    #[inline]
    pub(in crate::search) fn propagate_pairings(
        &mut self,
        bands: Bands,
        problem: Problem,
    ) -> Option<()> {
        let (all, entities) = (problem.rules.grid.all, entities_of::<N>(problem.rules));
        loop {
            let mut held = all;
            for entity in entities.clone() {
                // Of two entities, pairing both is quicker than guessing which has changed.
                if entities.len() <= 2 || self.possible[entity] != self.scanned[entity] {
                    held &= self.pair(bands, entity, self.possible[entity]);
                }
            }
            if held != all {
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
    pub(in crate::search) fn open_sudoku(&mut self, rules: &Rules, board: &Board) {
        let open = rules.grid.all - board.filled() - board.marked;
        for (digit, possible) in self.possible.iter_mut().enumerate() {
            let givens = board.cells_of(digit);
            *possible = (open - rules.units().holding(givens)) | givens;
        }
    }

    /// For plain sudoku. `None` at a dead end.
    #[inline]
    pub(in crate::search) fn propagate_sudoku(&mut self, bands: Bands, all: Cells) -> Option<()> {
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
            let mut held = all;
            for digit in IndexSet(changed).iter().map(|digit| digit.min(N - 1)) {
                held &=
                    self.pair(bands, digit, self.possible[digit] - (taken - self.settled[digit]));
                taken |= self.settled[digit];
            }
            if held != all {
                return None;
            }
        }
    }
}
