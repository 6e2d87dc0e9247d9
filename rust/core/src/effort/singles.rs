//! An entity's hidden singles, kept from move to move because most moves leave them unchanged.

use crate::board::{Cells, Grid};
use crate::solver::techniques::intersection;

#[derive(Clone, Copy, Default)]
pub(super) struct Singles {
    candidates: Cells,
    pub candidate_count: usize,
    /// Singles in a box, a row and a column; then the same for *implied* singles, which
    /// intersections would leave. People see those as one move, often sooner than a naked single.
    pub kinds: [Cells; 6],
    pub all: Cells,
}

impl Singles {
    #[inline]
    pub fn update(&mut self, grid: &Grid, candidates: Cells) -> Self {
        if candidates != self.candidates {
            let alone = |cells: Cells| {
                [grid.alone_in_a_box(cells), cells.alone_in_a_row(), cells.alone_in_a_column()]
            };
            let plain = alone(candidates);
            let any_plain: Cells = plain.into_iter().collect();
            let implied = alone(candidates - intersection::eliminations(grid, candidates))
                .map(|cells| cells - any_plain);
            let kinds = std::array::from_fn(|kind| [plain, implied][kind / 3][kind % 3]);
            let candidate_count = candidates.len() as usize;
            *self = Self { candidates, candidate_count, kinds, all: kinds.into_iter().collect() };
        }
        *self
    }
}
