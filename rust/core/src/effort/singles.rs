//! An entity's hidden singles, kept from move to move because most moves leave them unchanged.

use crate::board::{Cells, Piece};
use crate::solver::Position;
use crate::solver::techniques::intersection;
use crate::solver::techniques::last_cells::singles;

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
    pub fn update<const N: usize>(&mut self, position: &Position<N>, entity: Piece) -> Self {
        let candidates = position.candidates[entity];
        // Where a unit holds several, runs can leave the same candidates beside other placements.
        if candidates != self.candidates || position.rules.quota(entity) > 1 {
            let plain = singles(position, entity, candidates);
            let any_plain: Cells = plain.into_iter().collect();
            let left = candidates - intersection::eliminations(position, entity);
            let implied = match left == candidates {
                true => [Cells::NONE; 3],
                false => singles(position, entity, left).map(|cells| cells - any_plain),
            };
            let kinds = std::array::from_fn(|kind| [plain, implied][kind / 3][kind % 3]);
            let candidate_count = candidates.len() as usize;
            *self = Self { candidates, candidate_count, kinds, all: kinds.into_iter().collect() };
        }
        *self
    }
}
